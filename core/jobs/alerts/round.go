package alerts

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcpd/mcpd/core"
)

const (
	// queryTimeout bounds one alert, so that it cannot keep the others from being checked.
	queryTimeout = 10 * time.Second
	// scorerPatience is how far a plugin may lag before the figures that rest on it are in doubt.
	scorerPatience = time.Minute
)

// scope names the runs that alerts watch. Those with the same one share their queries.
type scope struct {
	project, filter string
	over            core.Period
}

// question is one tally of a scope.
type question struct {
	scope
	scorer         string
	wantsQuantiles bool
}

// round takes readings over the windows that end at one moment, and asks the store nothing twice.
type round struct {
	*Service
	now     core.Time
	filters map[scope]core.RunFilter
	tallies map[question]core.Tally
	// newest has each project's last arrival of a step, and its last change of a run.
	newest map[projectSort]core.Time
}

type projectSort struct {
	project string
	sort    core.Sort
}

func (s *Service) newRound(now core.Time) *round {
	return &round{
		Service: s, now: now,
		filters: map[scope]core.RunFilter{}, tallies: map[question]core.Tally{}, newest: map[projectSort]core.Time{},
	}
}

// remembered returns what known has under a key, and asks for it if that is nothing yet.
func remembered[K comparable, V any](known map[K]V, key K, ask func() (V, error)) (V, error) {
	if value, isKnown := known[key]; isKnown {
		return value, nil
	}
	value, err := ask()
	if err == nil {
		known[key] = value
	}
	return value, err
}

// read takes an alert's reading.
func (r *round) read(ctx context.Context, w *watched) (reading, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	alert := w.view.Alert
	runs, err := remembered(r.filters, w.scope(), func() (core.RunFilter, error) { return r.filter(ctx, w) })
	if err != nil {
		return reading{}, err
	}
	asked := question{w.scope(), alert.Scorer(), alert.Measure == core.AlertDurationP95}
	tally, err := remembered(r.tallies, asked, func() (core.Tally, error) { return r.count(ctx, w, runs) })
	if err != nil {
		return reading{}, err
	}
	taken := readingOf(alert, tally)
	if late, err := r.lateSource(ctx, alert, runs); err != nil || late != "" {
		return partial(alert, taken, late+" is behind"), err
	}
	// No runs at all may mean that the senders are cut off. An open alert still resolves on its true zero.
	if taken.runs == 0 && taken.doubt == "" && !w.view.Status.IsOpen {
		taken.doubt, err = r.silence(ctx, w)
	}
	return taken, err
}

// filter refuses a view that has been edited since the round began, since other alerts share the result.
func (r *round) filter(ctx context.Context, w *watched) (core.RunFilter, error) {
	runs, err := r.Filter(ctx, w.project, arrivals(w.view.Name, w.view.Alert.Over, r.now).Encode(), r.now)
	if err != nil {
		return runs, err
	}
	stored, err := Read(ctx, r.Store, w.project, w.view.Name)
	if err == nil && stored.Filter != w.view.Filter {
		err = errors.New("the view was being edited")
	}
	return runs, err
}

func (r *round) window(w *watched) core.Window {
	return core.Window{From: r.now.Add(-time.Duration(w.view.Alert.Over)), To: r.now}
}

func (r *round) count(ctx context.Context, w *watched, runs core.RunFilter) (core.Tally, error) {
	if runs.Query != nil && runs.Query.HasPhrase() && runs.TraceIDs == nil && w.view.Alert.Scorer() == "" {
		mark, err := r.newestBy(ctx, w.project, core.SortArrival)
		if err != nil {
			return core.Tally{}, err
		}
		runs, err = r.sayers[w.scope()].narrow(ctx, r.Store, runs, r.window(w), mark)
		if err != nil {
			return core.Tally{}, err
		}
	}
	tallies, err := r.tally(ctx, w.view.Alert, runs, nil)
	return only(tallies), err
}

func only(tallies []core.Tally) core.Tally {
	if len(tallies) == 0 {
		return core.Tally{}
	}
	return tallies[0]
}

// newestBy returns the greatest key that a project's runs have in an order of arrival, or zero.
func (r *round) newestBy(ctx context.Context, project string, sort core.Sort) (core.Time, error) {
	return remembered(r.newest, projectSort{project, sort}, func() (core.Time, error) {
		runs, err := r.Store.Runs(ctx, core.RunFilter{Project: project}, core.Page{Sort: sort, Limit: 1})
		if len(runs) == 0 {
			return 0, err
		}
		return core.Time(runs[0].Key(sort)), err
	})
}

// lateSource names a scorer or facet that the figure rests on, and that has fallen behind.
func (r *round) lateSource(ctx context.Context, alert *core.Alert, runs core.RunFilter) (string, error) {
	sources := []string{alert.Scorer(), runs.Scorer}
	for _, condition := range runs.Conditions {
		if condition.Key == core.LabelScorer {
			sources = append(sources, condition.Values...)
		} else if strings.HasPrefix(condition.Key, core.FacetPrefix) {
			sources = append(sources, condition.Key)
		}
	}
	for _, source := range sources {
		if source == "" {
			continue
		}
		since, err := r.Behind(ctx, runs.Project, source)
		if err != nil || since != 0 && since.Add(min(scorerPatience, time.Duration(alert.Over))) < r.now {
			return source, err
		}
	}
	return "", nil
}

func (r *round) silence(ctx context.Context, w *watched) (string, error) {
	last, err := r.newestBy(ctx, w.project, core.SortSpanArrival)
	if err != nil || last >= r.window(w).From {
		return "", err
	}
	return fmt.Sprintf("no run at all has arrived in the project for %s", w.view.Alert.Over), nil
}

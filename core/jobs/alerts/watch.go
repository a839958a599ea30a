package alerts

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/core"
)

const (
	checkInterval = 5 * time.Second
	// leaseTerm lets another server take over, and still notice a breach within 30 seconds.
	leaseTerm = 20 * time.Second
	// queryTimeout bounds one alert, so that it cannot keep the others from being checked.
	queryTimeout = 10 * time.Second
	// scorerPatience is how far a plugin may lag before the figures that rest on it are in doubt.
	scorerPatience = time.Minute
	// checkedKey holds the time of the last round, in the store's state.
	checkedKey = "alerts/checked"
)

// Service keeps the views of one store. Set its fields before the first call.
type Service struct {
	Store core.Store
	// Filter reads a query string as the run list would at the time now.
	Filter func(ctx context.Context, project, query string, now core.Time) (core.RunFilter, error)
	// Behind returns the arrival of the oldest run that a live scorer, or a facet.NAME, has yet to
	// get to. That is zero if it is up to date.
	Behind   func(ctx context.Context, project, name string) (core.Time, error)
	Channels map[string]*Channel
	// PublicURL is where messages link to.
	PublicURL string
	Now       func() core.Time
	Log       hclog.Logger
}

// Run checks alerts and delivers their messages until ctx ends. The two have a loop each, so that a
// receiver that hangs holds up no check.
func (s *Service) Run(ctx context.Context) {
	checked := make(chan struct{}, 1)
	var delivering sync.WaitGroup
	delivering.Go(func() {
		for range checked {
			s.report(ctx, "alerts' messages are held up", s.DeliverAll(ctx))
		}
	})
	defer delivering.Wait()
	defer close(checked)
	for tick := time.Tick(checkInterval); ctx.Err() == nil; {
		// The lease only spares the store: two servers that both check still send one message.
		isMine, err := s.Store.Lease(ctx, "alerts", leaseTerm)
		if isMine {
			err = s.CheckAll(ctx)
			select {
			case checked <- struct{}{}:
			default:
			}
		}
		s.report(ctx, "alerts cannot be checked", err)
		select {
		case <-tick:
		case <-ctx.Done():
		}
	}
}

func (s *Service) report(ctx context.Context, trouble string, err error) {
	if err != nil && ctx.Err() == nil {
		s.Log.Error(trouble, "error", err)
	}
}

// CheckAll takes one reading for each alert. After a gap it first looks at the moment that followed
// the last round, so that a breach just before a stop is not lost to a long outage.
func (s *Service) CheckAll(ctx context.Context) error {
	type watched struct {
		project string
		view    core.View
	}
	var all []watched
	err := walk(ctx, s.Store, everyProject, func(project string, view core.View) {
		if view.Alert != nil {
			all = append(all, watched{project, view})
		}
	})
	if err != nil || len(all) == 0 {
		return err
	}
	last, err := s.lastRound(ctx)
	if err != nil {
		return err
	}
	now := s.Now()
	for _, w := range all {
		missed := last.Add(checkInterval)
		if missed.Add(checkInterval) < now && w.view.Status.Since <= last {
			err = errors.Join(err, s.check(ctx, w.project, w.view, missed))
		}
		err = errors.Join(err, s.check(ctx, w.project, w.view, now))
	}
	if err != nil {
		return err
	}
	return s.Store.SetState(ctx, checkedKey, []byte(now.String()))
}

func (s *Service) lastRound(ctx context.Context) (last core.Time, err error) {
	text, err := s.Store.State(ctx, checkedKey)
	if err != nil || text == nil {
		return 0, err
	}
	err = last.UnmarshalText(text)
	return last, err
}

func (s *Service) check(ctx context.Context, project string, view core.View, now core.Time) error {
	r, err := s.read(ctx, project, &view, now)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		r = reading{doubt: "its query failed: " + err.Error()}
	}
	_, err = s.update(ctx, project, view.Name, func(stored *core.View) error {
		wasEdited := stored.Filter != view.Filter || !reflect.DeepEqual(stored.Alert, view.Alert)
		if wasEdited || stored.Status.Since > now || !apply(stored, r, now) {
			return errUnchanged
		}
		return nil
	})
	return err
}

// read takes an alert's reading over the window that ends now.
func (s *Service) read(ctx context.Context, project string, view *core.View, now core.Time) (reading, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	alert := view.Alert
	runs, err := s.Filter(ctx, project, arrivals(view.Name, alert.Over, now).Encode(), now)
	if err != nil {
		return reading{}, err
	}
	tallies, err := s.tally(ctx, alert, runs, nil)
	if err != nil {
		return reading{}, err
	}
	r := readingOf(alert, only(tallies))
	if late, err := s.lateSource(ctx, alert, runs, now); err != nil || late != "" {
		return partial(alert, r, late+" is behind"), err
	}
	// No runs at all may mean that the senders are cut off. An open alert still resolves on its true zero.
	if r.runs == 0 && r.doubt == "" && !view.Status.IsOpen {
		r.doubt, err = s.silence(ctx, project, alert.Over, now)
	}
	return r, err
}

func only(tallies []core.Tally) core.Tally {
	if len(tallies) == 0 {
		return core.Tally{}
	}
	return tallies[0]
}

// lateSource names a scorer or facet that the figure rests on, and that has fallen behind.
func (s *Service) lateSource(ctx context.Context, alert *core.Alert, runs core.RunFilter, now core.Time) (string, error) {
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
		since, err := s.Behind(ctx, runs.Project, source)
		if err != nil || since != 0 && since.Add(min(scorerPatience, time.Duration(alert.Over))) < now {
			return source, err
		}
	}
	return "", nil
}

func (s *Service) silence(ctx context.Context, project string, over core.Period, now core.Time) (string, error) {
	after := &core.Position{Key: int64(now.Add(-time.Duration(over)))}
	page := core.Page{Sort: core.SortSpanArrival, Ascending: true, After: after, Limit: 1}
	runs, err := s.Store.Runs(ctx, core.RunFilter{Project: project}, page)
	if err != nil || len(runs) > 0 {
		return "", err
	}
	return fmt.Sprintf("no run at all has arrived in the project for %s", over), nil
}

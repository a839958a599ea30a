package alerts

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/core"
)

const (
	checkInterval = 5 * time.Second
	// leaseTerm lets another server take over, and still notice a breach within 30 seconds.
	leaseTerm = 20 * time.Second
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
	Behind func(ctx context.Context, project, name string) (core.Time, error)
	// TimeShare is the share of time that checks take at most, unless one would be late. Zero is all of it.
	TimeShare float64
	// PublicURL is where messages link to.
	PublicURL string
	Now       func() core.Time
	Log       hclog.Logger

	channels atomic.Pointer[map[string]*Channel]
	pace     pace
	sayers   map[scope]*sayers
}

// UsualTimeShare is a server's Service.TimeShare.
const UsualTimeShare = 0.02

// SetChannels puts opened channels in force. It may be called at any time.
func (s *Service) SetChannels(channels map[string]*Channel) { s.channels.Store(&channels) }

// Channels returns the channels by name. They must not be changed.
func (s *Service) Channels() map[string]*Channel { return core.OrZero(s.channels.Load()) }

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

// watched is a view that alerts.
type watched struct {
	project string
	view    core.View
}

func (w *watched) key() core.DocumentKey { return core.ViewKey(w.project, w.view.Name) }

func (w *watched) scope() scope { return scope{w.project, w.view.Filter, w.view.Alert.Over} }

// isFiring reports whether the last reading was a breach.
func (w *watched) isFiring() bool {
	return w.view.Status.State == core.AlertFiring && w.view.Status.CalmSince == 0
}

// watchList returns every alert, the most urgent first, and forgets what was kept for others.
func (s *Service) watchList(ctx context.Context) (all []*watched, err error) {
	kept := map[scope]*sayers{}
	err = walk(ctx, s.Store, everyProject, func(project string, view core.View) {
		if view.Alert != nil {
			w := &watched{project, view}
			all = append(all, w)
			kept[w.scope()] = cmp.Or(s.sayers[w.scope()], new(sayers))
		}
	})
	if err != nil {
		return nil, err
	}
	s.sayers = kept
	s.pace.keepOnly(all)
	slices.SortStableFunc(all, func(a, b *watched) int { return cmp.Compare(s.pace.deadline(a), s.pace.deadline(b)) })
	return all, nil
}

// CheckAll takes a reading for each alert that cannot wait, and for as many others as there is time for.
// It serves one goroutine.
func (s *Service) CheckAll(ctx context.Context) error {
	all, err := s.watchList(ctx)
	if err != nil || len(all) == 0 {
		return err
	}
	if err := s.catchUp(ctx, all); err != nil {
		return err
	}
	r, late := s.newRound(s.Now()), 0
	s.pace.earn(s.TimeShare, r.now)
	for _, w := range all {
		if s.TimeShare > 0 && s.pace.credit <= 0 && s.pace.mayWait(w, r.now) {
			continue
		}
		began := s.Now()
		if s.pace.isLate(w, began) {
			late++
		}
		err = errors.Join(err, r.check(ctx, w))
		s.pace.credit -= time.Duration(s.Now() - began)
		s.pace.checkedAt[w.key()] = r.now
	}
	if late > 0 {
		s.Log.Warn("alerts were checked late", "alerts", late, "promised", promised)
	}
	if err != nil {
		return err
	}
	return s.Store.SetState(ctx, checkedKey, []byte(r.now.String()))
}

// catchUp looks, after a gap, at the moment that followed the last round. So a breach just before a
// stop is not lost to a long outage.
func (s *Service) catchUp(ctx context.Context, all []*watched) error {
	last, err := s.lastRound(ctx)
	missed := s.newRound(last.Add(checkInterval))
	if err != nil || missed.now.Add(checkInterval) >= s.Now() {
		return err
	}
	for _, w := range all {
		// One whose next window still reaches back to its last has missed nothing.
		isCovered := s.pace.checkedAt[w.key()].Add(min(time.Duration(w.view.Alert.Over), promised)) > s.Now()
		if w.view.Status.Since <= last && !isCovered {
			err = errors.Join(err, missed.check(ctx, w))
		}
	}
	return err
}

func (s *Service) lastRound(ctx context.Context) (last core.Time, err error) {
	text, err := s.Store.State(ctx, checkedKey)
	if err != nil || text == nil {
		return 0, err
	}
	err = last.UnmarshalText(text)
	return last, err
}

// check moves an alert on, in the store and in w.
func (r *round) check(ctx context.Context, w *watched) error {
	taken, err := r.read(ctx, w)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		taken = reading{doubt: "its query failed: " + err.Error()}
	}
	before := *w.view.Status
	advance(w.view.Status, w.view.Alert, taken, r.now)
	if *w.view.Status == before {
		return nil
	}
	_, err = r.update(ctx, w.project, w.view.Name, func(stored *core.View) error {
		wasEdited := stored.Filter != w.view.Filter || !reflect.DeepEqual(stored.Alert, w.view.Alert)
		if wasEdited || stored.Status.Since > r.now || !apply(stored, taken, r.now) {
			return errUnchanged
		}
		return nil
	})
	return err
}

package sqlstore

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mcpd/mcpd/core"
)

const (
	// applyInterval is how long a server lets its entries gather.
	applyInterval = time.Second
	// strayInterval is how long an entry waits before every server takes it for one that was left behind.
	strayInterval = 10 * time.Second
	tidyInterval  = 4 * time.Second
	// mostApplied bounds the weight of the entries in one transaction, unless one alone weighs more.
	mostApplied = 64 << 20
)

// waiting lists entries without their bodies, oldest first.
func (v *view) waiting(ctx context.Context, where SQL) ([]Entry, error) {
	return v.entries(ctx, where, noText)
}

func (v *view) entries(ctx context.Context, where, body SQL) (entries []Entry, err error) {
	var e Entry
	var lane int64
	query := Build("SELECT project, lane, id, server, sent_at, weight, ? FROM "+v.Inbox()+" WHERE ?", body, where)
	into := []any{&e.Project, &lane, &e.ID, &e.Server, (*int64)(&e.SentAt), &e.Weight, &e.Body}
	type name struct {
		Lane
		id string
	}
	met := map[name]bool{}
	err = v.querier.Query(ctx, query, into, func() error {
		e.Number = int(lane)
		if !met[name{e.Lane, e.ID}] {
			met[name{e.Lane, e.ID}] = true
			entries = append(entries, e)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.SentAt, b.SentAt) })
	return v.untaken(ctx, entries)
}

func (s *Store) allWaiting(ctx context.Context) ([]Entry, error) {
	return peek(ctx, s, "", func(v *view) ([]Entry, error) { return v.waiting(ctx, always) })
}

// applyAll applies what waits in every project.
func (s *Store) applyAll(ctx context.Context) error {
	appended := s.appended.Load()
	waiting, err := s.allWaiting(ctx)
	if err == nil {
		err = s.apply(ctx, waiting)
	}
	if err == nil {
		s.appended.Store(max(s.appended.Load()-appended, 0))
	}
	return err
}

// applyProject applies what waits in one project.
func (s *Store) applyProject(ctx context.Context, project string) error {
	_, err := read(ctx, s, project, func(*view) (none struct{}, _ error) { return none, nil })
	return err
}

// apply returns once the entries have been taken, by this server or another.
func (s *Store) apply(ctx context.Context, entries []Entry) error {
	lanes := map[Lane][]Entry{}
	for _, entry := range entries {
		lanes[entry.Lane] = append(lanes[entry.Lane], entry)
	}
	const lanesAtOnce = 4
	room := make(chan struct{}, lanesAtOnce)
	errs := make([]error, len(lanes))
	var applying sync.WaitGroup
	for i, lane := range slices.Collect(maps.Keys(lanes)) {
		room <- struct{}{}
		applying.Go(func() {
			errs[i] = s.applyLane(ctx, lane, lanes[lane])
			<-room
		})
	}
	applying.Wait()
	return cmp.Or(errs...)
}

func (s *Store) applyLane(ctx context.Context, lane Lane, entries []Entry) error {
	for len(entries) > 0 {
		var ids []string
		for weight := int64(0); len(entries) > 0 && weight < mostApplied; entries = entries[1:] {
			ids = append(ids, entries[0].ID)
			weight += entries[0].Weight
		}
		if err := s.change(ctx, lane, func(c *change) error { return c.take(ctx, ids) }); err != nil {
			return err
		}
	}
	return nil
}

// take applies those of some entries that still wait. An entry arrives when it was sent, or just
// after the lane's last commit if that is later, so that no poll can have passed its place.
func (c *change) take(ctx context.Context, ids []string) error {
	wanted := c.where(Build("lane = ?", int64(c.lane.Number)), c.OneOf("id", ids))
	entries, err := c.entries(ctx, wanted, Build("body"))
	if err != nil || len(entries) == 0 {
		return err
	}
	arrivals := make([]*arrival, len(entries))
	c.stamp = c.tx.LastStamp()
	for i := range entries {
		if arrivals[i], err = readEntry(&entries[i]); err != nil {
			return err
		}
		c.stamp = max(c.stamp+1, entries[i].SentAt)
		arrivals[i].stamp = c.stamp
		c.taken = append(c.taken, entries[i].ID)
	}
	if err := c.leaveOutErased(ctx, arrivals); err != nil {
		return err
	}
	return c.add(ctx, arrivals)
}

// keepApplying applies, until ctx ends, the entries that no read has asked for.
func (s *Store) keepApplying(ctx context.Context) {
	looked, tidied := time.Now(), time.Now()
	forgetAt := time.Now().Add(time.Minute)
	var isUntidy bool
	ticker := time.NewTicker(applyInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		var err error
		isBusy := s.appended.Swap(0) > 0
		isUntidy = isUntidy || isBusy
		if isBusy || time.Since(looked) > strayInterval {
			looked = time.Now()
			err = s.applyOwn(ctx)
		}
		if isUntidy && time.Since(tidied) > tidyInterval {
			isUntidy = false
			tidied = time.Now()
			err = errors.Join(err, s.db.Tidy(ctx))
		}
		if time.Now().After(forgetAt) {
			forgetAt = time.Now().Add(erasureLife)
			err = errors.Join(err, s.forget(ctx))
		}
		if err != nil && ctx.Err() == nil {
			s.options.Log.Error("work on the database's inbox failed and will be tried again", "error", err)
		}
	}
}

// applyOwn leaves each lane to the server that took its oldest entry, so that two seldom do the same work.
func (s *Store) applyOwn(ctx context.Context) error {
	waiting, err := s.allWaiting(ctx)
	if err != nil {
		return err
	}
	isOwn := map[Lane]bool{}
	for _, entry := range slices.Backward(waiting) {
		isOwn[entry.Lane] = entry.Server == s.server || entry.SentAt < core.Now().Add(-strayInterval)
	}
	for _, entry := range waiting {
		if entry.Server == s.server && !isOwn[entry.Lane] {
			s.appended.Add(entry.Weight) // so that the next tick looks again
		}
	}
	return s.apply(ctx, slices.DeleteFunc(waiting, func(entry Entry) bool { return !isOwn[entry.Lane] }))
}

// settled returns a time up to which no more rows can arrive in a project, and by which all that was
// written before the call has arrived. Lanes that lag behind the latest are moved up to it.
func (s *Store) settled(ctx context.Context, project string) (latest core.Time, err error) {
	if err := s.applyProject(ctx, project); err != nil {
		return 0, err
	}
	stamps, err := s.db.Stamps(ctx, project)
	if err != nil {
		return 0, err
	}
	for number := range s.db.Lanes() {
		latest = max(latest, stamps[number])
	}
	for number := 0; number < s.db.Lanes() && err == nil; number++ {
		if stamps[number] < latest {
			err = s.advance(ctx, Lane{project, number}, latest)
		}
	}
	return latest, err
}

func (s *Store) advance(ctx context.Context, lane Lane, stamp core.Time) error {
	return s.transact(ctx, lane, func(tx Tx) error {
		if tx.LastStamp() >= stamp {
			return nil
		}
		return tx.Commit(ctx, Commit{Stamp: stamp})
	})
}

// transact keeps this server's transactions in a lane from racing each other.
func (s *Store) transact(ctx context.Context, lane Lane, work func(Tx) error) error {
	stored, _ := s.turns.LoadOrStore(lane, make(chan struct{}, 1))
	turn := stored.(chan struct{})
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	return s.db.Transact(ctx, lane, work)
}

package sqlstore

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcpd/mcpd/core"
)

// mostApplied bounds the weight of the entries in one transaction, apart from its last.
const mostApplied = 64 << 20

// waiting lists entries without their bodies, oldest first.
func (v *view) waiting(ctx context.Context, where SQL) ([]Entry, error) {
	return v.entries(ctx, where, noText)
}

func (v *view) entries(ctx context.Context, where, body SQL) (entries []Entry, err error) {
	var e Entry
	var lane int64
	query := Build("SELECT project, lane, id, server, sent_at, weight, ? FROM "+v.Inbox()+" WHERE ?", body, where)
	query.IsSteady = true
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
	asked := time.Now()
	waiting, err := peek(ctx, s, "", func(v *view) ([]Entry, error) { return v.waiting(ctx, always) })
	if err == nil {
		s.backlog.keepOnly(waiting, asked)
	}
	return waiting, err
}

// applyAll applies what waits in every project.
func (s *Store) applyAll(ctx context.Context) error {
	waiting, err := s.allWaiting(ctx)
	if err != nil {
		return err
	}
	return s.apply(ctx, waiting)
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
	// More would only take more memory, and the connections that reads need.
	const lanesAtOnce = 4
	var applying errgroup.Group
	applying.SetLimit(lanesAtOnce)
	for _, own := range lanes {
		applying.Go(func() error { return s.applyLane(ctx, own) })
	}
	return applying.Wait()
}

// applyLane applies entries of one lane, in as few transactions of about the same weight as it can.
func (s *Store) applyLane(ctx context.Context, entries []Entry) error {
	var weight int64
	for i := range entries {
		weight += entries[i].Weight
	}
	share := weight / (weight/mostApplied + 1)
	for len(entries) > 0 {
		count := 0
		for weight = 0; count < len(entries) && weight <= share; count++ {
			weight += entries[count].Weight
		}
		if err := s.applyTogether(ctx, entries[:count]); err != nil {
			return err
		}
		entries = entries[count:]
	}
	return nil
}

// applyTogether halves entries that cannot be applied together until it has found those to set aside.
func (s *Store) applyTogether(ctx context.Context, entries []Entry) error {
	contents := s.backlog.contentsOf(entries)
	err := s.change(ctx, entries[0].Lane, func(c *change) error {
		waiting, err := c.take(ctx, entries, len(contents) < len(entries))
		if err != nil || len(waiting) == 0 {
			return err
		}
		return c.applyEntries(ctx, waiting, contents)
	})
	switch half := len(entries) / 2; {
	case isLasting(err) && half == 0:
		err = s.setAside(ctx, entries[0], err)
	case isLasting(err):
		if err = s.applyTogether(ctx, entries[:half]); err == nil {
			err = s.applyTogether(ctx, entries[half:])
		}
	}
	if err == nil {
		s.backlog.remove(entries)
	}
	return err
}

// take returns those of some entries that still wait, and has them leave the inbox with the commit.
func (c *change) take(ctx context.Context, entries []Entry, withBodies bool) ([]Entry, error) {
	ids := make([]string, len(entries))
	for i := range entries {
		ids[i] = entries[i].ID
	}
	body := noText
	if withBodies {
		body = Build("body")
	}
	waiting, err := c.entries(ctx, c.where(Build("lane = ?", int64(c.lane.Number)), c.OneOf("id", ids)), body)
	for i := range waiting {
		c.taken = append(c.taken, waiting[i].ID)
	}
	return waiting, err
}

// applyEntries has each entry arrive when it was sent, or just after the lane's last commit if that
// is later, so that no poll can have passed its place. Those with contents need no bodies.
func (c *change) applyEntries(ctx context.Context, entries []Entry, contents map[string]*content) (err error) {
	arrivals := make([]*arrival, len(entries))
	c.stamp = c.tx.LastStamp()
	for i := range entries {
		if arrivals[i], err = readEntry(&entries[i], contents[entries[i].ID]); err != nil {
			return err
		}
		c.stamp = max(c.stamp+1, entries[i].SentAt)
		arrivals[i].stamp = c.stamp
	}
	if err := c.leaveOutErased(ctx, arrivals); err != nil {
		return err
	}
	return c.add(ctx, arrivals)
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
		return s.db.Transact(ctx, lane, work)
	case <-ctx.Done():
		return ctx.Err()
	}
}

package sqlstore

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mcpd/mcpd/core"
)

const (
	tick = time.Second / 4
	// applyInterval is how long a server lets its entries gather. The longer, the fewer runs are written twice.
	applyInterval = 3 * time.Second
	// strayInterval is how long an entry waits before every server takes it for one that was left behind.
	strayInterval = 10 * time.Second
	tidyInterval  = 5 * time.Second
	// mostBacklog is how far a server's writes may run ahead of their applying, by weight.
	mostBacklog = 128 << 20
)

// awaitRoom holds a write back while the backlog is full. If nothing else is applying that, the
// write does, and so fails if the database does.
func (s *Store) awaitRoom(ctx context.Context) error {
	for {
		weight, shrunk := s.backlog.watch()
		if weight <= mostBacklog {
			return nil
		}
		select {
		case <-shrunk:
		case s.round <- struct{}{}:
			defer func() { <-s.round }()
			if weight, _ := s.backlog.watch(); weight <= mostBacklog {
				return nil // the round that just ended made room
			}
			return s.applyAll(ctx)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// keepApplying applies, until ctx ends, the entries that no read has asked for.
func (s *Store) keepApplying(ctx context.Context) {
	looked := time.Now()
	s.everyTick(ctx, func() error {
		weight, _ := s.backlog.watch()
		idle := time.Since(looked)
		if weight > mostBacklog/2 && idle > time.Second || weight > 0 && idle > applyInterval || idle > strayInterval {
			looked = time.Now()
			return s.applyOwn(ctx)
		}
		return nil
	})
}

// keepTidying tidies after the entries that have been applied. It goes its own pace, since merging an
// index can take long.
func (s *Store) keepTidying(ctx context.Context) {
	tidied, reviewAt := time.Now(), time.Now().Add(strayInterval)
	// The first tidying makes up for any that a killed server still owed.
	var shrunkAtTidying <-chan struct{}
	s.everyTick(ctx, func() (err error) {
		weight, shrunk := s.backlog.watch()
		idle := time.Since(tidied)
		if shrunk != shrunkAtTidying && (weight == 0 && idle > time.Second || idle > tidyInterval) {
			tidied = time.Now()
			shrunkAtTidying = shrunk
			err = s.db.Tidy(ctx)
		}
		if time.Now().After(reviewAt) {
			reviewAt = time.Now().Add(erasureLife)
			err = errors.Join(err, s.retrySetAside(ctx), s.forget(ctx))
		}
		return err
	})
	if _, shrunk := s.backlog.watch(); shrunkAtTidying != nil && shrunk != shrunkAtTidying {
		s.tidyBeforeClosing(ctx)
	}
}

func (s *Store) everyTick(ctx context.Context, work func() error) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if err := work(); err != nil && ctx.Err() == nil {
			s.options.Log.Error("background work on the database failed and will be tried again", "error", err)
		}
	}
}

// tidyBeforeClosing does what it can in a short time. The next server to start does the rest.
func (s *Store) tidyBeforeClosing(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = s.db.Tidy(ctx)
}

// applyOwn leaves each lane to the server that took its oldest entry, so that two seldom do the same work.
// It does not wait for a round that is under way, which leaves too little behind to be worth another.
func (s *Store) applyOwn(ctx context.Context) error {
	select {
	case s.round <- struct{}{}:
		defer func() { <-s.round }()
	default:
		return nil
	}
	waiting, err := s.allWaiting(ctx)
	if err != nil {
		return err
	}
	isOwn := map[Lane]bool{}
	for _, entry := range slices.Backward(waiting) {
		isOwn[entry.Lane] = entry.Server == s.server || entry.SentAt < core.Now().Add(-strayInterval)
	}
	return s.apply(ctx, slices.DeleteFunc(waiting, func(entry Entry) bool { return !isOwn[entry.Lane] }))
}

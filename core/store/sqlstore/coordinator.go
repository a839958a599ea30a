package sqlstore

import (
	"context"
	"fmt"
	"time"

	"github.com/mcpd/mcpd/core"
)

// What servers share lies in the side lane of the project without a name.

func (v *view) state(ctx context.Context, key Key) ([]byte, error) {
	found, err := column[string](ctx, v, v.selectFrom(States, "body", Build("trace = ? AND id = ?", key.Trace, key.ID)))
	if len(found) == 0 {
		return nil, err
	}
	return []byte(found[0]), err
}

// updateState replaces a value by what update returns, unless that is nil.
func (s *Store) updateState(ctx context.Context, key Key, update func(stored []byte) []byte) error {
	return s.change(ctx, s.sideLane(""), func(c *change) error {
		stored, err := c.state(ctx, key)
		if err != nil {
			return err
		}
		if value := update(stored); value != nil {
			c.putOutside(States, key, string(value))
		}
		return nil
	})
}

// State implements core.Coordinator.
func (s *Store) State(ctx context.Context, key string) ([]byte, error) {
	return peek(ctx, s, "", func(v *view) ([]byte, error) { return v.state(ctx, Key{Trace: key}) })
}

// SetState implements core.Coordinator.
func (s *Store) SetState(ctx context.Context, key string, value []byte) error {
	return s.change(ctx, s.sideLane(""), func(c *change) error {
		c.putOutside(States, Key{Trace: key}, string(value))
		return nil
	})
}

// InitState implements core.Coordinator.
func (s *Store) InitState(ctx context.Context, key string, value []byte) ([]byte, error) {
	agreed, err := s.State(ctx, key)
	if agreed != nil || err != nil {
		return agreed, err
	}
	err = s.updateState(ctx, Key{Trace: key}, func(stored []byte) []byte {
		if stored != nil {
			agreed = stored
			return nil
		}
		agreed = append([]byte{}, value...)
		return agreed
	})
	return agreed, err
}

// Lease implements core.Coordinator. A lease only saves work: no data depends on one.
func (s *Store) Lease(ctx context.Context, job string, term time.Duration) (isHeld bool, err error) {
	err = s.updateState(ctx, Key{job, "lease"}, func(stored []byte) []byte {
		var holder string
		var until core.Time
		_, _ = fmt.Sscan(string(stored), &holder, (*int64)(&until)) // a lease that nobody has had ended in 1970
		now := core.Now()
		isHeld = holder == s.server || until < now
		// A lease is taken for a little longer than was asked, so that not every call has to write.
		slack := term / 4
		if !isHeld || holder == s.server && until >= now.Add(term) && until <= now.Add(term+slack) {
			return nil
		}
		return fmt.Append(nil, s.server, " ", int64(now.Add(term+slack)))
	})
	if isHeld {
		s.leases.Store(job, true)
	}
	return isHeld && err == nil, err
}

// releaseLeases spares other servers the wait for them to run out, which they do if this fails.
func (s *Store) releaseLeases() {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	var keys []Key
	for job := range s.leases.Range {
		keys = append(keys, Key{job.(string), "lease"})
	}
	s.leases.Clear()
	if len(keys) == 0 {
		return
	}
	_ = s.change(ctx, s.sideLane(""), func(c *change) error {
		isOwn := Build("body > ? AND body < ?", s.server, pastPrefix(s.server))
		_, err := c.remove(ctx, States, c.withKeys(keys), isOwn)
		return err
	})
}

package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/mcpd/mcpd/core"
)

// Every read first applies what waits, so an entry that can never be applied would stop them all.
// Such an entry moves to SetAside instead, as it is. The log and CheckInbox say so, and it is tried
// again every hour, since a restored row or a newer mcpd may mend it. Nobody can tell whose words it
// holds, so erasing a run or a user in its project discards it, and the log says that too.

// isLasting picks the errors that the same entries would meet again: a body or a stored row that
// they add to is damaged, or the database will not hold one of their values.
func isLasting(err error) bool {
	return errors.Is(err, core.ErrDamaged) || errors.Is(err, core.ErrTooLarge)
}

// asideKey has the entry's lane in the place of a trace.
func asideKey(entry *Entry) Key { return Key{strconv.Itoa(entry.Number), entry.ID} }

func (s *Store) setAside(ctx context.Context, entry Entry, cause error) error {
	var isTaken, isDiscarded bool
	err := s.change(ctx, entry.Lane, func(c *change) error {
		waiting, err := c.take(ctx, []Entry{entry}, true)
		isTaken = len(waiting) > 0
		if err != nil || !isTaken {
			return err
		}
		erased, err := c.erasedSince(ctx, entry.SentAt)
		isDiscarded = len(erased) > 0
		if !isDiscarded {
			c.putOutside(SetAside, asideKey(&entry), int64(entry.SentAt), waiting[0].Body)
		}
		return err
	})
	if err == nil && isTaken {
		s.reportAside(&entry, cause)
	}
	if err == nil && isDiscarded {
		s.reportDiscarded(&entry)
	}
	return err
}

func (s *Store) reportAside(entry *Entry, cause error) {
	s.options.Log.Error("an acknowledged write cannot be applied: it is set aside, and is in no answer",
		"project", entry.Project, "sent", entry.SentAt.Go(), "error", cause)
}

func (s *Store) reportDiscarded(entry *Entry) {
	s.options.Log.Warn("a write that was set aside is discarded, since it may hold what was to be erased",
		"project", entry.Project, "sent", entry.SentAt.Go())
}

// listSetAside lists entries without their bodies, oldest first.
func (s *Store) listSetAside(ctx context.Context, where SQL) ([]Entry, error) {
	return peek(ctx, s, "", func(v *view) (entries []Entry, err error) {
		var e Entry
		var lane string
		query := Build("SELECT project, trace, id, sent_at FROM ? ORDER BY sent_at", v.From(SetAside, where))
		err = v.querier.Query(ctx, query, []any{&e.Project, &lane, &e.ID, (*int64)(&e.SentAt)}, func() (err error) {
			e.Number, err = strconv.Atoi(lane)
			entries = append(entries, e)
			return err
		})
		return entries, err
	})
}

// CheckInbox tries again to apply the writes that were set aside, and fails if any are left.
func (s *Store) CheckInbox(ctx context.Context) error {
	if err := s.applyAll(ctx); err != nil {
		return err
	}
	return s.retrySetAside(ctx)
}

func (s *Store) retrySetAside(ctx context.Context) error {
	entries, err := s.listSetAside(ctx, always)
	if err != nil {
		return err
	}
	var first error
	left := 0
	for _, entry := range entries {
		err := s.change(ctx, entry.Lane, func(c *change) error { return c.takeBack(ctx, entry) })
		if err != nil && !isLasting(err) {
			return err
		}
		if err != nil && left == 0 {
			first = fmt.Errorf("the first was sent to project %q at %s: %w", entry.Project, entry.SentAt, err)
		}
		left += int(bit(err != nil))
	}
	if left > 0 {
		return fmt.Errorf("acknowledged writes are set aside, and are in no answer: %d in all; %w", left, first)
	}
	return nil
}

func (c *change) takeBack(ctx context.Context, entry Entry) error {
	keys := []Key{asideKey(&entry)}
	bodies, err := column[string](ctx, c.view, c.selectFrom(SetAside, "body", c.withKeys(keys)))
	if err != nil || len(bodies) == 0 {
		return err
	}
	if _, err := c.removeKeys(ctx, SetAside, keys); err != nil {
		return err
	}
	entry.Body = bodies[0]
	return c.applyEntries(ctx, []Entry{entry}, nil)
}

// discardSetAside removes a project's entries that were sent before a time.
func (s *Store) discardSetAside(ctx context.Context, project string, before core.Time) error {
	return s.discard(ctx, and(s.db.InProject(project), Build("sent_at < ?", int64(before))))
}

func (s *Store) discard(ctx context.Context, where SQL) error {
	entries, err := s.listSetAside(ctx, where)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		err := s.change(ctx, entry.Lane, func(c *change) error {
			c.owesPurge = true
			_, err := c.removeKeys(ctx, SetAside, []Key{asideKey(&entry)})
			return err
		})
		if err != nil {
			return err
		}
		s.reportDiscarded(&entry)
	}
	return nil
}

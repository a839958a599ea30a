package sqlstore

import (
	"context"
	"strconv"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

const lastPurgeKey = "store/last_purge"

// removal is a row of Removals.
type removal struct {
	project string
	Key
	stamp core.Time
}

func (s *Store) removals(ctx context.Context, limit SQL) ([]removal, error) {
	return peek(ctx, s, "", func(v *view) (removals []removal, err error) {
		var r removal
		query := Build("SELECT project, trace, id, version FROM ? ORDER BY version ?", v.From(Removals, always), limit)
		err = v.querier.Query(ctx, query, []any{&r.project, &r.Trace, &r.ID, (*int64)(&r.stamp)}, func() error {
			removals = append(removals, r)
			return nil
		})
		return removals, err
	})
}

// Purge implements core.Eraser.
func (s *Store) Purge(ctx context.Context) error {
	owed, err := s.removals(ctx, SQL{})
	if err != nil {
		return err
	}
	// An entry may hold what was erased, and must be taken before its bytes can go.
	if err := s.applyAll(ctx); err != nil {
		return err
	}
	if err := s.db.Reclaim(ctx); err != nil {
		return err
	}
	done := map[Lane][]Key{}
	for _, r := range owed {
		lane := Lane{r.project, laneNumberOf(r.ID)}
		done[lane] = append(done[lane], r.Key)
	}
	for lane, keys := range done {
		err := s.change(ctx, lane, func(c *change) error {
			_, err := c.removeKeys(ctx, Removals, keys)
			return err
		})
		if err != nil {
			return err
		}
	}
	return s.SetState(ctx, lastPurgeKey, strconv.AppendInt(nil, int64(core.Now()), 10))
}

// PurgeState implements core.Eraser.
func (s *Store) PurgeState(ctx context.Context) (state core.PurgeState, err error) {
	oldest, err := s.removals(ctx, Build("LIMIT 1"))
	if err != nil {
		return state, err
	}
	if len(oldest) > 0 {
		state.PendingSince = oldest[0].stamp
	}
	last, err := s.State(ctx, lastPurgeKey)
	if last == nil {
		return state, err
	}
	at, err := strconv.ParseInt(string(last), 10, 64)
	state.LastPurge = core.Time(at)
	return state, err
}

const deletionLife = limits.DeletionHours * time.Hour

// forget removes the rows that speak of erasures long past.
func (s *Store) forget(ctx context.Context) error {
	for table, life := range map[*Table]time.Duration{Erasures: erasureLife, Deletions: deletionLife} {
		isOld := Build("received_at < ?", int64(core.Now().Add(-life)))
		projects, err := peek(ctx, s, "", func(v *view) ([]string, error) {
			return column[string](ctx, v, Build("SELECT DISTINCT project FROM ?", v.From(table, isOld)))
		})
		if err == nil && len(projects) > 0 {
			err = s.applyAll(ctx)
		}
		for _, project := range projects {
			for number := 0; number <= s.db.Lanes() && err == nil; number++ {
				err = s.change(ctx, Lane{project, number}, func(c *change) error {
					_, err := c.remove(ctx, table, isOld)
					return err
				})
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

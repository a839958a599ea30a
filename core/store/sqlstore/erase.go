package sqlstore

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/mcpd/mcpd/core"
)

const (
	// A long removal goes in steps of so many traces or records, so that it holds up no write for long.
	tracesAtOnce  = 500
	recordsAtOnce = 10_000
	// ingestKeyLife is far longer than any sender retries.
	ingestKeyLife = 7 * 24 * time.Hour
	lastPurgeKey  = "store/last_purge"
)

// erasure is one write that removes things from a project.
type erasure struct {
	*projectChange
	cache   *traceCache
	deleted core.Deleted
}

// erase locks some traces and the records without one, runs step, and adds what it removed to total.
func (s *Store) erase(ctx context.Context, project string, ids []string, total *core.Deleted, step func(*erasure) error) error {
	if err := s.db.Claim(ctx, project); err != nil {
		return err
	}
	ids = append(slices.Clip(ids), noTrace)
	traces := make([]Trace, len(ids))
	for i, id := range ids {
		traces[i] = Trace{project, id}
	}
	e := &erasure{cache: &s.cache, deleted: *total}
	err := s.change(ctx, traces, func(c *change) error {
		v := s.view(c.tx, project)
		heads, err := v.heads(ctx, ids)
		if err != nil {
			return err
		}
		states := map[string]*traceState{}
		for _, id := range ids {
			states[id] = newTraceState(Trace{project, id})
			states[id].traceHead = heads[id]
		}
		e.projectChange = newProjectChange(c, v, states)
		if err := step(e); err != nil {
			return err
		}
		if e.deleted != *total {
			c.rows[Removals] = []Row{{Project: project, Key: Key{ID: c.stamp.String()}}}
		}
		return e.putHeads(ctx)
	})
	if err == nil {
		*total = e.deleted
	}
	return err
}

// eraseFound erases in steps, for as long as find gives traces. A step must check again that they
// qualify, since they are not locked while they are found.
func (s *Store) eraseFound(ctx context.Context, project string, total *core.Deleted, find func(*view) SQL, step func(e *erasure, ids []string) error) error {
	for {
		ids, err := read(ctx, s, project, func(v *view) ([]string, error) {
			return column[string](ctx, v, Build("SELECT DISTINCT trace FROM (?) AS found LIMIT ?", find(v), int64(tracesAtOnce)))
		})
		if err != nil || len(ids) == 0 {
			return err
		}
		if err := s.erase(ctx, project, ids, total, func(e *erasure) error { return step(e, ids) }); err != nil {
			return err
		}
	}
}

func (e *erasure) count(table *Table, n int) {
	d := &e.deleted
	counts := map[*Table]*int{Runs: &d.Traces, Spans: &d.Spans, Logs: &d.Logs, Points: &d.Metrics, Scores: &d.Scores, Feedback: &d.Feedback}
	if count := counts[table]; count != nil {
		*count += n
	}
}

func (e *erasure) removeTraces(ctx context.Context, ids []string) error {
	for _, table := range traceTables {
		n, err := e.tx.Remove(ctx, table, e.where(e.ofTraces(ids...)))
		if err != nil {
			return err
		}
		e.count(table, n)
	}
	for _, id := range ids {
		e.cache.take(Trace{e.project, id})
	}
	return nil
}

// removeRuns also removes the records that name one of the runs' spans and no trace.
func (e *erasure) removeRuns(ctx context.Context, ids []string) error {
	ofTheirSpans := Build("span IN (?)", e.selectFrom(Spans, "id", e.ofTraces(ids...)))
	if err := e.removeRecords(ctx, and(e.ofTraces(noTrace), ofTheirSpans), recordTables...); err != nil {
		return err
	}
	return e.removeTraces(ctx, ids)
}

// removeRecords removes records from traces that stay, and rolls those up again if their rows showed them.
func (e *erasure) removeRecords(ctx context.Context, condition SQL, tables ...*Table) error {
	going, gone := map[*Table][]Key{}, map[*Table]map[Key]bool{}
	states := map[string]*traceState{}
	for _, table := range tables {
		keys, err := e.keys(ctx, e.selectFrom(table, "trace, id", condition))
		if err != nil {
			return err
		}
		gone[table] = map[Key]bool{}
		for _, key := range keys {
			going[table], gone[table][key] = keys, true
			if key.Trace != noTrace && (table == Scores || table == Feedback) {
				states[key.Trace] = e.traces[key.Trace].traceState
			}
		}
	}
	if err := e.rollUpWithout(ctx, states, gone); err != nil {
		return err
	}
	if err := e.putRecordSightings(ctx, sightings{}, going); err != nil {
		return err
	}
	for table, keys := range going {
		n, err := e.removeKeys(ctx, table, keys)
		if err != nil {
			return err
		}
		e.count(table, n)
	}
	return nil
}

func (e *erasure) rollUpWithout(ctx context.Context, states map[string]*traceState, gone map[*Table]map[Key]bool) error {
	if len(states) == 0 {
		return nil
	}
	ids := slices.Collect(maps.Keys(states))
	before, err := e.runs(ctx, e.selectFrom(Runs, runColumns, e.ofTraces(ids...)))
	if err != nil {
		return err
	}
	for _, row := range before {
		e.traces[row.TraceID.String()].oldLabels = row.Labels
	}
	for _, id := range ids {
		t := e.traces[id]
		t.touch(0)
		t.changeRow(e.stamp)
		t.epoch = int64(e.stamp)
	}
	if err := e.catchUp(ctx, states, ids, 0, gone); err != nil {
		return err
	}
	return e.putRuns(ctx)
}

// DeleteRun implements core.Eraser.
func (s *Store) DeleteRun(ctx context.Context, project string, id core.TraceID) (deleted core.Deleted, err error) {
	if id.IsZero() {
		return deleted, nil
	}
	ids := []string{id.String()}
	err = s.erase(ctx, project, ids, &deleted, func(e *erasure) error { return e.removeRuns(ctx, ids) })
	return deleted, err
}

// DeleteSubject implements core.Eraser.
func (s *Store) DeleteSubject(ctx context.Context, project string, userIDs []string) (deleted core.Deleted, err error) {
	isSubject := s.view(nil, project).meets(core.Where(core.LabelSubject, userIDs...))
	err = s.eraseFound(ctx, project, &deleted, func(v *view) SQL {
		return v.selectFrom(Runs, "trace", isSubject)
	}, func(e *erasure, found []string) error {
		ids, err := column[string](ctx, e.view, e.selectFrom(Runs, "trace", e.ofTraces(found...), isSubject))
		if err != nil {
			return err
		}
		return e.removeRuns(ctx, ids)
	})
	if err != nil {
		return deleted, err
	}
	err = s.eraseFound(ctx, project, &deleted, func(v *view) SQL {
		var selects []SQL
		for _, table := range recordTables {
			selects = append(selects, v.selectFrom(table, "trace", isSubject))
		}
		return join(" UNION ALL ", selects)
	}, func(e *erasure, found []string) error {
		return e.removeRecords(ctx, and(e.ofTraces(found...), isSubject), recordTables...)
	})
	return deleted, err
}

// DeleteRecord implements core.Eraser.
func (s *Store) DeleteRecord(ctx context.Context, ref core.Ref) (bool, error) {
	table, trace := Scores, ref.TraceID.String()
	if ref.Signal == core.SignalFeedback {
		table = Feedback
	}
	var deleted core.Deleted
	err := s.erase(ctx, ref.Project, []string{trace}, &deleted, func(e *erasure) error {
		return e.removeRecords(ctx, e.withKeys([]Key{{Trace: trace, ID: ref.ID}}), table)
	})
	return deleted.Total() > 0, err
}

// Expire implements core.Eraser.
func (s *Store) Expire(ctx context.Context, project string, before core.Time) (deleted core.Deleted, err error) {
	if err := s.expireTraces(ctx, project, before, &deleted); err != nil {
		return deleted, err
	}
	// A sighting is as old as the last record that carried it, so the two expire together.
	for _, table := range append(slices.Clip(recordTables), Sightings) {
		old := func(v *view, columns string) SQL {
			rows := v.selectFrom(table, columns, v.ofTraces(noTrace), Build("received_at < ?", int64(before)))
			return Build("? LIMIT ?", rows, int64(recordsAtOnce))
		}
		err := s.eraseFound(ctx, project, &deleted, func(v *view) SQL { return old(v, "trace") }, func(e *erasure, _ []string) error {
			keys, err := e.keys(ctx, old(e.view, "trace, id"))
			if err != nil {
				return err
			}
			n, err := e.removeKeys(ctx, table, keys)
			e.count(table, n)
			return err
		})
		if err != nil {
			return deleted, err
		}
	}
	return deleted, nil
}

func (s *Store) expireTraces(ctx context.Context, project string, before core.Time, deleted *core.Deleted) error {
	isOld := Build("received_at < ? AND trace <> ?", int64(before), noTrace)
	return s.eraseFound(ctx, project, deleted, func(v *view) SQL {
		return v.selectFrom(Traces, "trace", isOld)
	}, func(e *erasure, found []string) error {
		return e.removeTraces(ctx, slices.DeleteFunc(found, func(id string) bool { return e.traces[id].arrived >= int64(before) }))
	})
}

// Purge implements core.Eraser. It also forgets old ingest keys.
func (s *Store) Purge(ctx context.Context) error {
	if err := s.expireTraces(ctx, "", core.Now().Add(-ingestKeyLife), &core.Deleted{}); err != nil {
		return err
	}
	owed, err := read(ctx, s, "", func(v *view) ([]string, error) {
		return column[string](ctx, v, Build("SELECT id FROM ?", v.From(Removals, always)))
	})
	if err != nil {
		return err
	}
	if err := s.db.Reclaim(ctx); err != nil {
		return err
	}
	err = s.change(ctx, nil, func(c *change) error {
		_, err := c.tx.Remove(ctx, Removals, s.db.OneOf("id", owed))
		return err
	})
	if err != nil {
		return err
	}
	return s.SetState(ctx, lastPurgeKey, strconv.AppendInt(nil, int64(core.Now()), 10))
}

// PurgeState implements core.Eraser.
func (s *Store) PurgeState(ctx context.Context) (state core.PurgeState, err error) {
	oldest, err := read(ctx, s, "", func(v *view) ([]int64, error) {
		return column[int64](ctx, v, Build("SELECT version FROM ? ORDER BY version LIMIT 1", v.From(Removals, always)))
	})
	if err != nil {
		return state, err
	}
	if len(oldest) > 0 {
		state.PendingSince = core.Time(oldest[0])
	}
	last, err := s.State(ctx, lastPurgeKey)
	if last == nil {
		return state, err
	}
	at, err := strconv.ParseInt(string(last), 10, 64)
	state.LastPurge = core.Time(at)
	return state, err
}

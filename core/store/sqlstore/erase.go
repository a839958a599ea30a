package sqlstore

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// A long removal goes in steps of so many traces or records, so that it holds up no lane for long.
const (
	tracesAtOnce  = 1000
	recordsAtOnce = 10_000
)

// eraser removes things from one project, and counts them.
type eraser struct {
	*Store
	project string
	total   core.Deleted
}

// erase runs work on a project in which everything has been applied, so that the counts are whole.
// The entries that were set aside and sent before a time go too.
func (s *Store) erase(
	ctx context.Context, project string, before core.Time, work func(*eraser) error,
) (core.Deleted, error) {
	e := &eraser{Store: s, project: project}
	if err := s.applyProject(ctx, project); err != nil {
		return e.total, err
	}
	if err := work(e); err != nil {
		return e.total, err
	}
	return e.total, s.discardSetAside(ctx, project, before)
}

func (e *eraser) in(ctx context.Context, lane Lane, step func(*change) error) error {
	var last *change
	err := e.change(ctx, lane, func(c *change) error {
		last = c
		return step(c)
	})
	if err == nil {
		e.total.Add(last.deleted)
	}
	return err
}

// inLanes runs a step on the traces of each lane.
func (e *eraser) inLanes(ctx context.Context, traces []string, step func(c *change, traces []string) error) error {
	for lane, own := range e.byLane(e.project, traces) {
		if err := e.in(ctx, lane, func(c *change) error { return step(c, own) }); err != nil {
			return err
		}
	}
	return nil
}

// whileFound calls remove for as long as find selects traces.
func (e *eraser) whileFound(ctx context.Context, find func(*view) SQL, remove func(traces []string) error) error {
	for {
		traces, err := peek(ctx, e.Store, e.project, func(v *view) ([]string, error) {
			return column[string](ctx, v,
				Build("SELECT DISTINCT trace FROM (?) AS found LIMIT ?", find(v), int64(tracesAtOnce)))
		})
		if err != nil || len(traces) == 0 {
			return err
		}
		if err := remove(traces); err != nil {
			return err
		}
	}
}

// removeTraces removes all the traces' rows. The transaction may then write them anew.
func (c *change) removeTraces(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	if err := c.forgetLabels(ctx, ids); err != nil {
		return err
	}
	for _, table := range traceTables {
		count, err := c.remove(ctx, table, c.ofTraces(ids...))
		if err != nil {
			return err
		}
		c.countRemoved(table, count)
	}
	for _, id := range ids {
		c.cache.take(traceName{c.project, id})
		c.begin(newTraceState(c.project, id))
	}
	return nil
}

// deleteTraces is removeTraces, and tells the polls.
func (c *change) deleteTraces(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	runs, err := column[string](ctx, c.view, c.selectFrom(Runs, "trace", c.ofTraces(ids...)))
	if err != nil {
		return err
	}
	for _, trace := range runs {
		c.putOutside(Deletions, Key{trace, c.uniqueID()}, int64(c.stamp))
	}
	return c.removeTraces(ctx, ids)
}

// bar keeps what has the labels from arriving late, and removes the documents that have them.
func (e *eraser) bar(ctx context.Context, labels []core.Label) error {
	return e.in(ctx, e.sideLane(e.project), func(c *change) error {
		c.putErasures(c.stamp, labels...)
		count, err := c.remove(ctx, Documents, c.HasAny("labels", labelHashes(c.project, labels)))
		c.deleted.Documents = count
		return err
	})
}

// deleteRuns removes the runs last, so that a second try still finds what belongs to them.
func (e *eraser) deleteRuns(ctx context.Context, traces []string) error {
	labels := make([]core.Label, len(traces))
	for i, trace := range traces {
		labels[i] = traceLabel(trace)
	}
	if err := e.bar(ctx, labels); err != nil {
		return err
	}
	err := e.inLanes(ctx, []string{noTrace}, func(c *change, untraced []string) error {
		ofTheirSpans := c.AcrossTraces("span", c.selectFrom(Spans, "id", c.ofTraces(traces...)))
		return c.removeRecords(ctx, and(c.ofTraces(untraced...), ofTheirSpans), recordTables...)
	})
	if err != nil {
		return err
	}
	return e.inLanes(ctx, traces, func(c *change, own []string) error { return c.deleteTraces(ctx, own) })
}

// DeleteRun implements core.Eraser.
func (s *Store) DeleteRun(ctx context.Context, project string, id core.TraceID) (core.Deleted, error) {
	if id.IsZero() {
		return core.Deleted{}, nil
	}
	return s.erase(ctx, project, endOfTime, func(e *eraser) error {
		return e.deleteRuns(ctx, []string{traceKey(id)})
	})
}

// DeleteSubject implements core.Eraser.
func (s *Store) DeleteSubject(ctx context.Context, project string, userIDs []string) (core.Deleted, error) {
	if len(userIDs) == 0 {
		return core.Deleted{}, nil
	}
	labels := subjectLabels(userIDs)
	isSubject := s.db.HasAny("labels", labelHashes(project, labels))
	runs := func(v *view) SQL { return v.selectFrom(Runs, "trace", isSubject) }
	records := func(v *view) SQL {
		var selects []SQL
		for _, table := range recordTables {
			selects = append(selects, v.selectFrom(table, "trace", isSubject))
		}
		return Join(" UNION ALL ", selects)
	}
	return s.erase(ctx, project, endOfTime, func(e *eraser) error {
		if err := e.bar(ctx, labels); err != nil {
			return err
		}
		// A transaction that began before the bar may be adding a run of theirs.
		if err := s.applyProject(ctx, project); err != nil {
			return err
		}
		err := e.whileFound(ctx, runs, func(traces []string) error { return e.deleteRuns(ctx, traces) })
		if err != nil {
			return err
		}
		return e.whileFound(ctx, records, func(traces []string) error {
			return e.inLanes(ctx, traces, func(c *change, own []string) error {
				return c.removeRecords(ctx, and(c.ofTraces(own...), isSubject), recordTables...)
			})
		})
	})
}

func subjectLabels(userIDs []string) (labels []core.Label) {
	for _, id := range userIDs {
		labels = append(labels, core.Label{Key: core.LabelSubject, Value: id})
	}
	return labels
}

// DeleteRecord implements core.Eraser.
func (s *Store) DeleteRecord(ctx context.Context, ref core.Ref) (bool, error) {
	if ref.Signal != core.SignalScore && ref.Signal != core.SignalFeedback {
		return false, nil
	}
	const noEntry = 0 // a thumb or a score is no reason to discard writes that were set aside
	deleted, err := s.erase(ctx, ref.Project, noEntry, func(e *eraser) error {
		return e.in(ctx, s.laneOf(ref.Project, ref.TraceID), func(c *change) error {
			c.putErasures(c.stamp, recordLabel(ref))
			return c.removeRecords(ctx, c.withKeys([]Key{{traceKey(ref.TraceID), ref.ID}}), signalTables[ref.Signal])
		})
	})
	return deleted.Total() > 0, err
}

// Expire implements core.Eraser.
func (s *Store) Expire(ctx context.Context, project string, before core.Time) (core.Deleted, error) {
	isOld := Build("received_at < ?", int64(before))
	oldTraces := func(v *view) SQL { return v.selectFrom(Traces, "trace", isOld, Build("trace <> ?", noTrace)) }
	return s.erase(ctx, project, before, func(e *eraser) error {
		err := e.whileFound(ctx, oldTraces, func(traces []string) error {
			return e.inLanes(ctx, traces, func(c *change, own []string) error {
				stillOld, err := column[string](ctx, c.view, c.selectFrom(Traces, "trace", c.ofTraces(own...), isOld))
				if err != nil {
					return err
				}
				return c.removeTraces(ctx, stillOld)
			})
		})
		// A sighting is as old as the last record that carried it, so the two expire together.
		for _, table := range append(slices.Clip(recordTables), Sightings) {
			if err == nil {
				err = e.expireUntraced(ctx, table, isOld)
			}
		}
		return err
	})
}

func (e *eraser) expireUntraced(ctx context.Context, table *Table, isOld SQL) error {
	old := func(v *view) SQL {
		return Build("? LIMIT ?", v.selectFrom(table, "trace, id", v.ofTraces(noTrace), isOld), int64(recordsAtOnce))
	}
	return e.whileFound(ctx, old, func(untraced []string) error {
		return e.inLanes(ctx, untraced, func(c *change, _ []string) error {
			keys, err := c.keys(ctx, old(c.view))
			if err != nil {
				return err
			}
			count, err := c.removeKeys(ctx, table, keys)
			c.countRemoved(table, count)
			return err
		})
	})
}

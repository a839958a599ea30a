package sqlstore

import (
	"context"

	"github.com/mcpd/mcpd/core"
)

func (v *view) covering(ctx context.Context, runs *selection, cover *core.Cover, limit int) ([]core.Covering, error) {
	best, err := v.rank(ctx, runs, cover, limit)
	var found []core.Covering
	for _, c := range best {
		found = append(found, core.Covering{TraceID: traceID(c.Trace), Score: c.score})
	}
	return found, err
}

// RunsCovering implements core.Ranker.
func (s *Store) RunsCovering(
	ctx context.Context, filter core.RunFilter, cover *core.Cover, limit int,
) ([]core.Covering, error) {
	return read(ctx, s, filter.Project, func(v *view) ([]core.Covering, error) {
		runs, err := v.exactRuns(ctx, &filter)
		if err != nil {
			return nil, err
		}
		return v.covering(ctx, runs, cover, limit)
	})
}

// StepsCovering implements core.Ranker.
func (s *Store) StepsCovering(
	ctx context.Context, filter core.SpanFilter, cover *core.Cover, limit int,
) ([]core.Covering, error) {
	return read(ctx, s, filter.Project, func(v *view) ([]core.Covering, error) {
		spans, err := v.exactSpans(ctx, &filter)
		if err != nil {
			return nil, err
		}
		runs := newSelection(Runs, core.Window{}, nil)
		runs.add(Build("trace IN (?)", v.selected(spans, "trace")))
		return v.covering(ctx, runs, cover, limit)
	})
}

// LogsCovering implements core.Ranker.
func (s *Store) LogsCovering(
	ctx context.Context, filter core.LogFilter, cover *core.Cover, limit int,
) ([]core.LogRecord, error) {
	return read(ctx, s, filter.Project, func(v *view) ([]core.LogRecord, error) {
		logs, err := v.selectLogs(ctx, &filter)
		if err == nil {
			err = v.settle(ctx, logs, filter.Query)
		}
		if err != nil {
			return nil, err
		}
		best, err := v.rank(ctx, logs, cover, limit)
		if err != nil || len(best) == 0 {
			return nil, err
		}
		keys := make([]Key, len(best))
		for i, c := range best {
			keys[i] = c.Key
		}
		ranked := core.NewLogRanking(cover, limit)
		err = v.eachRecord(ctx, Logs, v.withKeys(keys), func(log *storedRecord) {
			ranked.Offer(log.Record.(*core.LogRecord))
		})
		return ranked.Logs(), err
	})
}

package sqlstore

import (
	"context"
	"math"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/tally"
)

// Sessions implements core.Reader. The database chooses the page, and its rows are made from their runs.
func (s *Store) Sessions(ctx context.Context, filter core.RunFilter, page core.Page) ([]core.Session, error) {
	return read(ctx, s, filter.Project, func(v *view) ([]core.Session, error) {
		selected, err := v.exactRuns(ctx, &filter)
		if err != nil {
			return nil, err
		}
		wanted := hasSession
		if filter.Narrows() || filter.Window != (core.Window{}) {
			if wanted, err = v.inSessionsOf(ctx, selected); err != nil {
				return nil, err
			}
		}
		ids, err := column[string](ctx, v, v.sessionPage(wanted, page))
		if err != nil || len(ids) == 0 {
			return nil, err
		}
		return v.sessions(ctx, ids, selected, page)
	})
}

var hasSession = Build("session_id <> ?", "")

// inSessionsOf holds for the runs that share a session with a selected one. Few sessions are looked up in the index.
func (v *view) inSessionsOf(ctx context.Context, selected *selection) (SQL, error) {
	const few = 500
	sessions := v.selected(selected, "DISTINCT session_id", hasSession)
	ids, err := column[string](ctx, v, Build("SELECT * FROM (? OFFSET 0) AS sessions LIMIT ?", sessions, int64(few+1)))
	if len(ids) > few {
		return v.AcrossTraces("session_id", sessions), err
	}
	return v.meets(core.Where(core.LabelSession, ids...)), err
}

// sessionPage selects the ids of a page of the sessions of some runs.
func (v *view) sessionPage(runs SQL, page core.Page) SQL {
	key, hasKey := Build("min(start_time)"), always
	var after any
	if page.After != nil {
		after = page.After.Key
	}
	switch page.Sort {
	case core.SortLastTime:
		key = Build("max(start_time)")
	case core.SortRunCount:
		key = Build("CAST(count(*) AS bigint)")
	case core.SortScore:
		key = Build("coalesce(min(nullif(score, ?)), ?)", int64(core.NoKey), int64(core.NoKey))
		hasKey = Build("max(score) > ?", int64(core.NoKey))
	case core.SortCost:
		key = v.dollars("cost_whole", "cost_fraction")
		hasKey = Build("sum(priced) > 0")
		if page.After != nil {
			after = floatOfKey(page.After.Key)
		}
	default:
	}
	past, direction := "<", " DESC"
	if page.Ascending {
		past, direction = ">", " ASC"
	}
	onPage := always
	switch {
	case page.After == nil:
	case page.After.Key == core.NoKey:
		onPage = Build("keyless = 1 AND session_id "+past+" ?", page.After.ID)
	default:
		onPage = Build("keyless = 1 OR (sort_key, session_id) "+past+" (?, ?)", after, page.After.ID)
	}
	return Build(`SELECT session_id FROM (
			SELECT session_id, CASE WHEN ? THEN 0 ELSE 1 END AS keyless, ? AS sort_key FROM ? GROUP BY session_id
		) AS sessions WHERE ? ORDER BY keyless, sort_key`+direction+", session_id"+direction+" LIMIT ?",
		hasKey, key, v.From(Runs, v.where(runs)), onPage, int64(page.Limit))
}

// floatOfKey undoes core.FloatKey.
func floatOfKey(key int64) float64 {
	if key < 0 {
		return -math.Float64frombits(uint64(-key))
	}
	return math.Float64frombits(uint64(key))
}

func (v *view) sessions(
	ctx context.Context, ids []string, selected *selection, page core.Page,
) ([]core.Session, error) {
	inSessions := v.meets(core.Where(core.LabelSession, ids...))
	matching, err := column[string](ctx, v, v.selected(selected, "trace", inSessions))
	if err != nil {
		return nil, err
	}
	slices.Sort(matching)
	gathered := map[string]*tally.Session{}
	var trace, body string
	err = v.querier.Query(ctx, v.selectFrom(Runs, "trace, body", inSessions), []any{&trace, &body}, func() error {
		run, err := v.decodeRun(trace, 0, 0, body)
		id := run.Correlation.SessionID
		if gathered[id] == nil {
			gathered[id] = new(tally.Session)
		}
		_, matches := slices.BinarySearch(matching, trace)
		gathered[id].Add(&run, matches)
		return err
	})
	if err == nil && len(gathered) != len(ids) {
		return nil, errTorn
	}
	var rows []core.Session
	for _, session := range gathered {
		rows = append(rows, session.Row())
	}
	slices.SortFunc(rows, func(a, b core.Session) int {
		return page.Compare(a.Position(page.Sort), b.Position(page.Sort))
	})
	return rows, err
}

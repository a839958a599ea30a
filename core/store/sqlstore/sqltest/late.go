package sqltest

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// delayed is a database whose entries reach the inbox only after a pause.
type delayed struct {
	sqlstore.Database
	pause func()
}

func (d delayed) Append(ctx context.Context, entries []sqlstore.Entry, ingestKey string) error {
	d.pause()
	return d.Database.Append(ctx, entries, ingestKey)
}

// keepARepeatedVersion sends one version, another, and the first again, and has the other show last.
func (s *servers) keepARepeatedVersion(t *testing.T) {
	ctx, owner := t.Context(), core.Correlation{Project: Project}
	version := func(text string) *core.Batch {
		span := Span(1, 0, text)
		return &core.Batch{
			Spans:  []core.Span{span},
			Logs:   []core.LogRecord{{LogID: "a", Message: text, Correlation: owner}},
			Scores: []core.Score{{TraceID: span.TraceID, ScoreID: "a", ScorerID: text, Correlation: owner}},
		}
	}
	// What it returns has every arrival, which a repeat must not move.
	read := func(store core.Store) []any {
		s.awaitWrites()
		page, target := core.Page{Limit: 9}, core.Target{Project: Project}
		run, spans, err := store.Run(ctx, Project, Span(1, 0, "").TraceID, core.Whole)
		require.NoError(t, err)
		logs, err := store.Logs(ctx, core.LogFilter{Target: target, Query: Query(t, "walnut")}, page)
		require.NoError(t, err)
		scores, err := store.Scores(ctx, core.ScoreFilter{Target: target}, page)
		require.NoError(t, err)
		return []any{spans[0].Output.JSON(), spans[0].ReceivedAt, run, logs, scores, Find(t, store, "walnut")}
	}
	require.NoError(t, s.stores[0].Write(ctx, version("walnut")))
	want := read(s.stores[0])

	db, err := s.Connect(ctx)
	require.NoError(t, err)
	slow, err := sqlstore.Open(ctx, delayed{db, func() {
		require.NoError(t, s.stores[1].Write(ctx, version("walnut")))
		require.Equal(t, want, read(s.stores[1]))
	}}, sqlstore.Options{})
	require.NoError(t, err)
	defer func() { assert.NoError(t, slow.Close()) }()
	require.NoError(t, slow.Write(ctx, version("pecan")))
	require.Equal(t, want, read(s.stores[0]))
}

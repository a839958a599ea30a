//go:build unix

package postgres

import (
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore/sqltest"
)

// The planner's statistics keep sample values, which neither DELETE nor VACUUM takes away.
func TestErasedTextIsNotInTheStatistics(t *testing.T) {
	t.Parallel()
	const secret = "ada-lovelace"
	ctx := t.Context()
	store, db := openBoth(t)

	var batch core.Batch
	for run := 1; run <= 3; run++ {
		span := sqltest.Span(run, 0, secret)
		span.Name, span.Correlation.UserID, span.Correlation.Environment = secret, secret, secret
		batch.Spans = append(batch.Spans, span)
		batch.Scores = append(batch.Scores,
			core.Score{ScoreID: secret, ScorerID: secret, TraceID: span.TraceID, Correlation: span.Correlation})
		batch.Metrics = append(batch.Metrics, core.MetricPoint{
			MetricID: secret, Name: secret, Labels: map[string]string{secret: secret}, TraceID: span.TraceID,
			Correlation: span.Correlation,
		})
	}
	require.NoError(t, store.Write(ctx, &batch))
	require.Len(t, sqltest.Find(t, store, ""), 3)
	_, err := db.pool.Exec(ctx, "ANALYZE")
	require.NoError(t, err)
	deleted, err := store.DeleteSubject(ctx, sqltest.Project, []string{secret})
	require.NoError(t, err)
	require.Equal(t, 3, deleted.Traces)
	require.NoError(t, store.Purge(ctx))

	var holders []string
	require.NoError(t, db.pool.QueryRow(ctx, `SELECT array_agg(tablename || '.' || attname) FROM pg_stats
		WHERE schemaname = current_schema() AND strpos(pg_stats::text, $1) > 0`,
		hex.EncodeToString([]byte(secret))).Scan(&holders))
	require.Empty(t, holders)
}

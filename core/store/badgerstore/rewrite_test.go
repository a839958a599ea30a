package badgerstore_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

// maskIDs stands for a new rule, which gives a pseudonym to every id that has erasedWord.
func maskIDs(_ context.Context, batch *core.Batch) error {
	mask := func(id *string) { *id = strings.ReplaceAll(*id, erasedWord, "pseudonym") }
	for i := range batch.Logs {
		for j := range batch.Logs[i].OtherUserIDs {
			mask(&batch.Logs[i].OtherUserIDs[j])
		}
	}
	for i := range batch.Feedback {
		mask(&batch.Feedback[i].FeedbackID)
	}
	return nil
}

func TestRewriteKeepsAndMasksTheUserOfAVersionThatIsGone(t *testing.T) {
	end := call(1, 0, "hello")
	start := end
	start.EndTime, start.Correlation.UserID = 0, erasedWord
	for name, order := range map[string][]core.Span{"replaced": {start, end}, "lost": {end, start}} {
		dir := t.TempDir()
		store := open(t, dir)
		write(t, store, order[0])
		write(t, store, order[1])
		_, err := store.Rewrite(t.Context(), maskIDs)
		require.NoError(t, err)
		require.NoError(t, store.Purge(t.Context()))
		require.False(t, holdsErasedWord(t, dir), name)
		deleted, err := store.DeleteSubject(t.Context(), project, []string{"pseudonym"})
		require.NoError(t, err)
		require.Equal(t, 1, deleted.Traces, name)
	}
}

func TestRewriteLeavesOneOfTwoUntracedRecordsThatComeToShareAnID(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	for _, id := range []string{erasedWord, "pseudonym"} {
		feedback := core.Feedback{FeedbackID: id, Comment: "sent as " + id, Timestamp: 1e18, Correlation: owner}
		require.NoError(t, store.Write(t.Context(), &core.Batch{Feedback: []core.Feedback{feedback}}))
		store = reopen(t, store, dir)
	}
	_, err := store.Rewrite(t.Context(), maskIDs)
	require.NoError(t, err)
	filter := core.FeedbackFilter{Target: core.Target{Project: project}}
	left, err := store.Feedback(t.Context(), filter, core.Page{Sort: core.SortTime, Limit: 9})
	require.NoError(t, err)
	require.Len(t, left, 1)
	require.Equal(t, "sent as pseudonym", left[0].Comment)
	require.NoError(t, store.Check(t.Context()))
}

func TestAWithdrawnScoreLeavesNoneOfItsNames(t *testing.T) {
	scored := func(id, scorer string, c core.Correlation) core.Score {
		c.Project = project
		return core.Score{TraceID: traceID(1), ScoreID: id, ScorerID: scorer, Correlation: c}
	}
	for name, versions := range map[string][]core.Score{
		"scorer":           {scored("1", erasedWord, owner)},
		"environment":      {scored("1", "tone", core.Correlation{Environment: erasedWord})},
		"experiment":       {scored("1", "tone", core.Correlation{ExperimentID: erasedWord})},
		"replaced version": {scored("1", erasedWord, owner), scored("1", "tone", owner)},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			store := open(t, dir)
			write(t, store, call(1, 0, "hello"))
			for _, score := range append(versions, scored("2", "tone", owner), scored("3", "tone", owner)) {
				require.NoError(t, store.Write(t.Context(), &core.Batch{Scores: []core.Score{score}}))
				store = reopen(t, store, dir)
			}
			require.True(t, holdsErasedWord(t, dir))
			for _, id := range []string{"2", "1"} {
				found, err := store.DeleteRecord(t.Context(), new(scored(id, "", owner)).Ref())
				require.NoError(t, err)
				require.True(t, found)
			}
			require.NoError(t, store.Purge(t.Context()))
			require.False(t, holdsErasedWord(t, dir))
		})
	}
}

func TestAWithdrawnRecordLeavesNeitherItsWordsNorItsUser(t *testing.T) {
	ofUser := core.Correlation{Project: project, UserID: erasedWord}
	tag := core.SentPayload(`"` + erasedWord + `"`)
	for name, record := range map[string]core.Record{
		"tag":    &core.Feedback{TraceID: traceID(1), FeedbackID: "1", Kind: core.FeedbackTag, Value: tag, Correlation: owner},
		"author": &core.Feedback{TraceID: traceID(1), FeedbackID: "1", AuthorID: erasedWord, Correlation: owner},
		"reason": &core.Score{TraceID: traceID(1), ScoreID: "1", ScorerID: "tone", Reason: erasedWord, Correlation: owner},
		"user":   &core.Score{TraceID: traceID(1), ScoreID: "1", ScorerID: "tone", Correlation: ofUser},
	} {
		dir := t.TempDir()
		store := open(t, dir)
		batch := &core.Batch{Spans: []core.Span{call(1, 0, "hello")}}
		record.AddTo(batch)
		require.NoError(t, store.Write(t.Context(), batch))
		store = reopen(t, store, dir)
		require.True(t, holdsErasedWord(t, dir), name)
		_, err := store.DeleteRecord(t.Context(), record.Ref())
		require.NoError(t, err)
		require.NoError(t, store.Purge(t.Context()))
		require.False(t, holdsErasedWord(t, dir), name)
		requireSaid(t, store, batch.Spans[0])
	}
}

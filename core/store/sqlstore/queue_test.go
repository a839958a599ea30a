package sqlstore

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

func TestBatchesOfBusyTracesShareTheNextWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var written []string
		finish := make(chan struct{})
		q := newQueue(4, func(_ context.Context, group []*request) error {
			var names string
			for _, r := range group {
				names += r.batch.IngestKey
			}
			written = append(written, names)
			<-finish
			return nil
		})
		send := func(ctx context.Context, name string, traces ...string) <-chan error {
			r, answer := &request{batch: &core.Batch{IngestKey: name}}, make(chan error, 1)
			for _, id := range traces {
				r.traces = append(r.traces, Trace{"shop", id})
			}
			go func() { answer <- q.submit(ctx, r) }()
			synctest.Wait()
			return answer
		}
		ctx := t.Context()
		impatient, giveUp := context.WithCancel(ctx)
		answers := []<-chan error{send(impatient, "a", "1"), send(ctx, "b", "1", "2"), send(ctx, "c", "2"), send(ctx, "d", "3")}
		withdrawn := send(impatient, "e", "1", "4")
		answers = append(answers, send(ctx, "f", "4"))
		require.Equal(t, []string{"a", "d"}, written, "only a batch that shares no trace goes ahead")

		giveUp()
		require.ErrorIs(t, <-withdrawn, context.Canceled)
		synctest.Wait()
		require.Equal(t, []string{"a", "d", "f"}, written)

		close(finish)
		for _, answer := range answers {
			require.NoError(t, <-answer)
		}
		require.Equal(t, []string{"a", "d", "f", "bc"}, written)
	})
}

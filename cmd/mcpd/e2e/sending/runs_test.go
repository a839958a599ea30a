package sending

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/core"
)

func TestRunWithMissingSpansHasOneIncompleteRow(t *testing.T) {
	s := start(t)
	s.send(span{trace: 1, id: 2, parent: 1, name: "orphan", attrs: attrs{"session.id": 4711}})
	run, _ := s.run(1)
	require.Equal(t, []any{"orphan", false}, []any{run.Name, run.IsComplete})
	require.Equal(t, []string{traceID(1).String()}, s.list("session_id=4711"))

	a, b := span{trace: 2, id: 1, parent: 9, name: "A"}, span{trace: 2, id: 2, parent: 1, name: "B", start: 1}
	s.send(span{trace: 2, id: 3, parent: 2, name: "C", start: 2}, a)
	run, _ = s.run(2)
	require.Equal(t, []any{"A", 2, false}, []any{run.Name, run.SpanCount, run.IsComplete})
	s.send(b)
	_, spans := s.run(2)
	require.Equal(t, []core.SpanID{spans[0].SpanID, spans[1].SpanID}, []core.SpanID{spans[1].ParentSpanID, spans[2].ParentSpanID})
	require.Len(t, s.list(""), 2)
}

func TestRetriesCountOnceAndALaterEndWins(t *testing.T) {
	s := start(t)
	answer := span{trace: 1, id: 2, parent: 1, attrs: call("chat", 1000, 100, attrs{"output.value": "stale"})}
	batch := []span{{trace: 1}, answer, {trace: 1, id: 3, parent: 1}}
	s.send(batch...)
	var retries sync.WaitGroup
	for range 2 {
		retries.Go(func() { s.send(batch...) })
	}
	retries.Wait()
	type poll struct {
		Cursor string
		Traces []core.Run
	}
	cursor := apitest.As[poll](s.Get("/v1/api/deltas")).Cursor

	answer.end, answer.attrs = time.Minute, call("chat", 1000, 100, attrs{"output.value": "fresh"})
	s.send(answer)
	s.send(batch...)
	run, spans := s.run(1)
	require.Len(t, spans, 3)
	requireBill(t, run, 1000, 100, 0.0045)
	s.finds("stale")
	s.finds("fresh", 1)
	require.Len(t, apitest.As[poll](s.Get("/v1/api/deltas?cursor="+cursor)).Traces, 1)
}

func TestStepsComeInOneOrderHoweverTheyArrive(t *testing.T) {
	s, random := start(t), rand.New(rand.NewPCG(1, 2))
	for trace := uint64(1); trace <= 5; trace++ {
		var steps []span
		want := []string{"root"}
		for step := range uint64(3) {
			for i, name := range []string{"step", "model", "tool"} {
				next := span{trace: trace, id: 100 - 10*step - uint64(i), parent: 100 - 10*step, name: name}
				if next.start = time.Duration(step+1)*time.Second + time.Duration(i)*200*time.Microsecond; i == 0 {
					next.parent = 1
				}
				steps, want = append(steps, next), append(want, name)
			}
		}
		random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
		for request := range slices.Chunk(append(steps, span{trace: trace, name: "root", end: time.Minute}), 4) {
			s.send(request...)
		}
		run, spans := s.run(trace)
		var names []string
		for _, got := range spans {
			names = append(names, got.Name)
		}
		require.Equal(t, want, names)
		require.Equal(t, []any{"root", core.TimeOf(epoch), int64(time.Minute), true}, []any{run.Name, run.StartTime, *run.DurationNS, run.IsComplete})
	}
}

func TestOwnAttributesOverruleTheOthers(t *testing.T) {
	s := start(t)
	s.send(span{trace: 1, parent: 7, attrs: attrs{
		"mcpd.span.kind": "memory_operation", "openinference.span.kind": "LLM", "mcpd.tags": []any{"a", " b "}, "mcpd.release": "r7",
		"mcpd.environment": "staging", "mcpd.thread_id": "t", "mcpd.run_id": "r", "mcpd.experiment_id": "e", "mcpd.entity.name": "notes",
		"gen_ai.system": "OpenAI", "gen_ai.request.temperature": 0.5, "mcpd.metadata": `{"k":1}`,
	}, edit: func(s ptrace.Span) { s.SetFlags(0x300) }}, span{
		trace: 2, attrs: attrs{"thread.id": 140, "http.request.method": "GET", "mcpd.span.kind": "nonsense"},
		edit: withEvent("exception", attrs{"exception.message": "handled"}),
	})

	got := s.only(1)
	require.Equal(t, core.Correlation{Project: "default", Environment: "staging", ThreadID: "t", RunID: "r", ExperimentID: "e", Release: "r7"}, got.Correlation)
	require.Equal(t, []any{core.SpanKind("memory_operation"), []string{"a", "b"}, "notes", "openai", `{"temperature":0.5}`, `{"k":1}`, got.ParentSpanID},
		[]any{got.Kind, got.Tags, got.EntityName, got.Provider, got.ModelParameters.JSON(), got.Metadata.JSON(), got.ExternalParentSpanID})
	got = s.only(2)
	require.Equal(t, []any{core.KindHTTPRequest, core.StatusOK, "", 1}, []any{got.Kind, got.Status, got.Correlation.ThreadID, len(got.Events)})
}

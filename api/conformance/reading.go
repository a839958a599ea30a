package conformance

import (
	"fmt"
	"net/http"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/match"
	"github.com/mcpd/mcpd/core/query/steps"
)

func (h *harness) highlightsOf(run int) steps.Highlights {
	return get[types.TraceDetail](h, runPath(run)+"/outline").Highlights
}

func failsWith(message string) change {
	return func(s *core.Span) { s.Status, s.Error = core.StatusError, &core.SpanError{Message: message} }
}

var readingClaims = []claim{
	{"a descendant beats the ancestors that repeat it, whatever their clocks say", func(h *harness) {
		answer, failure := says("Sorry about the delay with your lamp."), failsWith("the carrier answered 502")
		h.write(
			step(1, 1, 0, during(0, 5), answer, failure), step(1, 2, 1, during(1, 5.001)),
			step(1, 3, 2, calls("m", 1, 1), during(2, 5.003), answer), step(1, 4, 3, kind(core.KindModelChunk),
				during(3, 4), answer),
			step(1, 5, 2, during(1, 5.002), failure),
		)
		require.Equal(h, stepID(3), h.matchOf("sorry about the delay").SpanID)
		require.Equal(h, stepID(3), h.highlightsOf(1).Answer)
		_, m := h.closest("sory about my lamp's delay")
		require.Equal(h, stepID(3), m.SpanID)
		m = h.matchOf("carrier 502")
		require.Equal(h, []any{stepID(5), match.Error, []string{"carrier", "502"}}, []any{m.SpanID, m.Field, marked(m)})
	}},
	{"of steps that start together, the first to end comes first", func(h *harness) {
		h.write(step(1, 1, 0, during(0, 9)), step(1, 2, 1, during(1, 5)), step(1, 3, 1, during(1, 2), running),
			step(1, 4, 1, during(1, 1.0005)))
		require.Equal(h, []int{1, 4, 2, 3}, spanNumbers(get[types.TraceDetail](h, runPath(1)).Spans))
	}},
	{"the slowest step spent the most time in itself, and a large call without a price is named", func(h *harness) {
		records := []any{
			step(1, 1, 0, during(0, 73)), step(1, 2, 1, during(0, 60)), step(1, 3, 1, during(60, 72),
				calls("m", 10, 1), costs(0.5)),
			step(1, 4, 1, during(72, 73), calls("unlisted", 90_000, 1)),
		}
		for n := 10; n < 20; n++ {
			records = append(records, step(1, n, 2, during(5, 15)))
		}
		h.write(records...)
		require.Equal(h, steps.Highlights{Slowest: stepID(2), Costliest: stepID(3), Unpriced: stepID(4)},
			h.highlightsOf(1))
	}},
	{"a long run has the same preview and answer as a short one", func(h *harness) {
		records := []any{step(1, 1, 0, during(0, 99)), step(1, 90, 1, calls("m", 1, 1))}
		for n := 2; n < 40; n++ {
			question := told(chat("user", fmt.Sprint("question ", n)))
			records = append(records, step(1, n, 1, calls("m", 1, 1), question, says(fmt.Sprint("answer ", n))))
		}
		h.write(records...)
		row := get[types.TraceList](h, "traces?preview=true").Traces[0]
		require.Equal(h, []string{"question 2", "answer 39"}, []string{row.InputPreview, row.OutputPreview})
		require.Equal(h, stepID(39), h.highlightsOf(1).Answer)
	}},
	{"an opened step says what to mark in each of its texts", func(h *harness) {
		const said = "😀 The lamp is at the Leeds depot, in the yard."
		h.write(run(1, told(`{"arguments":"{\"city\":\"LEEDS\"}"}`), says(said)))
		marksFor := func(words string) []match.Marks {
			return get[types.SpanDetail](h, runPath(1)+"/spans/"+stepID(1).String()+"?"+words).Marks
		}
		quote := match.Marks{Text: said, Ranges: []match.Range{{Start: 11, End: 32}}, Weight: 5}
		require.Equal(h, []match.Marks{quote}, marksFor("search=is at the leeds depot"))
		require.Equal(h, []match.Marks{quote}, marksFor("search=is at the leedz depots"))
		city := match.Marks{Text: "LEEDS", Ranges: []match.Range{{End: 5}}, Weight: 1}
		require.Subset(h, marksFor("q=is at the leeds depot"), []match.Marks{city, quote})
	}},
}

var removalClaims = []claim{
	{"a poll reports a deleted run once, to every signal", func(h *harness) {
		h.write(run(1), run(2), logLine("a", 1, 1, "info", "hello"))
		polls := []string{"deltas?status=ok", "deltas?signal=logs", "deltas?signal=spans&trace_id=" + runID(1).String()}
		cursors := each(polls, func(poll string) string { return "&cursor=" + get[types.Deltas](h, poll).Cursor })
		h.server.Do(http.MethodDelete, "/v1/api/"+runPath(1), nil).OK()
		for i, poll := range polls {
			reply := get[types.Deltas](h, poll+cursors[i]+"&wait=10s")
			require.Equal(h, []core.TraceID{runID(1)}, reply.Deleted, poll)
			require.Empty(h, get[types.Deltas](h, poll+"&cursor="+reply.Cursor).Deleted)
		}
		h.write(run(1))
		again := get[types.Deltas](h, polls[0]+cursors[0])
		require.Equal(h, []int{1}, runNumbers(again.Traces))
		require.Empty(h, again.Deleted, "a run that is back is not dropped")
	}},
	{"a poll names a removed step by its run too", func(h *harness) {
		h.write(step(1, 7, 0), step(2, 7, 0, failed))
		reply := get[types.Deltas](h, "deltas?signal=spans&status=ok")
		require.Equal(h, []types.StepID{{TraceID: runID(2), SpanID: stepID(7)}}, reply.RemovedSpans)
		require.Equal(h, []string{stepID(7).String()}, reply.Removed)
	}},
	{"a score or a note is changed by sending it again, and can be removed", func(h *harness) {
		h.write(run(1))
		ofRun := fmt.Sprintf(`"trace_id":%q`, runID(1))
		for _, value := range []string{"0.2", "0.9", "0.9"} {
			h.server.Post("/v1/api/scores", `{"score_id":"mine","scorer_id":"quality","value":`+value+`,`+ofRun+`}`).
				OK()
			h.server.Post("/v1/api/feedback",
				`{"feedback_id":"a/b","kind":"comment","value":"about `+value+`",`+ofRun+`}`).OK()
		}
		row := get[types.TraceDetail](h, runPath(1)).Trace
		require.Equal(h, []any{map[string]float64{"quality": 0.9}, map[string]int{"comment": 1}},
			[]any{row.ScoreSummary, row.FeedbackSummary})
		h.lists("has_feedback=true", 1)
		for _, path := range []string{"/v1/api/scores/mine", "/v1/api/feedback/a%2Fb"} {
			h.server.Do(http.MethodDelete, path, nil).Refused(http.StatusNotFound, types.CodeNotFound)
			h.server.Do(http.MethodDelete, path+"?trace_id="+runID(1).String(), nil).OK()
			h.server.Do(http.MethodDelete, path+"?trace_id="+runID(1).String(), nil).
				Refused(http.StatusNotFound, types.CodeNotFound)
		}
		h.lists("has_score=quality")
		h.lists("has_feedback=false", 1)
		actions := each(get[types.AuditList](h, "audit").Entries,
			func(entry core.AuditEntry) string { return entry.Action })
		require.Subset(h, actions, []string{"delete_score", "delete_feedback"})
	}},
}

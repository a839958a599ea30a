package sending

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

func turn(trace, span uint64, role, text string, at time.Duration) event {
	return event{trace: trace, span: span, name: "gen_ai." + role + ".message", at: at, body: attrs{"content": text}}
}

func choice(trace, span uint64, text string) event {
	return event{trace: trace, span: span, name: "gen_ai.choice", at: time.Second, body: attrs{"message": attrs{"content": text}}}
}

func TestLogsJoinTheirSpanInAnyOrderAndAtOnce(t *testing.T) {
	s, random := start(t), rand.New(rand.NewPCG(3, 4))
	for trace := uint64(1); trace <= 40; trace++ {
		sendLogs := func(events ...event) func() { return func() { s.export("/v1/logs", logsOf(events...)) } }
		requests := []func(){
			func() {
				s.send(span{trace: trace, attrs: call("chat", 1000, 100, attrs{"gen_ai.system_instructions": "Be brief."})})
			},
			sendLogs(turn(trace, 1, "user", "yes", 1), turn(trace, 1, "assistant", "Sure, ana@example.org?", 1), turn(trace, 1, "user", "yes", 1)),
			sendLogs(turn(trace, 1, "user", "Go on.", 2), event{trace: trace, span: 1, body: "an ordinary log"}),
			sendLogs(choice(trace, 1, "Done.")),
		}
		requests = append(requests, requests[random.IntN(4)], requests[random.IntN(4)])
		random.Shuffle(len(requests), func(i, j int) { requests[i], requests[j] = requests[j], requests[i] })
		var inFlight sync.WaitGroup
		for _, request := range requests {
			if inFlight.Go(request); trace%2 == 0 {
				inFlight.Wait()
			}
		}
		inFlight.Wait()

		run, spans := s.run(trace)
		requireBill(t, run, 1000, 100, 0.0045)
		require.Equal(t, `[{"role":"system","parts":[{"type":"text","content":"Be brief."}]},{"role":"user","content":"yes"},`+
			`{"role":"assistant","content":"Sure, [redacted email]?"},{"role":"user","content":"yes"},{"role":"user","content":"Go on."}]`, spans[0].Input.JSON())
		require.Equal(t, `[{"role":"assistant","content":"Done."}]`, spans[0].Output.JSON())
	}
	require.Len(t, s.find("brief sure done"), 40)
}

func TestHistoryCutBetweenTwoRequestsKeepsItsOrder(t *testing.T) {
	s := start(t)
	s.export("/v1/logs", logsOf(turn(1, 1, "user", "three", 0), turn(1, 1, "user", "four", 0)))
	s.export("/v1/logs", logsOf(event{body: "a"}, event{body: "b"}, event{body: "c"}, turn(1, 1, "user", "one", 0), turn(1, 1, "user", "two", 0)))
	s.send(span{trace: 1, attrs: call("chat", 1, 1)})
	require.Regexp(t, "one.*two.*three.*four", s.only(1).Input.JSON())
}

func TestSpansOwnContentIsNotReplaced(t *testing.T) {
	s := start(t)
	s.send(span{trace: 1, attrs: call("chat", 1, 1, attrs{"gen_ai.input.messages": `[{"role":"user","parts":[]}]`})})
	s.export("/v1/logs", logsOf(turn(1, 1, "user", "logged", 0), choice(1, 1, "answer")))
	require.Equal(t, `[{"role":"user","parts":[]}]`, s.only(1).Input.JSON())
	s.finds("answer", 1)
}

func TestLogsAreStoredOnceUnderIDsThatRevealNothing(t *testing.T) {
	body := logsOf(event{body: "twice"}, event{body: "twice"}, event{body: attrs{"order": "A-1042"}, attrs: attrs{"user.id": "u1"}})
	s, other := start(t), start(t)
	s.export("/v1/logs", body)
	s.export("/v1/logs", body)
	other.export("/v1/logs", body)
	require.Len(t, s.logs("q=twice"), 2)
	got := s.logs("q=A-1042")
	require.Equal(t, []any{core.LogLevel("info"), "u1"}, []any{got[0].Level, got[0].Correlation.UserID})
	require.NotEqual(t, got[0].LogID, other.logs("q=A-1042")[0].LogID)
}

// BenchmarkJoin sends model calls whose three messages come as logs, 128 calls to a request.
func BenchmarkJoin(b *testing.B) {
	for _, size := range []struct{ calls, perRun uint64 }{{1024, 4}, {10240, 4}, {1024, 1024}, {10240, 10240}} {
		b.Run(fmt.Sprintf("calls=%d/per_run=%d", size.calls, size.perRun), func(b *testing.B) {
			for b.Loop() {
				s := start(b)
				for first := uint64(0); first < size.calls; first += 128 {
					var spans []span
					var events []event
					for n := first; n < first+128; n++ {
						trace, id, at := n/size.perRun+1, n+1, time.Duration(n)*time.Minute
						spans = append(spans, span{trace: trace, id: id, start: at, attrs: call("chat", 1, 1)})
						answer := choice(trace, id, fmt.Sprint("reply ", n))
						answer.at += at
						events = append(events, turn(trace, id, "system", "Be brief.", at), turn(trace, id, "user", fmt.Sprint("ask ", n), at), answer)
					}
					s.export("/v1/logs", logsOf(events...))
					s.send(spans...)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(uint64(b.N)*size.calls), "µs/call")
		})
	}
}

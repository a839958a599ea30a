package bench

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/types"
	client "github.com/mcpd/mcpd/clients/go"
)

// complaint is a hundred words, among which are twelve that a step said: less three, and with a typo.
func (w *writer) complaint(s step) string {
	_, content, _ := strings.Cut(s.output, `"content":"`)
	remembered := strings.Fields(content)[:12]
	for range 3 {
		forgotten := w.random.IntN(len(remembered))
		remembered = slices.Delete(remembered, forgotten, forgotten+1)
	}
	remembered[w.random.IntN(len(remembered))] += "e"
	letter := strings.Fields(w.text(1000))
	return strings.Join(slices.Concat(letter[:45], remembered, letter[45:91]), " ")
}

func BenchmarkComplaints(b *testing.B) {
	const asked = 200
	for name, traffic := range map[string]shape{
		"agent": {runs: 40_000, calls: 4, promptBytes: 4000, turnBytes: 250, historyTurns: 100},
		"chat":  {runs: 300_000, calls: 1, promptBytes: 0, turnBytes: 1000, historyTurns: 1},
	} {
		b.Run(name, func(b *testing.B) {
			w := newWriter()
			steps := w.steps(traffic)
			reader, err := client.New(client.Config{Endpoint: filled(b, steps, batch).URL})
			require.NoError(b, err)
			calls := slices.DeleteFunc(steps, func(s step) bool { return s.output == "" })
			times, missed := make([]time.Duration, asked), 0
			for i := range times {
				said := calls[w.random.IntN(len(calls))]
				query := url.Values{"like": {w.complaint(said)}, "limit": {"3"}}
				began := time.Now()
				list, err := client.Get[types.TraceList](b.Context(), reader, "/v1/api/traces", query)
				times[i] = time.Since(began)
				require.NoError(b, err)
				saidIt := func(run types.Trace) bool { return run.TraceID.String() == said.traceID() }
				if !slices.ContainsFunc(list.Traces, saidIt) {
					missed++
				}
			}
			slices.Sort(times)
			report(b, "median", times[asked/2])
			report(b, "p95", times[asked*95/100])
			b.ReportMetric(100*float64(missed)/asked, "missed-%")
		})
	}
}

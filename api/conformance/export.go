package conformance

import (
	"bytes"
	"encoding/csv"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

// sheet returns a CSV export's columns, by heading.
func (h *harness) sheet(query string) map[string][]string {
	h.Helper()
	rows, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(h.get("export?format=csv&"+query).OK().Body,
		[]byte("\uFEFF")))).ReadAll()
	require.NoError(h, err)
	columns := map[string][]string{}
	for i, heading := range rows[0] {
		columns[heading] = each(rows[1:], func(row []string) string { return row[i] })
	}
	return columns
}

var arrival = regexp.MustCompile(`"received_at":"[^"]*"`)

var exportClaims = []claim{
	{"ingest takes an export back, and the runs are the same", func(h *harness) {
		h.write(run(1, told(`{"n":18446744073709551617,"to":"ana@example.org"}`), tagged("vip"),
			within(core.Correlation{UserID: "ana@example.org"})),
			step(1, 2, 1, calls("gpt-4o", 10, 2), costs(0.5), says("42"), told(`"{\"quoted\":true}"`)), run(3,
				failed), run(4, running),
			logLine("l", 1, 1, "warn", "slow"), score("s", 1, "tone", 0.5), thumbs("f", 1, 1))
		opened := func() []string {
			return each([]int{1, 3, 4}, func(n int) string {
				return arrival.ReplaceAllString(string(h.get(runPath(n)+"?include=logs,scores,feedback").OK().Body), "")
			})
		}
		before, exported := opened(), h.get("export").OK().Body
		require.Equal(h, 3, bytes.Count(exported, []byte("\n")))
		for _, n := range []int{1, 3, 4} {
			_, err := h.place.store.DeleteRun(h.Context(), h.project, runID(n))
			require.NoError(h, err)
		}
		require.NoError(h, h.place.store.Purge(h.Context()))
		h.lists("")
		h.server.Do(http.MethodPost, "/v1/ingest", exported, "Content-Type", "application/x-ndjson").OK()
		require.Equal(h, before, opened())
	}},
	{"an export is the whole filtered list, in its order", func(h *harness) {
		h.write(append(manyRuns(450), run(999, failed), logLine("l", 1, 1, "warn", "slow"), score("s", 1, "tone", -0.5),
			thumbs("f", 1, 1))...)
		ids := h.sheet("status=ok&order=asc")["trace_id"]
		require.Len(h, ids, 450)
		require.True(h, slices.IsSorted(ids))
		require.Equal(h, []string{"error", "ok"}, h.sheet("signal=spans&sort=duration&limit=2")["status"])
		require.Equal(h, []string{"slow"}, h.sheet("signal=logs&q=slow")["message"])
		require.Equal(h, []string{"-0.5"}, h.sheet("signal=scores")["value"])
		require.Equal(h, []string{"down"}, h.sheet("signal=feedback&kind=thumbs")["value"])
		require.Empty(h, h.get("export?q=zebra").OK().Body)
		h.get("export?signal=spans&sort=score").BadParameter("sort")
		h.get("export?signal=feedback&kind=tool_call").BadParameter("kind")
	}},
	{"no text in a CSV export runs as a formula or leaves its cell", func(h *harness) {
		h.write(run(1, named("=1+1"), says("a,\"b\"\nc")),
			run(2, named(" @SUM(A1)"), says(strings.Repeat("long ", 9000))), run(3, named("-2"), says("x;+1")))
		sheet := h.sheet("signal=spans&order=asc")
		require.Equal(h, []string{"'=1+1", "' @SUM(A1)", "'-2"}, sheet["name"])
		require.Equal(h, "a,\"b\"\nc", sheet["output"][0])
		require.Less(h, len(sheet["output"][1]), 32767)
		require.Contains(h, string(h.get("export?signal=spans&format=csv").Body), `"x;+1"`)
	}},
}

package conformance

import (
	"encoding/hex"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

// walk pages through the run list, and calls between before each page but the first.
func (h *harness) walk(query string, between func()) (numbers []int) {
	for cursor := ""; ; between() {
		list := get[types.TraceList](h, "traces?"+query+"&cursor="+cursor)
		numbers, cursor = append(numbers, runNumbers(list.Traces)...), list.Page.NextCursor
		require.Equal(h, list.Page.HasMore, cursor != "")
		require.Nil(h, list.Page.Total)
		if cursor == "" {
			return numbers
		}
	}
}

func manyRuns(count int) (runs []any) {
	for n := 1; n <= count; n++ {
		runs = append(runs, run(n))
	}
	return runs
}

var pagingClaims = []claim{
	{"every sort has both orders, and rows without the value come last", func(h *harness) {
		h.write(
			run(1, during(0, 30), calls("m", 5, 5), costs(0.2)), step(1, 11, 1), step(1, 12, 1),
			run(2, during(1, 2), calls("m", 50, 5), costs(0.3)),
			run(3, running), step(3, 13, 3, running),
			score("a", 1, "tone", 0.9), score("b", 1, "truth", 0.1), score("c", 2, "tone", 0.5),
		)
		for sort, want := range map[string][2][]int{
			"start_time": {{3, 2, 1}, {1, 2, 3}}, "duration": {{1, 2, 3}, {2, 1, 3}}, "cost": {{2, 1, 3}, {1, 2, 3}},
			"span_count": {{1, 3, 2}, {2, 3, 1}}, "score": {{2, 1, 3}, {1, 2, 3}}, "tokens": {{2, 1, 3}, {1, 2, 3}},
		} {
			require.Equal(h, want[0], h.walk("limit=1&sort="+sort, func() {}), sort)
			require.Equal(h, want[1], h.walk("limit=1&order=asc&sort="+sort, func() {}), sort)
		}
	}},
	{"limit has a default and is clamped", func(h *harness) {
		h.write(manyRuns(510)...)
		for query, want := range map[string]int{"": 50, "limit=0": 1, "limit=7": 7, "limit=9000": 500} {
			require.Len(h, get[types.TraceList](h, "traces?"+query).Traces, want, query)
		}
	}},
	{"a full last page has no cursor", func(h *harness) {
		h.write(manyRuns(2)...)
		require.Equal(h, types.Page{}, get[types.TraceList](h, "traces?limit=2").Page)
	}},
	{"paging gives every row once, through ties and while runs arrive", func(h *harness) {
		const before = 23
		var tied []any
		for n := 1; n <= before; n++ {
			tied = append(tied, run(n, during(float64(n%3), 5), costs(float64(n%2))))
		}
		h.write(tied...)
		next := 100
		for _, sort := range []string{"start_time", "duration", "cost", "span_count", "score"} {
			for _, order := range []string{"asc", "desc"} {
				seen := h.walk(fmt.Sprintf("limit=9&sort=%s&order=%s", sort, order), func() {
					next++
					h.write(run(next, during(float64(next%4), 5)))
				})
				slices.Sort(seen)
				require.Len(h, slices.Compact(slices.Clone(seen)), len(seen), "a row came twice by %s", sort)
				require.Equal(h, before, seen[before-1], "a row was missed by %s", sort)
			}
		}
	}},
	{"a cursor is hex, and one that was edited or cut is malformed", func(h *harness) {
		h.write(manyRuns(3)...)
		cursor := get[types.TraceList](h, "traces?limit=1").Page.NextCursor
		edited, err := hex.DecodeString(cursor)
		require.NoError(h, err)
		edited[20] ^= 1
		for _, bad := range []string{
			hex.EncodeToString(edited), cursor[:len(cursor)-2], cursor[1:], "00",
			"MzEzNzQyfDBhZjM...",
		} {
			require.Equal(h, "malformed cursor",
				h.get("traces?cursor="+bad).Refused(http.StatusBadRequest, types.CodeInvalidQuery).Message)
		}
	}},
	{"a cursor is refused with other filters, sort or order, and taken with another limit", func(h *harness) {
		h.write(manyRuns(3)...)
		cursor := "cursor=" + get[types.TraceList](h, "traces?limit=1&status=ok").Page.NextCursor
		for _, other := range []string{
			"traces?", "traces?status=ok&sort=cost&", "traces?status=ok&order=asc&",
			"traces?status=ok&project=x&", "spans?status=ok&",
		} {
			require.NotEqual(h, "malformed cursor",
				h.get(other+cursor).Refused(http.StatusBadRequest, types.CodeInvalidQuery).Message)
		}
		h.lists("limit=5&sort=start_time&status=OK&include=match&project="+h.project+"&"+cursor, 2, 1)
	}},
	{"a relative window stays where the first page put it", func(h *harness) {
		h.write(run(1), run(2))
		seen := h.walk("limit=1&order=asc&to=-0s", func() {
			h.write(run(3, func(s *core.Span) { s.StartTime, s.EndTime = core.Now(), core.Now().Add(time.Second) }))
		})
		require.Equal(h, []int{1, 2}, seen)
	}},
}

var stepClaims = []claim{
	{"the step list searches steps across runs, with the run list's meanings", func(h *harness) {
		h.write(
			run(1), step(1, 2, 1, named("lookup"), kind(core.KindToolCall), during(2, 9), says("parcel")),
			run(3), step(3, 4, 3, calls("gpt-4o-mini", 1, 1), costs(0.1), failed, told("parcel")),
		)
		for query, want := range map[string][]int{
			"": {4, 3, 2, 1}, "q=parcel": {
				4,
				2,
			}, "kind=tool_call": {2}, "status=error": {4}, "name=lookup": {2}, "name=look": nil,
			"trace_id=" + runID(1).String(): {2, 1}, "from=" + at(2).String() + "&to=" +
				at(4).String(): {3, 2}, "min_duration_ms=7000": {2},
			"order=asc&limit=2": {
				1,
				2,
			}, "sort=duration&limit=1": {2}, "sort=cost&order=asc&limit=1": {4}, "min_cost=0.1": {4},
		} {
			h.listsSteps(query, want...)
		}
		h.listsSteps("cursor="+get[types.SpanList](h, "spans?limit=3").Page.NextCursor, 1)
	}},
	{"steps come with their payloads unless asked not to", func(h *harness) {
		h.write(run(1, says("parcel")))
		require.Contains(h, string(h.get("spans").OK().Body), "parcel")
		require.NotContains(h, string(h.get("spans?payloads=false").OK().Body), "parcel")
	}},
	{"the step list refuses what belongs to a run, and says where to ask", func(h *harness) {
		for _, field := range []string{"tags", "session_id", "user_id", "release", "has_score"} {
			require.Contains(h, h.get("spans?"+field+"=x").BadParameter(field), "GET /v1/api/traces")
		}
		for _, sort := range []string{"span_count", "score"} {
			require.Contains(h, h.get("spans?sort="+sort).BadParameter("sort"), "GET /v1/api/traces")
		}
	}},
	{"model asks of a run whether any step used it, and of a step whether it did", func(h *harness) {
		h.write(run(1), step(1, 2, 1, calls("gpt-4o-2024-08-06", 1, 1)), step(1, 3, 1, calls("o3", 1, 1)), run(4))
		h.lists("model=gpt-4o", 1)
		h.lists("model=o3", 1)
		h.listsSteps("model=gpt-4o-2024-08-06", 2)
	}},
}

package conformance

import (
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest"
)

// poller keeps the cursor of one poll.
type poller struct {
	h             *harness
	query, cursor string
}

func (p *poller) next() types.Deltas {
	p.h.Helper()
	deltas := get[types.Deltas](p.h, "deltas?"+p.query+"&cursor="+p.cursor)
	p.cursor = deltas.Cursor
	return deltas
}

var deltaClaims = []claim{
	{"a poll gives runs, steps or logs in the order of arrival", func(h *harness) {
		h.write(run(5), logLine("b", 5, 9, "info", "x"))
		h.write(run(2), logLine("a", 2, 1, "info", "x"))
		require.Equal(h, []int{5, 2}, runNumbers(get[types.Deltas](h, "deltas").Traces))
		require.Equal(h, []int{5, 2}, stepNumbers(get[types.Deltas](h, "deltas?signal=spans").Spans))
		require.Equal(h, []string{"b", "a"}, logIDs(get[types.Deltas](h, "deltas?signal=logs").Logs))
	}},
	{"a batch that a limit cuts is neither replayed nor skipped", func(h *harness) {
		h.write(manyRuns(5)...)
		p := poller{h: h, query: "limit=2"}
		first, second, third := p.next(), p.next(), p.next()
		require.Equal(h, []bool{true, true, false}, []bool{first.HasMore, second.HasMore, third.HasMore})
		require.ElementsMatch(h, []int{1, 2, 3, 4, 5},
			runNumbers(append(append(first.Traces, second.Traces...), third.Traces...)))
	}},
	{"an empty poll returns its cursor unchanged", func(h *harness) {
		p := poller{h: h}
		for n := 1; n <= 2; n++ {
			cursor := p.next().Cursor
			require.Equal(h, types.Deltas{Signal: "traces", Cursor: cursor, Traces: []types.Trace{}}, p.next())
			h.write(run(n))
			require.Equal(h, []int{n}, runNumbers(p.next().Traces))
		}
	}},
	{"a run comes again whenever its row changes", func(h *harness) {
		h.write(run(1))
		p := poller{h: h}
		p.next()
		for _, record := range []any{step(1, 2, 1), score("s", 1, "tone", 1), thumbs("f", 1, 0)} {
			h.write(record)
			require.Equal(h, []int{1}, runNumbers(p.next().Traces))
		}
	}},
	{"since is inclusive, and yields to a cursor", func(h *harness) {
		h.write(run(1))
		h.write(run(2))
		p := poller{h: h, query: "since=" + get[types.TraceDetail](h, runPath(2)).Trace.ReceivedAt.String()}
		require.Equal(h, []int{2}, runNumbers(p.next().Traces))
		require.Empty(h, p.next().Traces)
	}},
	{"a page's cursor and a poll's are refused in each other's place", func(h *harness) {
		h.write(manyRuns(2)...)
		page, poll := get[types.TraceList](h, "traces?limit=1").Page.NextCursor, get[types.Deltas](h, "deltas").Cursor
		for _, target := range []string{
			"deltas?cursor=" + page, "traces?cursor=" + poll,
			"deltas?signal=logs&cursor=" + poll, "deltas?cursor=" + poll[2:],
		} {
			h.get(target).Refused(http.StatusBadRequest, types.CodeInvalidQuery)
		}
	}},
	{"scores and feedback cannot be polled, and a signal takes only its own filters", func(h *harness) {
		require.Contains(h, h.get("deltas?signal=scores").BadParameter("signal"), "arrival")
		h.get("deltas?signal=feedback").BadParameter("signal")
		h.get("deltas?signal=spans&session_id=s").BadParameter("session_id")
		h.get("deltas?level=warn").BadParameter("level")
	}},
	{"a filtered poll advances past what it rejects, and lists what no longer matches", func(h *harness) {
		runs, steps := poller{h: h, query: "q=thinking&include=match"}, poller{h: h, query: "signal=spans&status=unset"}
		h.write(run(1, running, says("thinking")), run(2))
		first := runs.next()
		require.Equal(h, []int{1}, runNumbers(first.Traces))
		require.Equal(h, "thinking", first.Traces[0].Match.Snippet)
		require.Equal(h, []int{1}, stepNumbers(steps.next().Spans))

		h.write(run(1, says("done")))
		second := runs.next()
		require.Empty(h, second.Traces)
		require.Equal(h, []string{runID(1).String()}, second.Removed)
		require.Equal(h, []string{stepID(1).String()}, steps.next().Removed)
		require.Empty(h, runs.next().Removed)

		h.write(logLine("a", 1, 1, "error", "parcel lost"), logLine("b", 1, 1, "info", "parcel lost"),
			logLine("c", 1, 1, "error", "other"))
		require.Equal(h, []string{"a"}, logIDs(get[types.Deltas](h, "deltas?signal=logs&level=warn&q=parcel").Logs))
	}},
	{"wait holds a poll until something arrives, also from another server", func(h *harness) {
		p := poller{h: h, query: "wait=50s"}
		local := h.server
		h.serve()
		for i, pipeline := range []*ingest.Pipeline{h.server.Pipeline, local.Pipeline} {
			written := make(chan error, 1)
			// The delay only makes it likely that the poll is waiting. The claim holds either way.
			time.AfterFunc(50*time.Millisecond,
				func() { written <- pipeline.Ingest(h.Context(), new(h.batch(run(i+1)))) })
			require.Equal(h, []int{i + 1}, runNumbers(p.next().Traces))
			require.NoError(h, <-written)
		}
		p.query = "wait=1s"
		require.Empty(h, p.next().Traces)
	}},
	{"a poller beside eight writers and a restart sees every row's last version", pollerMissesNothing},
}

// views is what pollers have made of the deltas that they were sent.
type views struct {
	runs, failures, steps, logs poller
	rows, failed                map[string]types.Trace
	ends                        map[core.SpanID]core.Time
	logged                      map[string]bool
}

// catchUp polls once for each view, and reports whether any has more to come.
func (v *views) catchUp() bool {
	runs, failures, steps, logs := v.runs.next(), v.failures.next(), v.steps.next(), v.logs.next()
	for _, row := range runs.Traces {
		v.rows[row.TraceID.String()] = row
	}
	for _, row := range failures.Traces {
		v.failed[row.TraceID.String()] = row
	}
	for _, id := range failures.Removed {
		delete(v.failed, id)
	}
	for _, span := range steps.Spans {
		v.ends[span.SpanID] = span.EndTime
	}
	for _, log := range logs.Logs {
		v.logged[log.LogID] = true
	}
	return runs.HasMore || failures.HasMore || steps.HasMore || logs.HasMore
}

func pollerMissesNothing(h *harness) {
	const writers, writes, runs = 8, 12, 20
	v := views{
		runs: poller{h: h, query: "limit=7"}, failures: poller{h: h, query: "limit=7&status=error"},
		steps: poller{h: h, query: "signal=spans&limit=7"}, logs: poller{h: h, query: "signal=logs&limit=7"},
		rows: map[string]types.Trace{}, failed: map[string]types.Trace{}, ends: map[core.SpanID]core.Time{}, logged: map[string]bool{},
	}
	// Writers share runs. After the restart they end each step again, and most failures are mended.
	for round := range 2 {
		var group sync.WaitGroup
		errs, done := make([]error, writers), make(chan struct{})
		for w := range writers {
			group.Go(func() {
				for i := range writes {
					id := 1 + w*writes + i
					span := step(1+id%runs, id, 0, during(0, float64(1+round)))
					if id%(3+round*14) == 0 {
						failed(&span)
					}
					batch := h.batch(span, logLine(fmt.Sprint(round, "-", id), 1+id%runs, 0, "info", "x"))
					errs[w] = errors.Join(errs[w], h.server.Pipeline.Ingest(h.Context(), &batch))
				}
			})
		}
		go func() {
			group.Wait()
			close(done)
		}()
		for writing := true; writing; v.catchUp() {
			select {
			case <-done:
				writing = false
			default:
			}
		}
		require.NoError(h, errors.Join(errs...))
		if round == 0 {
			h.restart()
		}
	}
	for more := true; more; {
		more = v.catchUp()
	}
	for query, view := range map[string]map[string]types.Trace{"": v.rows, "status=error": v.failed} {
		listed := get[types.TraceList](h, "traces?"+query).Traces
		require.Len(h, view, len(listed), query)
		for _, row := range listed {
			require.Equal(h, row, view[row.TraceID.String()])
		}
	}
	require.Len(h, v.rows, runs)
	require.Len(h, v.logged, 2*writers*writes)
	require.Len(h, v.ends, writers*writes)
	for _, end := range v.ends {
		require.Equal(h, at(2), end)
	}
}

package storetest

import (
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/words"
)

// harness is one case's view of a store: one project, and calls that must succeed.
type harness struct {
	*testing.T
	*place
	backend Backend
	project string
}

// everything is a page larger than any case's data.
var everything = core.Page{Sort: core.SortTime, Ascending: true, Limit: 10_000}

func sorted(sort core.Sort, ascending bool) core.Page {
	return core.Page{Sort: sort, Ascending: ascending, Limit: everything.Limit}
}

// neighbour returns a view of another project in the same store.
func (h *harness) neighbour(name string) *harness {
	return &harness{h.T, h.place, h.backend, h.project + name}
}

// alone returns a view of a new, empty store.
func (h *harness) alone(indexLimit int) *harness {
	return &harness{h.T, newPlace(h.T, h.backend, indexLimit), h.backend, h.project}
}

func (h *harness) restart() {
	h.Helper()
	require.NoError(h, h.store.Close())
	h.start(h.T)
}

// batch gathers records of any kind, in the harness's project.
func (h *harness) batch(records ...any) *core.Batch {
	b := new(core.Batch)
	for _, record := range records {
		switch r := record.(type) {
		case core.Span:
			r.Correlation.Project = h.project
			b.Spans = append(b.Spans, r)
		case core.LogRecord:
			r.Correlation.Project = h.project
			b.Logs = append(b.Logs, r)
		case core.MetricPoint:
			r.Correlation.Project = h.project
			b.Metrics = append(b.Metrics, r)
		case core.Score:
			r.Correlation.Project = h.project
			b.Scores = append(b.Scores, r)
		case core.Feedback:
			r.Correlation.Project = h.project
			b.Feedback = append(b.Feedback, r)
		case core.FacetSet:
			r.Project = h.project
			b.Facets = append(b.Facets, r)
		case core.AuditEntry:
			r.Project = h.project
			b.Audit = append(b.Audit, r)
		default:
			h.Fatalf("%T is not a record", record)
		}
	}
	return b
}

func (h *harness) ingest(b *core.Batch) error { return h.pipeline.Ingest(h.Context(), b) }

func (h *harness) write(records ...any) {
	h.Helper()
	require.NoError(h, h.ingest(h.batch(records...)))
}

// must returns a call's result. The suite's calls fail only when the store is broken.
func must[T any](result T, err error) func(*harness) T {
	return func(h *harness) T {
		h.Helper()
		require.NoError(h, err)
		return result
	}
}

func (h *harness) query(q string) *words.Query { return must(words.Parse(q))(h) }

func (h *harness) open(trace int, detail core.Detail) (core.Run, []core.Span) {
	h.Helper()
	run, spans, err := h.store.Run(h.Context(), h.project, traceID(trace), detail)
	require.NoError(h, err)
	return run, spans
}

func (h *harness) row(trace int) core.Run {
	h.Helper()
	rows := h.runs(core.RunFilter{TraceIDs: []core.TraceID{traceID(trace)}}, everything)
	require.Len(h, rows, 1)
	return rows[0]
}

func (h *harness) runs(f core.RunFilter, page core.Page) []core.Run {
	f.Project = h.project
	return must(h.store.Runs(h.Context(), f, page))(h)
}

func (h *harness) spans(f core.SpanFilter, page core.Page, detail core.Detail) []core.Span {
	f.Project = h.project
	return must(h.store.Spans(h.Context(), f, page, detail))(h)
}

func (h *harness) logs(f core.LogFilter, page core.Page) []core.LogRecord {
	f.Project = h.project
	return must(h.store.Logs(h.Context(), f, page))(h)
}

func (h *harness) scores(f core.ScoreFilter, page core.Page) []core.Score {
	f.Project = h.project
	return must(h.store.Scores(h.Context(), f, page))(h)
}

func (h *harness) feedback(f core.FeedbackFilter, page core.Page) []core.Feedback {
	f.Project = h.project
	return must(h.store.Feedback(h.Context(), f, page))(h)
}

func (h *harness) discover(key, prefix string, limit int) []string {
	found := must(h.store.Discover(h.Context(), h.project, key, prefix, limit))(h)
	return each(found, func(v *core.FacetValue) string { return v.Value })
}

// erased waits for a removal to take effect, where the store does not promise that it has.
func (h *harness) erased(deleted core.Deleted, err error) core.Deleted {
	h.Helper()
	require.NoError(h, err)
	h.pipeline.Forget()
	if !h.store.Traits().ImmediateDeletes {
		require.NoError(h, h.store.Purge(h.Context()))
	}
	return deleted
}

func (h *harness) deleteRun(trace int) core.Deleted {
	return h.erased(h.store.DeleteRun(h.Context(), h.project, traceID(trace)))
}

func (h *harness) deleteSubject(ids ...string) core.Deleted {
	return h.erased(h.store.DeleteSubject(h.Context(), h.project, ids))
}

func (h *harness) deleteRecord(signal core.Signal, trace int, id string) bool {
	return must(h.store.DeleteRecord(h.Context(),
		core.Ref{Signal: signal, Project: h.project, TraceID: traceID(trace), ID: id}))(h)
}

func (h *harness) expire(before core.Time) core.Deleted {
	return h.erased(h.store.Expire(h.Context(), h.project, before))
}

// wantRuns checks which runs a filter selects, from the earliest.
func (h *harness) wantRuns(f core.RunFilter, traces ...int) {
	h.Helper()
	require.Equal(h, traces, traceNumbers(h.runs(f, everything)), "%+v", f)
}

// wantSpans checks which spans a filter selects, from the earliest.
func (h *harness) wantSpans(f core.SpanFilter, spans ...int) {
	h.Helper()
	require.Equal(h, spans, spanNumbers(h.spans(f, everything, core.Outline)), "%+v", f)
}

func (h *harness) wantFound(q string, traces ...int) {
	h.Helper()
	require.Equal(h, traces, traceNumbers(h.runs(core.RunFilter{Query: h.query(q)}, everything)), "q=%s", q)
}

func (h *harness) json(value any) string { return string(must(json.Marshal(value))(h)) }

// each maps rows. No rows give nil, however the store spelled them.
func each[Row, T any](rows []Row, field func(*Row) T) (values []T) {
	for i := range rows {
		values = append(values, field(&rows[i]))
	}
	return values
}

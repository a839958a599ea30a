package sending

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest/pricing"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/plugintest"
)

const (
	protobuf = "application/x-protobuf"
	// testBook has round prices under a name of its own, so that cases outlive the real ones.
	testBook = `{"id":"test","models":{"test-model":{"input":3,"output":15,"cache_read":0.3,"cache_write":3.75}}}`
)

var (
	epoch = time.Date(2026, 9, 3, 8, 0, 0, 0, time.UTC)
	// redactor is shared, since loading it is the slow part of starting a server.
	redactor *plugins.Host
)

func TestMain(m *testing.M) {
	os.Exit(func() int {
		var err error
		if redactor, err = plugins.Open(context.Background(), plugins.Config{CacheDir: plugintest.CacheDir()}); err != nil {
			panic(err)
		}
		defer redactor.Close()
		return m.Run()
	}())
}

type server struct {
	*apitest.Server
	t testing.TB
}

func start(t testing.TB) server { return startWith(t, apitest.Options{}) }

func startWith(t testing.TB, options apitest.Options) server {
	path := filepath.Join(t.TempDir(), "prices.json")
	require.NoError(t, os.WriteFile(path, []byte(testBook), 0o600))
	book, err := pricing.Load(path)
	require.NoError(t, err)
	if options.Price = book.Price; options.Redactor == nil {
		options.Redactor = redactor
	}
	return server{apitest.Start(t, options), t}
}

func (s server) in(t *testing.T) server { return server{s.For(t), t} }

type attrs = map[string]any

// span is a span to send. Ids are small numbers, and times count from epoch.
type span struct {
	trace, id, parent uint64
	name, scope       string
	start, end        time.Duration
	attrs             attrs
	edit              func(ptrace.Span)
}

func traceID(n uint64) (id pcommon.TraceID) {
	binary.BigEndian.PutUint64(id[8:], n)
	return id
}

func spanID(n uint64) (id pcommon.SpanID) {
	binary.BigEndian.PutUint64(id[:], n)
	return id
}

func at(offset time.Duration) pcommon.Timestamp {
	return pcommon.NewTimestampFromTime(epoch.Add(offset))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func put(m pcommon.Map, values attrs) { must(0, m.FromRaw(values)) }

func tracesOf(spans ...span) ptrace.Traces {
	traces := ptrace.NewTraces()
	resource := traces.ResourceSpans().AppendEmpty()
	for _, s := range spans {
		scope := resource.ScopeSpans().AppendEmpty()
		scope.Scope().SetName(s.scope)
		out := scope.Spans().AppendEmpty()
		out.SetTraceID(traceID(s.trace))
		out.SetSpanID(spanID(cmp.Or(s.id, 1)))
		out.SetParentSpanID(spanID(s.parent))
		out.SetName(cmp.Or(s.name, "step"))
		out.SetStartTimestamp(at(s.start))
		out.SetEndTimestamp(at(cmp.Or(s.end, s.start+time.Second)))
		if put(out.Attributes(), s.attrs); s.edit != nil {
			s.edit(out)
		}
	}
	return traces
}

func asProtobuf(spans ...span) []byte {
	return must(new(ptrace.ProtoMarshaler).MarshalTraces(tracesOf(spans...)))
}

func asJSON(spans ...span) string {
	return string(must(new(ptrace.JSONMarshaler).MarshalTraces(tracesOf(spans...))))
}

// export requires a full success, which is an empty reply.
func (s server) export(path string, body []byte, headers ...string) {
	s.t.Helper()
	require.Empty(s.t, string(s.Do(http.MethodPost, path, body, append(headers, "Content-Type", protobuf)...).OK().Body))
}

func (s server) exportJSON(path, body string, headers ...string) {
	s.t.Helper()
	require.JSONEq(s.t, "{}", string(s.Post(path, body, headers...).OK().Body))
}

func (s server) send(spans ...span) {
	s.t.Helper()
	s.export("/v1/traces", asProtobuf(spans...))
}

// event is a log to send.
type event struct {
	trace, span uint64
	name        string
	at          time.Duration
	body        any
	attrs       attrs
}

func logsOf(events ...event) []byte {
	logs := plog.NewLogs()
	records := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords()
	for _, e := range events {
		l := records.AppendEmpty()
		l.SetTraceID(traceID(e.trace))
		l.SetSpanID(spanID(e.span))
		l.SetEventName(e.name)
		l.SetTimestamp(at(e.at))
		put(l.Attributes(), e.attrs)
		must(0, l.Body().FromRaw(e.body))
	}
	return must(new(plog.ProtoMarshaler).MarshalLogs(logs))
}

func (s server) run(trace uint64) (core.Run, []core.Span) {
	s.t.Helper()
	return s.runOf(traceID(trace).String())
}

func (s server) runOf(id string) (core.Run, []core.Span) {
	s.t.Helper()
	detail := apitest.As[struct {
		Trace core.Run
		Spans []core.Span
	}](s.Get("/v1/api/traces/" + id))
	return detail.Trace, detail.Spans
}

// only returns the one span of a run.
func (s server) only(trace uint64) core.Span {
	s.t.Helper()
	_, spans := s.run(trace)
	require.Len(s.t, spans, 1)
	return spans[0]
}

// list returns the ids of the runs that a query string selects.
func (s server) list(query string) (ids []string) {
	s.t.Helper()
	for _, row := range apitest.As[types.TraceList](s.Get("/v1/api/traces?limit=500&" + query)).Traces {
		ids = append(ids, row.TraceID.String())
	}
	return ids
}

func (s server) find(q string) []string {
	s.t.Helper()
	return s.list("q=" + url.QueryEscape(q))
}

// finds requires that q finds these runs and no others.
func (s server) finds(q string, traces ...uint64) {
	s.t.Helper()
	var want []string
	for _, trace := range traces {
		want = append(want, fmt.Sprintf("%032x", trace))
	}
	require.ElementsMatch(s.t, want, s.find(q), "q=%s", q)
}

func (s server) logs(query string) []types.ListedLog {
	s.t.Helper()
	return apitest.As[types.LogList](s.Get("/v1/api/logs?" + query)).Logs
}

func requireBill(t testing.TB, run core.Run, input, output int64, dollars float64) {
	t.Helper()
	gotInput, gotOutput := run.Usage.Tokens()
	require.Equal(t, [2]int64{input, output}, [2]int64{gotInput, gotOutput}, "input and output tokens")
	require.NotNil(t, run.Cost)
	require.InDelta(t, dollars, run.Cost.TotalCost, 1e-9)
}

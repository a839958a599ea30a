package api_test

import (
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

func numbered(n int) (id core.TraceID) {
	binary.BigEndian.PutUint64(id[:], uint64(n+1)*0x9e3779b97f4a7c15)
	return id
}

// traffic makes one run a second, so that an hour holds as many runs in a large store as in a small one.
type traffic struct {
	random *rand.Rand
	zipf   *rand.Zipf
	batch  core.Batch
}

func newTraffic() *traffic {
	random := rand.New(rand.NewPCG(1, 1))
	return &traffic{random: random, zipf: rand.NewZipf(random, 1.2, 1, 50_000)}
}

// message draws words as language does: w0 is in nearly every one, and w9000 in hardly any.
func (g *traffic) message(role string, words int) string {
	var text strings.Builder
	for range words {
		fmt.Fprintf(&text, "w%d ", g.zipf.Uint64())
	}
	return `{"role":"` + role + `","content":"` + text.String() + `"}`
}

// addRun adds an agent that calls a model and a tool in each turn. The model is sent the last 40 messages.
func (g *traffic) addRun(n int, start core.Time, turns, words int) {
	id := numbered(n)
	c := core.Correlation{Project: "default", Environment: []string{"production", "staging"}[n%2], SessionID: fmt.Sprint("s", n/4)}
	count := 0
	add := func(name string, kind core.SpanKind, input, output string) *core.Span {
		count++
		span := core.Span{
			TraceID: id, SpanID: core.SpanID{byte(count >> 8), byte(count)}, Name: name, Kind: kind, Status: core.StatusOK, Correlation: c,
			StartTime: start + core.Time(count), EndTime: start.Add(time.Duration(1+g.random.IntN(5000)) * time.Millisecond),
			Input: core.SentPayload(input), Output: core.SentPayload(output),
		}
		if count > 1 {
			span.ParentSpanID = core.SpanID{0, 1}
		}
		g.batch.Spans = append(g.batch.Spans, span)
		return &g.batch.Spans[len(g.batch.Spans)-1]
	}
	history := []string{g.message("user", words)}
	add("agent", core.KindAgentRun, history[0], "")
	for range turns {
		said, result := g.message("assistant", words), g.message("tool", words)
		call := add("chat", core.KindModelGeneration, "["+strings.Join(history[max(0, len(history)-40):], ",")+"]", said)
		call.Model, call.Usage = []string{"gpt-4o", "gpt-4o-mini", "o3"}[n%3], &core.Usage{InputTokens: new(g.random.Int64N(4000)), OutputTokens: new(int64(90))}
		call.Cost = &core.Cost{Currency: core.USD, TotalCost: g.random.Float64() / 10}
		if tool := add("lookup", core.KindToolCall, "", result); g.random.IntN(20) == 0 {
			tool.Status = core.StatusError
		}
		history = append(history, said, result)
	}
	b := &g.batch
	b.Logs = append(b.Logs, core.LogRecord{LogID: "l", TraceID: id, Timestamp: start, Level: "info", Message: fmt.Sprint("handled w", g.zipf.Uint64()), Correlation: c})
	b.Scores = append(b.Scores, core.Score{ScoreID: "s", TraceID: id, ScorerID: "tone", Source: core.SourceLive, Value: g.random.Float64(), Timestamp: start, Correlation: c})
	b.Metrics = append(b.Metrics, core.MetricPoint{MetricID: fmt.Sprint(n), Name: "queue", Kind: core.MetricGauge, Value: float64(n % 50), Timestamp: start, Correlation: c})
	if n%10 == 0 {
		b.Feedback = append(b.Feedback, core.Feedback{FeedbackID: "f", TraceID: id, Kind: "thumbs", Value: core.TextPayload("up"), Timestamp: start, Correlation: c})
	}
}

// The oldest runs are special: one of about 170 KB, and one of 3,001 steps.
const wordyRun, longRun, usualRun = 0, 1, 5000

func busyServer(b *testing.B, runs int, end core.Time) *apitest.Server {
	server, g := apitest.Start(b, apitest.Options{}), newTraffic()
	for n := range runs {
		start := end.Add(time.Duration(n-runs) * time.Second)
		switch n {
		case wordyRun:
			g.addRun(n, start, 14, 200)
		case longRun:
			g.addRun(n, start, 1500, 20)
		default:
			g.addRun(n, start, 2, 20)
		}
		if n%200 == 199 {
			server.Write(g.batch)
			g.batch = core.Batch{}
		}
	}
	return server
}

// BenchmarkRoutes times each read through HTTP in two stores. A page should cost about the same in
// both, and so should an aggregate over one hour. An aggregate over "everything" reads every run.
func BenchmarkRoutes(b *testing.B) {
	end := core.Now()
	hour := "from=" + end.Add(-time.Hour).String() + "&to=" + end.String()
	run := func(n int) string { return "traces/" + numbered(n).String() }
	sizes, servers := []int{10_000, 100_000}, map[int]func() *apitest.Server{}
	for _, size := range sizes {
		servers[size] = sync.OnceValue(func() *apitest.Server { return busyServer(b, size, end) })
	}
	for _, route := range [][2]string{
		{"runs", "traces"},
		{"runs next page", "traces?cursor={page}"},
		{"runs by cost", "traces?sort=cost"},
		{"runs by score", "traces?sort=score&order=asc"},
		{"runs filtered", "traces?status=error&environment=staging&model=o3"},
		{"runs of a session", "traces?session_id=s1000"},
		{"runs scored low", "traces?has_score=tone&score_below=0.1"},
		{"runs scored high", "traces?has_score=tone&score_above=0.9"},
		{"runs common words", "traces?q=w1+w2"},
		{"runs rare words", "traces?q=w60+w70"},
		{"runs with match", "traces?q=w1+w2&include=match"},
		{"runs with preview", "traces?preview=true"},
		{"runs no match", "traces?q=w1+w2+zebra&include=match"},
		{"run", run(usualRun) + "?include=logs,scores,feedback"},
		{"run of 170 KB", run(wordyRun)},
		{"outline of 3001 steps", run(longRun) + "/outline"},
		{"outline of 3001 steps with q", run(longRun) + "/outline?q=w1+w2+w3"},
		{"one of 3001 steps", run(longRun) + "/spans/0800000000000000"},
		{"steps", "spans"},
		{"steps by words", "spans?q=w1+w2"},
		{"steps slowest tools", "spans?kind=tool_call&sort=duration"},
		{"steps failed", "spans?status=error&min_duration_ms=2000"},
		{"logs", "logs"},
		{"logs by words", "logs?q=w5"},
		{"scores", "scores"},
		{"feedback", "feedback"},
		{"discovery", "discovery?facet=model"},
		{"discovery of metrics", "discovery?facet=metric_name"},
		{"projects", "projects"},
		{"capabilities", "capabilities"},
		{"poll empty", "deltas?since=-0s"},
		{"poll runs", "deltas?cursor={poll}"},
		{"poll runs filtered", "deltas?cursor={poll}&status=error&q=w1"},
		{"poll steps empty", "deltas?signal=spans&since=-0s"},
		{"poll logs", "deltas?signal=logs"},
		{"export 200 runs", "export?limit=200"},
		{"hour histogram", "histogram?q=w1&" + hour},
		{"hour summary", "analytics/summary?bucket=1m&" + hour},
		{"hour cost", "analytics/cost?bucket=1m&" + hour},
		{"hour cost filtered", "analytics/cost?environment=staging&" + hour},
		{"hour scores", "analytics/scores?bucket=1m&" + hour},
		{"hour metric", "metrics?name=queue&agg=p95&" + hour},
		{"hour derived metric", "metrics?name=mcpd.tool.duration&agg=p95&" + hour},
		{"everything histogram", "histogram"},
		{"everything histogram by words", "histogram?q=w1+w2"},
		{"everything summary", "analytics/summary?from=-7d"},
		{"everything cost", "analytics/cost"},
	} {
		for _, size := range sizes {
			b.Run(fmt.Sprintf("%s/runs=%d", route[0], size), func(b *testing.B) { timeRoute(b, servers[size]().For(b), route[1]) })
		}
	}
}

func timeRoute(b *testing.B, server *apitest.Server, target string) {
	url := server.URL + "/v1/api/" + strings.NewReplacer(
		"{page}", apitest.As[types.TraceList](server.Get("/v1/api/traces?limit=500")).Page.NextCursor,
		"{poll}", apitest.As[types.Deltas](server.Get("/v1/api/deltas?limit=500")).Cursor,
	).Replace(target)
	var size int64
	for b.Loop() {
		response, err := http.Get(url)
		require.NoError(b, err)
		size, err = io.Copy(io.Discard, response.Body)
		require.NoError(b, err)
		require.NoError(b, response.Body.Close())
		require.Equal(b, http.StatusOK, response.StatusCode)
	}
	b.ReportMetric(float64(size), "reply-bytes")
}

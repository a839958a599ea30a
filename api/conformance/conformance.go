// Package conformance holds, as cases, every promise of docs/finding-a-run.md. They go through HTTP,
// on any core.Store, and each reply is checked against the OpenAPI document.
package conformance

import (
	"fmt"
	"net/url"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api"
	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/storetest"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/plugintest"
)

type claim struct {
	says  string
	check func(*harness)
}

// Run checks a backend. The claims share one store, each in a project of its own.
func Run(t *testing.T, backend storetest.Backend) {
	shared := newPlace(t, backend, 0)
	redactor := plugintest.Open(t, plugins.Config{StateDir: t.TempDir(), Disabled: []string{"standard-scorers"}})
	claims := slices.Concat(
		searchClaims, filterClaims, refusalClaims, pagingClaims, stepClaims, openClaims, matchClaims, attachedClaims,
		likeClaims, boxClaims, readingClaims, removalClaims,
		discoveryClaims, deltaClaims, metricClaims, analyticsClaims, labelClaims, exportClaims, exampleClaims,
	)
	for i, claim := range claims {
		t.Run(claim.says, func(t *testing.T) {
			h := &harness{T: t, backend: backend, place: shared, redactor: redactor, project: fmt.Sprint("claim-", i)}
			h.serve()
			claim.check(h)
		})
	}
}

// place is where a store keeps its data, and the store that is open on it.
type place struct {
	open  func() core.Store
	store core.Store
}

func newPlace(t *testing.T, backend storetest.Backend, indexLimit int) *place {
	p := &place{open: backend(t, indexLimit)}
	p.store = p.open()
	t.Cleanup(func() { require.NoError(t, p.store.Close()) })
	return p
}

// harness is one claim's server, whose default project is the claim's own.
type harness struct {
	*testing.T
	server   *apitest.Server
	backend  storetest.Backend
	place    *place
	redactor core.Redactor
	project  string
}

func (h *harness) serve() {
	h.server = apitest.Start(h.T, apitest.Options{
		Store: h.place.store, Redactor: h.redactor, Configure: func(c *api.Config) { c.Project = h.project },
	})
}

func (h *harness) restart() {
	h.server.Stop()
	require.NoError(h, h.place.store.Close())
	h.place.store = h.place.open()
	h.serve()
}

// batch puts spans, logs, points, scores and feedback into the claim's project, unless they name another.
func (h *harness) batch(records ...any) (batch core.Batch) {
	for _, record := range records {
		var c *core.Correlation
		switch r := record.(type) {
		case core.Span:
			batch.Spans = append(batch.Spans, r)
			c = &batch.Spans[len(batch.Spans)-1].Correlation
		case core.LogRecord:
			batch.Logs = append(batch.Logs, r)
			c = &batch.Logs[len(batch.Logs)-1].Correlation
		case core.MetricPoint:
			batch.Metrics = append(batch.Metrics, r)
			c = &batch.Metrics[len(batch.Metrics)-1].Correlation
		case core.Score:
			batch.Scores = append(batch.Scores, r)
			c = &batch.Scores[len(batch.Scores)-1].Correlation
		default:
			batch.Feedback = append(batch.Feedback, r.(core.Feedback))
			c = &batch.Feedback[len(batch.Feedback)-1].Correlation
		}
		if c.Project == "" {
			c.Project = h.project
		}
	}
	return batch
}

func (h *harness) write(records ...any) {
	h.Helper()
	h.server.Write(h.batch(records...))
}

// get takes a path under /v1/api/.
func (h *harness) get(target string) *apitest.Reply {
	h.Helper()
	return h.server.Get("/v1/api/" + target)
}

func get[T any](h *harness, target string) T {
	h.Helper()
	return apitest.As[T](h.get(target))
}

// lists requires the run list to be these runs, in this order.
func (h *harness) lists(query string, want ...int) {
	h.Helper()
	require.Equal(h, want, runNumbers(get[types.TraceList](h, "traces?"+query).Traces), query)
}

// finds requires words to find these runs, newest first.
func (h *harness) finds(words string, want ...int) {
	h.Helper()
	h.lists(q(words), want...)
}

func (h *harness) listsSteps(query string, want ...int) {
	h.Helper()
	require.Equal(h, want, stepNumbers(get[types.SpanList](h, "spans?"+query).Spans), query)
}

func q(words string) string { return "q=" + url.QueryEscape(words) }

package conformance

import (
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

// exampleClaims are the requests that people copy first.
var exampleClaims = []claim{
	{"example: the values for a filter box", func(h *harness) {
		reporting := func(environment, service string) change {
			return within(core.Correlation{Project: "default", Environment: environment, ServiceName: service})
		}
		h.project = "default"
		h.serve()
		h.write(run(1, reporting("staging", "checkout-api")), run(2, reporting("production", "search")),
			point("tokens", 1, 1, "model", "gpt-4o-mini"))
		h.discovers("project=default&facet=environment", "production", "staging")
		h.discovers("facet=service_name&prefix=check", "checkout-api")
		h.discovers("facet=metric_label_value&key=model", "gpt-4o-mini")
		h.lists("service_name=checkout-api", 1)
	}},
	{"example: the last day's failed runs that mention the Leeds depot", func(h *harness) {
		held := says("It is held at the depot in Leeds.")
		h.write(run(1, held, failed), run(2, held), run(3, failed), run(4, held, failed, during(-90000, -89999)))
		h.lists(q("Leeds depot")+"&status=error&from=-24h", 1)
	}},
	{"example: the slow calls to one model that failed", func(h *harness) {
		mini := calls("gpt-4o-mini", 1, 1)
		h.write(run(1, mini, failed, during(0, 2)), run(2, mini, failed), run(3, mini, during(0, 3)),
			run(4, failed, during(0, 3)))
		h.listsSteps("model=gpt-4o-mini&status=error&min_duration_ms=2000", 1)
	}},
	{"example: refunds by cost, a hundred at a time", func(h *harness) {
		var runs []any
		for n := 1; n <= 102; n++ {
			runs = append(runs, run(n, says("a refund"), costs(float64(n)/100)))
		}
		h.write(append(runs, run(200, says("a refund")), run(201, costs(9)))...)
		const query = "q=refund&sort=cost&limit=100"
		first := get[types.TraceList](h, "traces?"+query)
		require.Equal(h, 102, runNumber(first.Traces[0].TraceID))
		h.lists(query+"&cursor="+first.Page.NextCursor, 2, 1, 200)
	}},
}

package conformance

import (
	"fmt"
	"net/url"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

func (h *harness) discovers(query string, want ...string) {
	h.Helper()
	require.Equal(h, want, each(get[types.Discovery](h, "discovery?"+query).Values,
		func(v core.FacetValue) string { return v.Value }), query)
}

func environment(name string) change { return within(core.Correlation{Environment: name}) }

var discoveryClaims = []claim{
	{"discovery orders by value, and says when each was last carried", func(h *harness) {
		before := core.Now()
		h.write(run(1, environment("staging")), run(2, environment("production")), run(3))
		first := get[types.Discovery](h, "discovery?facet=environment").Values
		require.GreaterOrEqual(h, first[1].LastSeen, before.Add(-1e9))
		h.write(run(4, environment("staging")))
		h.discovers("facet=environment", "production", "staging")
		second := get[types.Discovery](h, "discovery?facet=environment").Values
		require.Equal(h, first[0], second[0])
		require.Greater(h, second[1].LastSeen, first[1].LastSeen)
	}},
	{"prefix is literal and keeps its case", func(h *harness) {
		h.write(run(1, tagged("checkout", "Checkout", "check_in", "check%", "recheck")))
		h.discovers("facet=tag&prefix=check", "check%", "check_in", "checkout")
		h.discovers("facet=tag&prefix=Check", "Checkout")
		h.discovers("facet=tag&prefix=check_", "check_in")
		h.discovers("facet=tag&prefix=%25")
	}},
	{"discovery gives 100 values, and 1000 at most", func(h *harness) {
		var runs []any
		for n := 1; n <= 1005; n++ {
			runs = append(runs, run(n, environment(fmt.Sprint("env-", n))))
		}
		h.write(runs...)
		for query, want := range map[string]int{"": 100, "&limit=0": 100, "&limit=5000": 1000} {
			reply := get[types.Discovery](h, "discovery?facet=environment"+query)
			require.Len(h, reply.Values, want)
			require.True(h, reply.HasMore)
		}
	}},
	{"every value of a run facet finds its run, under the facet's own name", func(h *harness) {
		h.write(run(1, named("agent, main "), kind(core.KindAgentRun), noting(`{"a":1}`),
			within(core.Correlation{Environment: "prod", ServiceName: "front", ServiceVersion: "1.2", Release: "r7"})),
			step(1, 2, 1, calls("gpt-4o-2024-08-06", 1, 1), tagged("a,b", " spaced"),
				within(core.Correlation{ServiceName: "back"}), func(s *core.Span) {
					s.Provider, s.EntityKind, s.EntityName = "openai", "tool", "lookup"
				}), score("s", 1, "tone", 1), thumb("f", 1, 1, "tag", "rude"))
		for _, facet := range core.RunFacets {
			values := get[types.Discovery](h, "discovery?facet="+facet).Values
			require.NotEmpty(h, values, facet)
			for _, v := range values {
				h.lists(facet+"="+url.QueryEscape(v.Value), 1)
			}
		}
	}},
	{"metric label keys are the project's, whichever metric carried them", func(h *harness) {
		h.write(point("queue", 1, 1, "region", "eu"), point("hits", 1, 1, "model", "o3", "region", "us"),
			run(1, kind(core.KindToolCall)))
		h.discovers("facet=metric_name", "hits", "mcpd.tool.duration", "queue")
		h.discovers("facet=metric_label_key", "model", "region", "status")
		h.discovers("facet=metric_label_value&key=region", "eu", "us")
	}},
	{"the labels of the metrics that come from steps are listed with the others", func(h *harness) {
		h.write(point("hits", 1, 1, "model", "o3"), run(1, calls("gpt-4o", 1, 1), failed), run(2, calls("o3", 1, 1)))
		h.discovers("facet=metric_label_key", "model", "status")
		h.discovers("facet=metric_label_value&key=model", "gpt-4o", "o3")
		h.discovers("facet=metric_label_value&key=status", "error", "ok")
		h.discovers("facet=metric_label_value&key=status&prefix=o", "ok")
	}},
	{"discovery takes one known facet, and a key only where it means something", func(h *harness) {
		h.get("discovery").BadParameter("facet")
		require.Contains(h, h.get("discovery?facet=environmentt").BadParameter("facet"), `Did you mean "environment"?`)
		h.get("discovery?facet=user_id").BadParameter("facet")
		h.get("discovery?facet=metric_label_value").BadParameter("key")
		h.get("discovery?facet=metric_label_key&key=queue").BadParameter("key")
	}},
}

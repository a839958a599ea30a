package e2e_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
)

func TestDemo(t *testing.T) {
	t.Parallel()
	scratch, deployed := t.TempDir(), t.TempDir()
	cmd := mcpdtest.Command(t, "demo", "--listen", "127.0.0.1:0")
	cmd.Env = append(cmd.Env, "TMPDIR="+scratch, "MCPD_DATA="+deployed, "MCPD_READ_KEYS=meant-for-serve")
	server := mcpdtest.Launch(t, cmd).Await()
	await(t, "the demo prints its link", func() bool { return strings.Contains(server.Output(), server.URL+"/?search=Leeds+depot") })

	for target, want := range map[string]string{
		"traces?q=Leeds+depot&status=error&from=-24h":               `"trace_id"`,
		"traces?q=refund+delayed":                                   `"trace_id"`,
		"traces?q=resume":                                           `"fr"`,
		"traces?q=say+%22no%22":                                     `"trace_id"`,
		"traces?q=NEAR":                                             `"trace_id"`,
		"traces?q=INV-40122":                                        `"trace_id"`,
		"traces?q=%E9%80%80%E6%AC%BE":                               `"zh"`,
		"traces?q=%D9%85%D8%B1%D8%AD%D8%A8%D8%A7":                   `"ar"`,
		"traces?q=refund&sort=cost&limit=100":                       `"has_more":true`,
		"traces?has_score=answer_relevance&score_below=0.5":         `"trace_id"`,
		"traces?service_name=checkout-api&has_feedback=true":        `"thumbs"`,
		"spans?model=gpt-4o-mini&status=error&min_duration_ms=2000": "timed out",
		"spans?q=cracked+hinge":                                     "image/png",
		"spans?q=declined+card":                                     "[redacted ",
		"spans?name=execute_tool+make_receipt":                      "application/pdf",
		"traces?meta.flags.instant_refunds=true&feedback=down":      `"trace_id"`,
		"sessions?sort=run_count&limit=1":                           `"run_count":4`,
		"logs?level=error":                                          "Bad Gateway",
		"metrics?name=llm.time_to_first_token&from=-1d":             `"points"`,
		"discovery?facet=environment":                               `"staging"`,
		"discovery?facet=service_name&prefix=check":                 `"checkout-api"`,
		"discovery?facet=metric_label_value&key=model":              `"gpt-4o-mini"`,
		"analytics/cost?group_by=model":                             `"claude-sonnet-4-5"`,
	} {
		reply := succeed(t, server, http.MethodGet, "/v1/api/"+target, "")
		require.Contains(t, reply, want, target)
		require.NotContains(t, reply, "@example.org", target)
	}
	await(t, "the runs have a topic", func() bool {
		return strings.Contains(succeed(t, server, http.MethodGet, "/v1/api/discovery?facet=facet.topic", ""), `"refund"`)
	})
	require.Greater(t, len(spanCounts(t, server, "")), 300)
	require.Contains(t, succeed(t, server, http.MethodGet, "/metrics", ""), "\nmcpd_signals_rejected_total 0\n")

	server.Stop()
	for _, dir := range []string{scratch, deployed} {
		left, err := os.ReadDir(dir)
		require.NoError(t, err)
		require.Empty(t, left)
	}
}

package e2e_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
)

func TestAnMCPClientListsAndCallsTheTools(t *testing.T) {
	server := serveComplaint(t)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(),
		&mcp.CommandTransport{Command: mcpdtest.Command(t, "mcp", "--endpoint", server.URL)}, nil)
	require.NoError(t, err)
	defer func() { require.NoError(t, session.Close()) }()

	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		require.NoError(t, err)
		require.True(t, tool.Annotations.ReadOnlyHint)
		names = append(names, tool.Name)
	}
	require.Subset(t, names, []string{"find_runs", "get_run", "get_step", "get_statistics", "list_values"})

	type arguments = map[string]any
	call := func(name string, given arguments, refused bool) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: given})
		require.NoError(t, err)
		text := result.Content[0].(*mcp.TextContent).Text
		require.Equal(t, refused, result.IsError, text)
		require.Less(t, len(text), 25_000)
		return text
	}
	require.Contains(t, call("find_runs", arguments{"q": "Leeds depot", "tags": []string{"vip", "eu"}, "max_duration_ms": 1e9}, false), complaintStep)
	require.Contains(t, call("find_runs", arguments{"search": "it said at our Leedz depot"}, false), complaintStep)
	require.Contains(t, call("find_runs", arguments{"q": "Leedz depot"}, false), "found nowhere: Leedz")
	require.Contains(t, call("get_run", arguments{"trace_id": complaintRun}, false), "no such depot")
	require.Contains(t, call("get_step", arguments{"trace_id": complaintRun, "span_id": complaintStep}, false), "At the Leeds depot.")
	require.Contains(t, call("get_statistics", arguments{"from": "2026-09-01T00:00:00Z"}, false), `"trace_count":251`)
	require.Contains(t, call("list_values", arguments{"facet": "model"}, false), "house")

	_, cursor, _ := strings.Cut(call("find_runs", nil, false), "cursor=")
	require.NotContains(t, call("find_runs", arguments{"cursor": strings.TrimSpace(cursor)}, false), complaintRun)
	require.Contains(t, call("find_runs", arguments{"limit": 500}, false), "Cut at byte")

	require.Contains(t, call("find_runs", arguments{"statuss": "error"}, true), "statuss")
	require.Contains(t, call("find_runs", arguments{"from": "yesterday"}, true), "RFC 3339")
	require.Contains(t, call("get_run", arguments{"trace_id": strings.Repeat("f", 32)}, true), "no run")

	long := strings.Repeat("退款 ", 9000) + "ending"
	sendSteps(t, server, stepJSON(complaintRun, "00000000000000b4", "", `"name":"long","kind":"generic","status":"ok",
		"start_time":"2026-09-03T08:00:00Z","output":"`+long+`"`))
	whole, cutNote := "", regexp.MustCompile(`\n\[Cut at .*offset=(\d+).*$`)
	for offset := 0; ; {
		text := call("get_step", arguments{"trace_id": complaintRun, "span_id": "00000000000000b4", "offset": offset}, false)
		note := cutNote.FindStringSubmatch(text)
		if whole += cutNote.ReplaceAllString(text, ""); note == nil {
			break
		}
		offset, _ = strconv.Atoi(note[1])
	}
	require.True(t, strings.Contains(whole, long), "the parts of a long reply add up to it")
}

package e2e_test

import (
	"maps"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/cmd/mcpd/demo"
)

var (
	curlCommand = regexp.MustCompile(`(?m)^curl -sG http://localhost:4317(\S+)((?:.*\\\n)*.*)`)
	curlData    = regexp.MustCompile(`(?:-d|--data-urlencode) (?:'([^']*)'|(\S+))`)
)

// The page says that its examples run against mcpd demo, so each must find something there.
func TestDocumentedExamplesFindSomething(t *testing.T) {
	server := apitest.Start(t, apitest.Options{})
	for _, request := range demo.Week(time.Now()) {
		body, err := json.Marshal(request.Body)
		require.NoError(t, err)
		server.Post(request.Path, string(body)).OK()
	}
	first := apitest.As[types.TraceList](server.Get("/v1/api/traces?q=Leeds depot")).Traces[0]
	doc, err := os.ReadFile("../../../docs/finding-a-run.md")
	require.NoError(t, err)
	commands := curlCommand.FindAllStringSubmatch(string(doc), -1)
	require.Len(t, commands, strings.Count(string(doc), "\ncurl -s"))
	for _, command := range commands {
		query := url.Values{}
		for _, data := range curlData.FindAllStringSubmatch(command[2], -1) {
			name, value, _ := strings.Cut(data[1]+data[2], "=")
			query.Set(name, value)
		}
		reply := server.Do(http.MethodGet, strings.ReplaceAll(command[1], "$TRACE_ID", first.TraceID.String())+"?"+query.Encode(), nil).OK()
		if reply.Header.Get("Content-Type") != "application/json" {
			require.Greater(t, strings.Count(string(reply.Body), "\n"), 1, command[0])
			continue
		}
		require.True(t, slices.ContainsFunc(slices.Collect(maps.Values(apitest.As[map[string]any](reply))), func(field any) bool {
			rows, _ := field.([]any)
			return len(rows) > 0
		}), "%s\ngave %s", command[0], reply.Body)
	}
}

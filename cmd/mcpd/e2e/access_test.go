package e2e_test

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api"
	"github.com/mcpd/mcpd/api/access"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
)

// A route that is added without a thought for access fails the walk until it is listed here.
var (
	openRoutes = []string{"/healthz", "/readyz", "/metrics", "/openapi.json"}
	// sharedRoutes answer any key of their scope, since they hold nothing of any one project.
	sharedRoutes = []string{"listProjects", "getPurge", "purge", "getBackfill", "stopBackfill"}
	// requiredParts gets a request past the checks that come before the project's.
	requiredParts = map[string]struct{ query, body string }{
		"discover":       {query: "?facet=environment"},
		"compare":        {query: "?candidate=status%3Dok"},
		"previewAlert":   {query: "?measure=runs&above=0&over=1h"},
		"queryMetrics":   {query: "?name=latency"},
		"tryPlugin":      {body: `{"trace_id":"` + runID(1) + `"}`},
		"createScore":    {body: `{"trace_id":"` + runID(1) + `","scorer_id":"mine","value":1}`},
		"createFeedback": {body: `{"trace_id":"` + runID(1) + `","kind":"thumbs","value":"up"}`},
	}
)

const accessConfig = `{
	"ingest_keys": ["all-ingest"], "read_keys": ["all-read"], "write_keys": ["all-write"], "admin_keys": ["all-admin"],
	"channels": {"oncall": {"url": "http://localhost/never-called"}},
	"projects": {"lab": {"admin_keys": ["lab-admin"]}}
}`

var pathValues = strings.NewReplacer("{trace_id}", runID(1), "{span_id}", "0000000000000001", "{user_id}", "ana",
	"{name}", "standard-scorers", "{plugin}", "standard-scorers", "{scorer}", "answered", "{ability}", "scoring")

func routes() []route.Route { return new(api.Server).Routes() }

// call sends a well-formed request for the project shop to a route.
func call(server *mcpdtest.Server, declared route.Route, headers ...string) (int, string) {
	parts := requiredParts[declared.ID]
	if declared.Scope == route.ScopeIngest {
		parts.body = "{}"
	}
	return server.Send(declared.Method, pathValues.Replace(declared.Path)+parts.query, parts.body, append(headers, types.ProjectHeader, "shop")...)
}

// callGRPC sends an empty export for the project shop, and returns the gRPC status.
func callGRPC(t *testing.T, server *mcpdtest.Server, service string, headers ...string) string {
	request, err := http.NewRequest(http.MethodPost, server.URL+"/opentelemetry.proto.collector."+service+"/Export", bytes.NewReader(make([]byte, 5)))
	require.NoError(t, err)
	for pair := range slices.Chunk(append(headers, "Content-Type", "application/grpc", types.ProjectHeader, "shop"), 2) {
		request.Header.Set(pair[0], pair[1])
	}
	transport := cleartextHTTP2()
	defer transport.CloseIdleConnections()
	response, err := transport.RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	_, err = new(bytes.Buffer).ReadFrom(response.Body)
	require.NoError(t, err)
	return response.Header.Get("Grpc-Status") + response.Trailer.Get("Grpc-Status")
}

var grpcServices = []string{"trace.v1.TraceService", "logs.v1.LogsService", "metrics.v1.MetricsService"}

func bearer(key string) []string { return []string{"Authorization", "Bearer " + key} }

func TestEveryRouteAsksForItsScopeAndProject(t *testing.T) {
	t.Parallel()
	server := mcpdtest.Start(t, "--config-file", writeFile(t, "mcpd.json", accessConfig))
	plant := func() {
		succeed(t, server, http.MethodPost, "/v1/traces", exportOf(said{run: 1, text: "quince", user: "ana"}), "X-Mcpd-Key", "all-ingest", types.ProjectHeader, "shop")
	}
	for _, declared := range routes() {
		t.Run(declared.ID, func(t *testing.T) {
			plant()
			status := func(headers ...string) int {
				status, reply := call(server, declared, headers...)
				require.NotContains(t, reply, "quince")
				return status
			}
			if slices.Contains(openRoutes, declared.Path) {
				require.Equal(t, http.StatusOK, status())
				return
			}
			require.Equal(t, http.StatusUnauthorized, status(), "no key")
			require.Equal(t, http.StatusUnauthorized, status(bearer("guess")...), "an unknown key")
			for _, scope := range []access.Scope{access.Ingest, access.Read, access.Write} {
				if scope != declared.Scope || declared.Method == http.MethodDelete && scope != access.Write {
					require.Equal(t, http.StatusForbidden, status(bearer("all-"+string(scope))...), "a key with the scope %s", scope)
				}
			}
			if foreign, reply := call(server, declared, bearer("lab-admin")...); slices.Contains(sharedRoutes, declared.ID) {
				require.NotRegexp(t, "shop|quince", reply)
			} else {
				require.Equal(t, http.StatusForbidden, foreign, "another project's key: %s", reply)
			}
			succeed(t, server, http.MethodGet, "/v1/api/traces/"+runID(1)+"?project=shop", "", bearer("all-read")...)

			for _, key := range []string{"all-" + string(declared.Scope), "all-admin"} {
				own, _ := call(server, declared, bearer(key)...)
				require.NotContains(t, []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusInternalServerError}, own, key)
			}
		})
	}

	const ok, denied, unauthenticated = "0", "7", "16"
	for _, service := range grpcServices {
		require.Equal(t, unauthenticated, callGRPC(t, server, service))
		require.Equal(t, denied, callGRPC(t, server, service, bearer("all-read")...))
		require.Equal(t, denied, callGRPC(t, server, service, bearer("lab-admin")...))
		require.Equal(t, ok, callGRPC(t, server, service, bearer("all-ingest")...))
	}

	// Naming a project inside the body is no way round.
	smuggled := strings.Replace(exportOf(said{run: 2}), `"attributes":[`, `"attributes":[{"key":"mcpd.project","value":{"stringValue":"shop"}},`, 1)
	require.Contains(t, succeed(t, server, http.MethodPost, "/v1/traces", smuggled, bearer("lab-admin")...), "does not reach")
	require.NotContains(t, succeed(t, server, http.MethodGet, "/v1/api/traces?project=shop", "", bearer("all-read")...), runID(2))
	require.Contains(t, succeed(t, server, http.MethodGet, "/v1/api/audit?project=shop", "", bearer("all-admin")...), access.Name("all-read"))
}

func TestIngestKeysAddVerdictsButRunNoScorersWhileNoKeyWrites(t *testing.T) {
	t.Parallel()
	server := mcpdtest.Start(t, "--ingest-key", "sender")
	for _, declared := range routes() {
		if declared.Scope == route.ScopeWrite {
			status, _ := call(server, declared, bearer("sender")...)
			require.Equal(t, declared.ID == "createScore" || declared.ID == "createFeedback", status != http.StatusForbidden, declared.ID)
		}
	}
}

func TestOtherSitesCannotUseAKeylessServer(t *testing.T) {
	t.Parallel()
	server := mcpdtest.Start(t, "--cors-origin", "https://friend.example")
	for _, declared := range routes() {
		foreign := [][]string{{"Origin", "https://stranger.example"}, {"Host", "stranger.example:4317"}}
		if declared.Scope != route.ScopeOpen {
			foreign = append(foreign, []string{"Sec-Fetch-Site", "cross-site"})
		}
		for _, headers := range foreign {
			status, _ := call(server, declared, headers...)
			require.Equal(t, http.StatusForbidden, status, "%s with %v", declared.ID, headers)
		}
	}
	succeed(t, server, http.MethodGet, "/?q=refund", "", "Sec-Fetch-Site", "cross-site")
	succeed(t, server, http.MethodPost, "/v1/traces", "{}", "Origin", server.URL)
	succeed(t, server, http.MethodPost, "/v1/traces", "{}", "Origin", "https://friend.example")

	for origin, want := range map[string]string{"https://friend.example": "https://friend.example", "https://stranger.example": ""} {
		request, err := http.NewRequest(http.MethodOptions, server.URL+"/v1/api/traces", nil)
		require.NoError(t, err)
		request.Header = http.Header{"Origin": {origin}, "Access-Control-Request-Method": {http.MethodGet}}
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.Equal(t, want, response.Header.Get("Access-Control-Allow-Origin"))
	}
}

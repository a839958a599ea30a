package e2e_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
)

// plant stores a run with the marker in every kind of record and in every kind of place.
func plant(t *testing.T, server *mcpdtest.Server, run int, marker, user string) {
	t.Helper()
	succeed(t, server, http.MethodPost, "/v1/ingest", strings.NewReplacer("MARKER", marker, "RUN", runID(run), "USER", user).Replace(`{
		"spans": [{"trace_id": "RUN", "span_id": "0000000000000001", "name": "MARKER", "kind": "model_generation", "status": "error",
			"start_time": "2026-09-01T10:00:00Z", "end_time": "2026-09-01T10:00:01Z", "model": "MARKER", "tags": ["MARKER"],
			"input": [{"role": "user", "content": "about MARKER"}], "output": "MARKER it is", "attributes": {"MARKER": "MARKER"},
			"error": {"message": "MARKER"}, "correlation": {"environment": "MARKER", "session_id": "MARKER", "user_id": "USER"}}],
		"logs": [{"trace_id": "RUN", "timestamp": "2026-09-01T10:00:00Z", "level": "info", "message": "MARKER"}],
		"metrics": [{"trace_id": "RUN", "name": "MARKER", "kind": "gauge", "value": 1, "timestamp": "2026-09-01T10:00:00Z", "labels": {"kind": "MARKER"}}],
		"scores": [{"trace_id": "RUN", "scorer_id": "MARKER", "value": 1, "reason": "MARKER"}],
		"feedback": [{"trace_id": "RUN", "kind": "comment", "value": "MARKER"}]
	}`))
}

func purgeIsPending(server *mcpdtest.Server) bool {
	var status types.PurgeStatus
	server.Get("/v1/api/purge", &status)
	return status.Pending
}

func TestPurgeLeavesNoTraceOfWhatWasErased(t *testing.T) {
	t.Parallel()
	server := mcpdtest.Start(t)
	random := rand.New(rand.NewPCG(3, 0))
	for run := 100; run < 130; run++ {
		send(t, server, said{run: run, text: prose(random, 5000)})
	}
	plant(t, server, 1, "zqdeleted", "someone")
	plant(t, server, 2, "zqerased", "ana@example.org")
	plant(t, server, 3, "zqkept", "someone")
	// What a later version of a step replaced is erased with its run.
	send(t, server, said{run: 1, step: 1, text: "zqreplaced"})
	send(t, server, said{run: 1, step: 1, text: "on second thoughts"})
	// A restart moves these into Badger's tables and Bleve's segments. The rest stays in the write-ahead log.
	server.Stop()
	server = server.Again()
	plant(t, server, 4, "zqrecent", "zquser")
	succeed(t, server, http.MethodPost, "/v1/ingest", `{"logs": [
		{"timestamp": "2026-09-01T10:00:00Z", "level": "info", "message": "zqloose", "correlation": {"user_id": "zquser"}},
		{"timestamp": "2026-09-01T10:00:00Z", "level": "info", "message": "zqneighbour"}]}`)

	for _, target := range []string{"traces/" + runID(1), "subjects/ana@example.org", "subjects/zquser"} {
		succeed(t, server, http.MethodDelete, "/v1/api/"+target, "")
	}
	before := decodeFolder(t, server.Dir)
	require.Subset(t, before.holding("zqdeleted"), []string{".sst", ".zap"}, "the check must see what a delete leaves")
	require.Contains(t, before.holding("zqrecent"), ".mem")
	require.Empty(t, before.holding("ana@example.org"))

	// The duty to purge survives a crash.
	server.Kill()
	server = server.Again()
	require.Contains(t, server.Run("purge", "--status").Succeeded(t), "still on disk")
	require.Contains(t, server.Run("purge").Succeeded(t), "Nothing awaits a purge")

	check := func() remains {
		after := decodeFolder(t, server.Dir)
		for _, marker := range []string{"zqdeleted", "zqerased", "zqreplaced", "zqrecent", "zqloose", "zquser"} {
			require.Empty(t, after.holding(marker), marker)
		}
		require.NotEmpty(t, after.holding("zqneighbour"))
		return after
	}
	check()
	require.Len(t, find(t, server, "zqkept"), 1)
	server.Stop()
	require.Subset(t, check().holding("zqkept"), []string{".sst", ".zap"})
	require.NotContains(t, server.Output(), "zq")
}

func TestPurgeComesByItself(t *testing.T) {
	t.Parallel()
	server := mcpdtest.Start(t, "--purge-within", "300ms")
	require.Contains(t, succeed(t, server, http.MethodGet, "/v1/api/capabilities", ""), `"purge_within_seconds":0.3`)
	plant(t, server, 1, "zqdeleted", "someone")
	succeed(t, server, http.MethodDelete, "/v1/api/traces/"+runID(1), "")
	await(t, "the purge is done", func() bool { return !purgeIsPending(server) })
	require.Empty(t, decodeFolder(t, server.Dir).holding("zqdeleted"))
}

func TestNewRuleIsAppliedToStoredData(t *testing.T) {
	t.Parallel()
	const secret = "zq40771"
	server := mcpdtest.Start(t)
	plant(t, server, 1, secret, secret)
	send(t, server, said{run: 2, text: fmt.Sprintf("your voucher is %s, enjoy", secret)}, said{run: 3, text: "nothing to hide"})
	require.Len(t, find(t, server, secret), 2)
	succeed(t, server, http.MethodPost, "/v1/api/datasets/d/runs?user_id="+secret, "{}")
	succeed(t, server, http.MethodPut, "/v1/api/views/theirs", `{"filter":"user_id=`+secret+`"}`)
	server.Stop()

	rule := `{"plugins": {"standard-redaction": {"patterns": [{"name": "voucher", "pattern": "zq[0-9]{5}"}]}}}`
	server = mcpdtest.Start(t, "--data", server.Dir, "--config-file", writeFile(t, "mcpd.json", rule))
	require.Contains(t, server.Run("reredact").Succeeded(t), "rewritten: 4.")
	require.Contains(t, succeed(t, server, http.MethodGet, "/v1/api/spans?q=enjoy", ""), "your voucher is [redacted voucher], enjoy")
	require.Len(t, spanCounts(t, server, "user_id="+secret), 1, "an identifier becomes a pseudonym that filters still find")
	var view struct{ Filter string }
	server.Get("/v1/api/views/theirs", &view)
	require.Len(t, spanCounts(t, server, view.Filter), 1, "and so does a view's filter")
	require.Contains(t, server.Run("reredact").Succeeded(t), "rewritten: 0.")
	require.Empty(t, decodeFolder(t, server.Dir).holding(secret))
	require.Contains(t, succeed(t, server, http.MethodDelete, "/v1/api/subjects/"+secret, ""), `"documents":2`)
}

func TestErasingAUserWhoWasNamedLateTakesTheExperimentsRunsToo(t *testing.T) {
	t.Parallel()
	server := mcpdtest.Start(t)
	plant(t, server, 1, "zqquestion", "")
	require.Contains(t, succeed(t, server, http.MethodPost, "/v1/api/datasets/d/runs", "{}"), `"added":1`)
	send(t, server, said{run: 1, step: 1, text: "hello", user: "ana"})
	server.Run("eval", "d", "--experiment", "e", "--", "cat").Succeeded(t)
	require.Len(t, spanCounts(t, server, "q=zqquestion"), 2)
	succeed(t, server, http.MethodDelete, "/v1/api/subjects/ana", "")
	server.Run("purge").Succeeded(t)
	require.Empty(t, decodeFolder(t, server.Dir).holding("zqquestion"))
}

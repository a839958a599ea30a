package sending

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
)

func TestAUserIsErasedByThePlainIDWhereverTheExportWent(t *testing.T) {
	serve := func() *mcpdtest.Server { return mcpdtest.Start(t) }
	runsOf := func(s *mcpdtest.Server, query string) int {
		var list struct{ Traces []struct{} }
		s.Get("/v1/api/traces?"+query, &list)
		return len(list.Traces)
	}
	first, second, third := serve(), serve(), serve()
	first.Send(http.MethodPost, "/v1/ingest", batchOf(ownSpan(1, `,"correlation":{"user_id":"Ana@Example.org"}`)))
	saved := filepath.Join(t.TempDir(), "runs.jsonl")
	first.Run("export", "-o", saved).Succeeded(t)
	var keys types.PseudonymKeys
	first.Get("/v1/api/pseudonym-keys", &keys)
	lines := string(must(os.ReadFile(saved)))
	require.NotContains(t, lines, keys.Keys[0])

	alone := filepath.Join(t.TempDir(), "alone.jsonl")
	require.NoError(t, os.WriteFile(alone, []byte(lines), 0o600))
	require.Contains(t, second.Run("import", alone).Failed(t), "FILE.key")
	require.Zero(t, runsOf(second, ""))

	second.Run("import", saved, saved+".key").Succeeded(t)
	second.Run("export", "-o", saved).Succeeded(t)
	third.Run("import", saved).Succeeded(t)
	third.Stop()
	third = third.Again()
	require.Equal(t, 1, runsOf(third, "user_id=ana@example.org"))
	third.Send(http.MethodDelete, "/v1/api/subjects/ANA@example.org", "")
	require.Zero(t, runsOf(third, ""))

	// Without the key an erasure says that it may have missed something, and a key that comes late still reaches it.
	fourth := serve()
	fourth.Run("import", "--without-key", alone).Succeeded(t)
	_, reply := fourth.Send(http.MethodDelete, "/v1/api/subjects/ana@example.org", "")
	require.Contains(t, reply, `"unmatchable_identifiers":1`)
	fourth.Send(http.MethodPost, "/v1/api/pseudonym-keys", `{"keys":["`+keys.Keys[0]+`"]}`)
	_, reply = fourth.Send(http.MethodDelete, "/v1/api/subjects/ana@example.org", "")
	require.Contains(t, reply, `"unmatchable_identifiers":0`)
	require.Zero(t, runsOf(fourth, ""))
}

func TestAnImportedRunIsFoundByTheAddressThatItMentions(t *testing.T) {
	var list struct {
		Traces   []struct{}
		Warnings []string
	}
	find := func(s *mcpdtest.Server, query string) int {
		list.Warnings = nil
		s.Get("/v1/api/traces?"+query, &list)
		return len(list.Traces)
	}
	first, second := mcpdtest.Start(t), mcpdtest.Start(t)
	first.Send(http.MethodPost, "/v1/ingest", batchOf(ownSpan(1, `,"input":"I am ana@example.org"`)))
	saved := filepath.Join(t.TempDir(), "runs.jsonl")
	first.Run("export", "-o", saved).Succeeded(t)

	second.Send(http.MethodPost, "/v1/ingest", string(must(os.ReadFile(saved))))
	require.Zero(t, find(second, "mentions=ana@example.org"))
	require.Len(t, list.Warnings, 1)
	require.Contains(t, list.Warnings[0], "imported without their key")

	second.Run("import", saved).Succeeded(t)
	require.Equal(t, 1, find(second, "mentions=Ana@example.org"))
	require.Empty(t, list.Warnings)
	require.Zero(t, find(second, "mentions=bo@example.org"))
	second.Send(http.MethodPut, "/v1/api/views/hers", `{"filter":"mentions=ana@example.org"}`)
	require.Equal(t, 1, find(second, "view=hers"))
}

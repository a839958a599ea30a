package sending

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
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

	status, refusal := second.Send(http.MethodPost, "/v1/ingest", lines)
	require.Equal(t, http.StatusConflict, status)
	require.Contains(t, refusal, "FILE.key")
	require.Zero(t, runsOf(second, ""))

	second.Run("import", saved, saved+".key").Succeeded(t)
	second.Run("export", "-o", saved).Succeeded(t)
	third.Run("import", saved).Succeeded(t)
	third.Stop()
	third = third.Again()
	require.Equal(t, 1, runsOf(third, "user_id=ana@example.org"))
	third.Send(http.MethodDelete, "/v1/api/subjects/ANA@example.org", "")
	require.Zero(t, runsOf(third, ""))

	// The first release's exports name no key, and one that comes late still reaches them.
	older, _, _ := strings.Cut(lines, `,"pseudonym_keys"`)
	fourth := serve()
	fourth.Send(http.MethodPost, "/v1/ingest", older+"}")
	fourth.Run("import", "--without-key", saved).Succeeded(t)
	require.Equal(t, []int{1, 0}, []int{runsOf(fourth, ""), runsOf(fourth, "user_id=ana@example.org")})
	fourth.Send(http.MethodPost, "/v1/api/pseudonym-keys", `{"keys":["`+keys.Keys[0]+`"]}`)
	require.Equal(t, 1, runsOf(fourth, "user_id=ana@example.org"))
}

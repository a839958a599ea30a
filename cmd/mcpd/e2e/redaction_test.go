package e2e_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/plugins"
)

func TestValuesStayWithWhatNamesThem(t *testing.T) {
	t.Parallel()
	config := writeFile(t, "mcpd.json", `{"plugins": {"standard-redaction": {"keys": ["locker"]}}}`)
	server := mcpdtest.Start(t, "--config-file", config, "--redact-key-contains", "badge")
	long := strings.Repeat("hush ", 100) // long enough to be stored apart
	for i, text := range []string{
		`{"name":"password","value":"` + long + `","city":"Leeds"}`,
		`{"key":"password","value":["` + long + `"],"city":"Leeds"}`,
		`{"headers":[["Host","Leeds"],["X-Api-Key","` + long + `"]]}`,
		`{"staffbadgeNumber":"` + long + `","locker":"hush","city":"Leeds"}`,
		`{'badge_no': 'hush', 'city': 'Leeds'}`,
	} {
		send(t, server, said{run: i + 1, text: text})
		stored := succeed(t, server, http.MethodGet, "/v1/api/traces/"+runID(i+1), "")
		require.NotContains(t, stored, "hush")
		require.Contains(t, stored, "Leeds")
	}
}

func TestRestoredFolderStillNeedsItsRedactors(t *testing.T) {
	t.Parallel()
	server := mcpdtest.Start(t)
	require.NoError(t, os.WriteFile(filepath.Join(server.Dir, plugins.RecordFile), []byte(`{"badges":{"redacts":true}}`), 0o600))
	backup, dir := filepath.Join(t.TempDir(), "backup"), t.TempDir()
	server.Run("backup", backup).Succeeded(t)
	mcpdtest.Run(t, "restore", backup, "--data", dir).Succeeded(t)
	// Without a command, mcpd serves.
	require.Contains(t, mcpdtest.Run(t, "--data", dir, "--listen", "127.0.0.1:0").Failed(t), "the redactor badges ran here last time")
}

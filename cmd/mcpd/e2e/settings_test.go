package e2e_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
)

func TestConfigFileFaultsAreNamedWithTheirPlace(t *testing.T) {
	for content, want := range map[string]string{
		"{\n  \"projects\": {\n    \"shop\": {\"read_key\": [\"hush\"]}\n  }\n}": "mcpd.json:3:14: unknown key projects.shop.read_key. The keys here are: ingest_keys, read_keys,",
		`{"listen": "hush"}`:                             "mcpd.json:1:2: unknown key listen",
		`{"read_keys": "hush"}`:                          "mcpd.json:1:15: read_keys must be a list",
		`{"projects": {"a": {"retention_days": 0}}}`:     "projects.a.retention_days: it is a whole number from 1 to 36500",
		`{"projects": {"": {"read_keys": ["hush"]}}}`:    "a project's name is 1 to 128 bytes",
		`{"read_keys": ["hush"], "read_keys": ["hush"]}`: "duplicate",
		"{\"read_keys\": [\"hush\"],\n}":                 "this is not JSON",
		`{"read_keys": [""]}`:                            "one of the read keys is empty",
		`["hush"]`:                                       "must hold a JSON object",
		``:                                               "this is not JSON",
	} {
		complaint := mcpdtest.Run(t, "config", "--config-file", writeFile(t, "mcpd.json", content)).Failed(t)
		require.Contains(t, complaint, want)
		require.NotContains(t, complaint, "hush")
	}
}

func TestConfigFileAsWindowsSavesIt(t *testing.T) {
	const content = "{\r\n\"projects\": {\"café\": {\"retention_days\": 7}}\r\n}\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
	require.NoError(t, err)
	for _, saved := range []string{content, "\uFEFF" + content, wide} {
		shown := mcpdtest.Run(t, "config", "--config-file", writeFile(t, "mcpd.json", saved)).Succeeded(t)
		require.Regexp(t, `projects.café.retention_days +7\n`, shown)
	}
}

func TestUnsafeOrSenselessFlagsAreRefused(t *testing.T) {
	for flags, want := range map[string]string{
		"--listen 0.0.0.0:4317":     "set keys",
		"--listen :4317":            "set keys",
		"--listen 4317":             "HOST:PORT",
		"--retention-days 0":        "from 1 to 36500",
		"--max-disk-bytes 20":       "written with its unit",
		"--max-disk-bytes lots":     "not a size",
		"--no-auth --read-key hush": "contradicts",
		"--tls-cert cert.pem":       "--tls-key",
	} {
		require.Contains(t, mcpdtest.Run(t, append([]string{"config"}, strings.Fields(flags)...)...).Failed(t), want)
	}
	mcpdtest.Run(t, "config", "--listen", ":4317", "--no-auth").Succeeded(t)
	mcpdtest.Run(t, "config", "--listen", ":4317", "--read-key", "hush").Succeeded(t)
}

func TestWhatNeedsTheEmbeddedStoreIsRefusedByName(t *testing.T) {
	for _, command := range [][]string{{"reindex"}, {"restore", "-"}, {"config", "--max-disk-bytes", "1GiB"}} {
		require.Contains(t, mcpdtest.Run(t, append(command, "--postgres-url", "postgres://127.0.0.1/unused")...).Failed(t), "embedded store only")
	}
}

func TestFlagsBeatVariablesAndSecretsStayHidden(t *testing.T) {
	cmd := mcpdtest.Command(t, "config", "--project", "from-flag", "--config-file",
		writeFile(t, "mcpd.json", `{"max_batch_signals": 77, "projects": {"shop": {"admin_keys": ["hush"]}}, "plugins": {"mine": {"salt": "hush"}}}`))
	cmd.Env = append(cmd.Env, "MCPD_PROJECT=from-variable", "MCPD_RETENTION_DAYS=30", "MCPD_READ_KEYS=hush1,hush2", "MCPD_MEMORY_LIMIT=1.5GiB")
	shown := mcpdtest.RunCommand(t, cmd).Succeeded(t)
	for _, line := range []string{`project +from-flag`, `retention-days +30`, `max-batch-signals +77`, `read-key +\(2, hidden\)`, `max-inflight-bytes +128 MiB`, `projects.shop.admin_keys +\(1, hidden\)`} {
		require.Regexp(t, "(?m)^"+line+"$", shown)
	}
	require.NotContains(t, shown, "hush")
}

func TestNewKeysOpenTheServerAndAreNotKept(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "mcpd.json")
	newKey := func(args ...string) string {
		return strings.TrimSpace(mcpdtest.Run(t, append([]string{"keys", "new", "--config-file", file}, args...)...).Succeeded(t))
	}
	sender, reader := newKey("--project", "shop"), newKey("--scope", "read")
	saved, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NotContains(t, string(saved), sender)

	server := mcpdtest.Start(t, "--config-file", file)
	require.NoError(t, export(t.Context(), server.Client(sender), exportOf(said{run: 1, text: "hello"})))
	require.Contains(t, succeed(t, server, http.MethodGet, "/v1/api/traces?project=shop", "", "X-Mcpd-Key", reader), runID(1))
}

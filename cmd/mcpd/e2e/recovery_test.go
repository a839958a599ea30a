package e2e_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/cmd/mcpd/demo"
	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
)

// startUnscored starts a server in which nothing changes by itself.
func startUnscored(t *testing.T, dir string) *mcpdtest.Server {
	t.Helper()
	return mcpdtest.Start(t, "--data", dir, "--disable-plugin", "standard-scorers")
}

// fill stores a little of everything, and leaves a delete that has not been purged.
func fill(t *testing.T, server *mcpdtest.Server) {
	for hour := range 8 {
		for _, request := range demo.Session(time.Date(2026, 9, 1, 9+hour, 0, 0, 0, time.UTC)) {
			require.NoError(t, server.Client("").Call(t.Context(), http.MethodPost, request.Path, nil, request.Body, nil))
		}
	}
	plant(t, server, 1, "zqkept", "ana@example.org")
	plant(t, server, 2, "zqdeleted", "someone")
	succeed(t, server, http.MethodDelete, "/v1/api/traces/"+runID(2), "")
	succeed(t, server, http.MethodPost, "/v1/traces", exportOf(said{run: 3, text: "退款还没到"}), "X-Mcpd-Project", "other")
}

const filledDay = "from=2026-09-01T00:00:00Z&to=2026-09-02T00:00:00Z"

// answers asks about all that fill stored.
func answers(t *testing.T, server *mcpdtest.Server) map[string]string {
	replies := map[string]string{}
	for _, question := range []string{
		"projects", "traces", "traces?sort=cost", "traces?q=zqkept", "traces?q=zqdeleted", "traces?user_id=ana@example.org",
		"traces?project=other&q=%E9%80%80%E6%AC%BE", "traces/" + runID(1) + "?include=logs,scores,feedback",
		"spans?kind=tool_call", "spans?q=customer&limit=3", "logs", "scores", "feedback", "discovery?facet=model",
		"analytics/cost?" + filledDay, "metrics?name=llm.time_to_first_token&group_by=model&" + filledDay,
	} {
		var reply map[string]any
		replies[question] = succeed(t, server, http.MethodGet, "/v1/api/"+question, "")
		if json.Unmarshal([]byte(replies[question]), &reply) == nil {
			delete(reply, "page") // a cursor holds the time at which it was made
			delete(reply, "no_match")
			text, err := json.Marshal(reply)
			require.NoError(t, err)
			replies[question] = string(text)
		}
	}
	return replies
}

func TestDamagedIndexIsRebuilt(t *testing.T) {
	t.Parallel()
	server := startUnscored(t, t.TempDir())
	fill(t, server)
	want := answers(t, server)
	server.Stop()

	each := func(pattern string, harm func(path string, size int64) error) func() {
		return func() {
			paths, err := filepath.Glob(filepath.Join(server.Dir, pattern))
			require.NoError(t, err)
			require.NotEmpty(t, paths)
			for _, path := range paths {
				info, err := os.Stat(path)
				require.NoError(t, err)
				require.NoError(t, harm(path, info.Size()))
			}
		}
	}
	remove := func(path string, _ int64) error { return os.RemoveAll(path) }
	halve := func(path string, size int64) error { return os.Truncate(path, size/2) }
	empty := func(path string, _ int64) error { return os.Truncate(path, 0) }
	for name, harm := range map[string]func(){
		"missing":            each("index", remove),
		"segments missing":   each("index/*/*.zap", remove),
		"segments halved":    each("index/*/*.zap", halve),
		"its root halved":    each("index/*/*.bolt", halve),
		"every file empty":   each("index/*/*", empty),
		"dropped by reindex": func() { mcpdtest.Run(t, "reindex", "--data", server.Dir).Succeeded(t) },
	} {
		harm()
		server = server.Again()
		require.Equal(t, want, answers(t, server), name)
		server.Stop()
	}
	require.Contains(t, mcpdtest.Run(t, "reindex", "--data", t.TempDir()).Failed(t), "holds no store")
}

func TestRestoredBackupAnswersAsTheOriginalDid(t *testing.T) {
	t.Parallel()
	server := startUnscored(t, t.TempDir())
	fill(t, server)
	want := answers(t, server)
	backup, dir := filepath.Join(t.TempDir(), "backup"), t.TempDir()
	server.Run("backup", backup).Succeeded(t)
	require.Contains(t, server.Run("backup", backup).Failed(t), "--force")
	send(t, server, said{run: 9, text: "after the backup"})

	saved, err := os.ReadFile(backup)
	require.NoError(t, err)
	for content, complaint := range map[string]string{string(saved[:len(saved)-9]): "cut short", "not a backup": "not an mcpd backup"} {
		require.Contains(t, mcpdtest.Run(t, "restore", writeFile(t, "bad", content), "--data", dir).Failed(t), complaint)
	}
	require.Contains(t, mcpdtest.Run(t, "restore", backup, "--data", server.Dir).Failed(t), "another mcpd")
	mcpdtest.Run(t, "restore", backup, "--data", dir).Succeeded(t)
	require.Contains(t, mcpdtest.Run(t, "restore", backup, "--data", dir).Failed(t), "already holds a store")
	require.Empty(t, decodeFolder(t, dir).holding("zqdeleted"), "what awaited a purge is not in a backup")

	restored := startUnscored(t, dir)
	require.Equal(t, want, answers(t, restored))
	require.Contains(t, succeed(t, restored, http.MethodGet, "/v1/api/audit", ""), `"backup"`)
}

func TestDoctor(t *testing.T) {
	t.Parallel()
	server := startUnscored(t, t.TempDir())
	fill(t, server)
	doctor := func(wantExit int, want string, args ...string) {
		t.Helper()
		result := server.Run(append([]string{"doctor", "--data", server.Dir, "--listen", "127.0.0.1:0"}, args...)...)
		require.Equal(t, wantExit, result.ExitCode, result.Stdout)
		require.Contains(t, result.Stdout, want)
	}
	doctor(0, server.URL+" is ready")
	server.Stop()
	doctor(0, "every record can be read")
	doctor(0, "nothing redacts", "--no-redact")
	doctor(2, "unknown key project", "--config-file", writeFile(t, "mcpd.json", `{"project": {}}`))
	doctor(2, "--disable-plugin broken", "--plugins", filepath.Dir(writeFile(t, "broken.wasm", "not WebAssembly")))
	doctor(2, "nearly full", "--min-free-bytes", "1EiB")

	tables, err := filepath.Glob(filepath.Join(server.Dir, "records", "*.sst"))
	require.NoError(t, err)
	content, err := os.ReadFile(tables[0])
	require.NoError(t, err)
	copy(content[100:], strings.Repeat("rot", 10))
	require.NoError(t, os.WriteFile(tables[0], content, 0o600))
	doctor(2, "`mcpd restore`")
}

func TestFullDiskRefusesDataButServesReadsAndDeletes(t *testing.T) {
	t.Parallel()
	server := mcpdtest.Start(t)
	send(t, server, said{run: 1, text: "quince"}, said{run: 2, text: "quince"})
	server.Stop()

	server = mcpdtest.Start(t, "--data", server.Dir, "--min-free-bytes", "1EiB")
	for method, target := range map[string]string{http.MethodPost: "/v1/traces", http.MethodGet: "/readyz"} {
		status, reply := server.Send(method, target, exportOf(said{run: 3}))
		require.Equal(t, http.StatusServiceUnavailable, status)
		require.Contains(t, reply, "--min-free-bytes")
	}
	succeed(t, server, http.MethodDelete, "/v1/api/traces/"+runID(1), "")
	server.Run("purge").Succeeded(t)
	require.Len(t, find(t, server, "quince"), 1)
}

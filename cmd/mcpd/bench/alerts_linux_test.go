package bench

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
)

// BenchmarkAlerts measures 100 alerts on a million runs: the share of a core that they take while
// 1,200 runs lie in their window, as at two runs a second, and what they do to ingest.
func BenchmarkAlerts(b *testing.B) {
	const watched, window, observed = 100, 2 * time.Minute, 30 * time.Second
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	config := filepath.Join(b.TempDir(), "config.json")
	require.NoError(b, os.WriteFile(config, fmt.Appendf(nil, `{"channels":{"oncall":{"url":%q}}}`, receiver.URL), 0o600))
	server, w, sent := mcpdtest.Start(b, "--config-file", config), newWriter(), 0
	ingest := func(runs int) time.Duration {
		steps := w.steps(shape{runs: runs, calls: 1, turnBytes: 60, historyTurns: 1})
		for i := range steps {
			steps[i].run += sent
		}
		sent += runs
		took, err := send(http1, server.URL+"/v1/traces", protobuf, otlpBodies(b, steps, batch, proto))
		require.NoError(b, err)
		return took
	}
	for range 9 {
		ingest(100_000)
	}
	without := ingest(100_000)
	time.Sleep(window) // so that the million have left the alerts' window
	ingest(1200)

	measures := []string{"runs", "error_rate", "cost", "duration_p95"}
	for i := range watched {
		filters := []string{"q=" + quote(uint64(i)), "phrase=" + quote(uint64(i), 1), "model=gpt-4o", "user_id=" + rareUser, ""}
		status, reply := server.Send(http.MethodPut, fmt.Sprint("/v1/api/views/", i), fmt.Sprintf(
			`{"filter":%q,"alert":{"measure":%q,"above":0.5,"over":"%.0fs","channel":"oncall"}}`,
			filters[i%len(filters)], measures[i%len(measures)], window.Seconds()))
		require.Equal(b, http.StatusOK, status, reply)
	}
	before := cpuSeconds(b, server)
	time.Sleep(observed)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*(cpuSeconds(b, server)-before)/observed.Seconds(), "%-of-a-core")
	b.ReportMetric(100*(ingest(100_000).Seconds()/without.Seconds()-1), "%-slower-ingest")
}

func cpuSeconds(b *testing.B, server *mcpdtest.Server) float64 {
	process, err := procfs.NewProc(server.PID())
	require.NoError(b, err)
	stat, err := process.Stat()
	require.NoError(b, err)
	return stat.CPUTime()
}

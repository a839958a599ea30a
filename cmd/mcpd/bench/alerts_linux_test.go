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
// 1,200 runs lie in their window, and how much longer a burst of 100,000 more takes. Checks may be put
// off until after a burst, so it also gives their share of a core over the 30 seconds from its start.
// With -short it has a fifth of the million.
func BenchmarkAlerts(b *testing.B) {
	const watched, window, observed = 100, time.Minute, 30 * time.Second
	const burst = 100_000
	stored := 1_000_000
	if testing.Short() {
		stored /= 5
	}
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	config := filepath.Join(b.TempDir(), "config.json")
	channels := fmt.Appendf(nil, `{"channels":{"oncall":{"url":%q}}}`, receiver.URL)
	require.NoError(b, os.WriteFile(config, channels, 0o600))
	server, w, sent := mcpdtest.Start(b, "--config-file", config), newWriter(), 0
	bodies := func(runs int) [][]byte {
		steps := w.steps(shape{runs: runs, calls: 1, turnBytes: 60, historyTurns: 1})
		for i := range steps {
			steps[i].run += sent
		}
		sent += runs
		return otlpBodies(b, steps, batch, proto)
	}
	ingest := func(bodies [][]byte) time.Duration {
		took, err := send(http1, server.URL+"/v1/traces", protobuf, bodies)
		require.NoError(b, err)
		return took
	}
	// observe returns how long an ingest takes, and the server's share of a core from its start on.
	observe := func(bodies [][]byte) (took time.Duration, percent float64) {
		before := cpuSeconds(b, server)
		took = ingest(bodies)
		time.Sleep(observed - took)
		return took, 100 * (cpuSeconds(b, server) - before) / max(observed, took).Seconds()
	}
	for sent < stored-burst {
		ingest(bodies(burst))
	}
	without, busyWithout := observe(bodies(burst))
	time.Sleep(window + without - observed) // so that the million have left the alerts' window
	ingest(bodies(1200))

	measures := []string{"runs", "error_rate", "cost", "duration_p95"}
	for i := range watched {
		filters := []string{
			"q=" + quote(uint64(i)), "phrase=" + quote(uint64(i), 1), "model=gpt-4o", "user_id=" + rareUser, "",
		}
		status, reply := server.Send(http.MethodPut, fmt.Sprint("/v1/api/views/", i), fmt.Sprintf(
			`{"filter":%q,"alert":{"measure":%q,"above":0.5,"over":"%.0fs","channel":"oncall"}}`,
			filters[i%len(filters)], measures[i%len(measures)], window.Seconds()))
		require.Equal(b, http.StatusOK, status, reply)
	}
	_, idle := observe(nil)
	with, busyWith := observe(bodies(burst))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(idle, "%-of-a-core")
	b.ReportMetric(100*(with.Seconds()/without.Seconds()-1), "%-slower-ingest")
	b.ReportMetric(busyWith-busyWithout, "%-of-a-core-around-a-burst")
	b.Logf("the burst took %s without the alerts, and %s with them", without, with)
}

func cpuSeconds(b *testing.B, server *mcpdtest.Server) float64 {
	process, err := procfs.NewProc(server.PID())
	require.NoError(b, err)
	stat, err := process.Stat()
	require.NoError(b, err)
	return stat.CPUTime()
}

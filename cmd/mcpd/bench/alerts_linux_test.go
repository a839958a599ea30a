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

// BenchmarkAlerts measures 100 alerts on a million runs: their share of a core while 1,200 runs lie in
// their window, and what they take from a flood that lasts long enough for each to be checked. The same
// flood is sent without alerts before and after, since the store grows.
func BenchmarkAlerts(b *testing.B) {
	const burst, burstsInFlood, quietTime = 100_000, 10, 30 * time.Second
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	config := filepath.Join(b.TempDir(), "config.json")
	channels := fmt.Appendf(nil, `{"channels":{"oncall":{"url":%q}}}`, receiver.URL)
	require.NoError(b, os.WriteFile(config, channels, 0o600))
	server, w, sent := mcpdtest.Start(b, "--config-file", config), newWriter(), 0
	ingest := func(runs int) float64 {
		steps := w.steps(shape{runs: runs, calls: 1, turnBytes: 60, historyTurns: 1})
		for i := range steps {
			steps[i].run += sent
		}
		sent += runs
		took, err := send(http1, server.URL+"/v1/traces", protobuf, otlpBodies(b, steps, batch, proto))
		require.NoError(b, err)
		return took.Seconds()
	}
	flood := func() (seconds, cpu float64) {
		before := cpuSeconds(b, server)
		for range burstsInFlood {
			seconds += ingest(burst)
		}
		return seconds, cpuSeconds(b, server) - before
	}
	secondsBefore, cpuBefore := flood()

	time.Sleep(alertWindow) // so that the flood has left it
	ingest(1200)
	saveAlerts(b, server)
	quietCPU := cpuSeconds(b, server)
	time.Sleep(quietTime)
	quietCPU = cpuSeconds(b, server) - quietCPU
	began := time.Now()
	seconds, cpu := flood()
	lasted := time.Since(began)

	for i := range alertCount {
		status, reply := server.Send(http.MethodDelete, fmt.Sprint("/v1/api/views/", i), "")
		require.Less(b, status, http.StatusMultipleChoices, reply)
	}
	secondsAfter, cpuAfter := flood()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*quietCPU/quietTime.Seconds(), "%-of-a-core")
	b.ReportMetric(100*(cpu-(cpuBefore+cpuAfter)/2)/lasted.Seconds(), "%-of-a-core-in-a-flood")
	b.ReportMetric(100*(2*seconds/(secondsBefore+secondsAfter)-1), "%-slower-ingest")
	b.Logf("ingest took %.1f s before the alerts, %.1f s of %s with them, and %.1f s after",
		secondsBefore, seconds, lasted.Round(time.Second), secondsAfter)
}

const (
	alertCount  = 100
	alertWindow = time.Minute
)

// saveAlerts watches words, phrases, a model, a user and all runs. A phrase reads each run that has
// all of its words, and these are about as common as "full" and "refund" are in English.
func saveAlerts(b *testing.B, server *mcpdtest.Server) {
	measures := []string{"runs", "error_rate", "cost", "duration_p95"}
	for i := range uint64(alertCount) {
		filters := []string{
			"q=" + quote(i), "phrase=" + quote(100+i, 300+10*i), "model=gpt-4o", "user_id=" + rareUser, "",
		}
		status, reply := server.Send(http.MethodPut, fmt.Sprint("/v1/api/views/", i), fmt.Sprintf(
			`{"filter":%q,"alert":{"measure":%q,"above":0.5,"over":"%.0fs","channel":"oncall"}}`,
			filters[int(i)%len(filters)], measures[int(i)%len(measures)], alertWindow.Seconds()))
		require.Equal(b, http.StatusOK, status, reply)
	}
}

func cpuSeconds(b *testing.B, server *mcpdtest.Server) float64 {
	process, err := procfs.NewProc(server.PID())
	require.NoError(b, err)
	stat, err := process.Stat()
	require.NoError(b, err)
	return stat.CPUTime()
}

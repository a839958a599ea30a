package bench

import (
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/core/coretest"
)

// contender is a server that can be sent OTLP and asked the yardstick's questions.
type contender struct {
	name    string
	command func(address, dir string) *exec.Cmd
	// ingest is a path. find and open return a path with its query.
	ingest string
	find   func(words []string) string
	open   func(traceID string) string
}

func mcpdAt(name, binary string) contender {
	return contender{
		name: name, ingest: "/v1/traces",
		command: func(address, dir string) *exec.Cmd {
			return exec.Command(binary, "serve", "--listen", address, "--data", dir)
		},
		find: func(words []string) string { return "/v1/api/traces?q=" + url.QueryEscape(strings.Join(words, " ")) },
		open: func(id string) string { return "/v1/api/traces/" + id },
	}
}

// victoriaAt searches only the output, which is where the benchmark's quotes lie.
func victoriaAt(binary string) contender {
	query := func(logsQL string) string { return "/select/logsql/query?query=" + url.QueryEscape(logsQL) }
	return contender{
		name: "VictoriaTraces", ingest: "/insert/opentelemetry/v1/traces",
		command: func(address, dir string) *exec.Cmd {
			return exec.Command(binary, "-httpListenAddr", address, "-storageDataPath", dir)
		},
		find: func(words []string) string {
			const newestRuns = " | stats by (trace_id) min(_time) start | sort by (start desc) limit 50"
			return query(`"span_attr:gen_ai.output.messages":(` + strings.Join(words, " ") + ")" + newestRuns)
		},
		open: func(id string) string { return query("trace_id:=" + id) },
	}
}

// BenchmarkYardstick sends the same stream to each server in turn, and asks each the same questions.
// MCPD_BENCH_OTHER names another mcpd binary to compare, and MCPD_BENCH_VICTORIA VictoriaTraces'.
func BenchmarkYardstick(b *testing.B) {
	contenders := []contender{mcpdAt("mcpd", mcpdtest.Binary(b))}
	if binary := os.Getenv("MCPD_BENCH_OTHER"); binary != "" {
		contenders = append(contenders, mcpdAt("other", binary))
	}
	if binary := os.Getenv("MCPD_BENCH_VICTORIA"); binary != "" {
		contenders = append(contenders, victoriaAt(binary))
	}
	for _, workload := range []struct {
		name string
		shape
	}{
		{"agent", agents},
		{"chat", shape{runs: 30_000, calls: 1, turnBytes: 2000, historyTurns: 1}},
		{"thin", shape{runs: 30_000, calls: 7, turnBytes: 20, historyTurns: 1}},
	} {
		b.Run(workload.name, func(b *testing.B) {
			steps := newWriter().steps(workload.shape)
			bodies := otlpBodies(b, steps, batch, proto)
			for _, c := range contenders {
				b.Run(c.name, func(b *testing.B) { c.measure(b, steps, bodies) })
			}
		})
	}
}

func (c contender) measure(b *testing.B, steps []step, bodies [][]byte) {
	dir := b.TempDir()
	server := c.start(b, dir)
	calls := slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return s.output == "" })

	// The clock runs until the last words can be found, since a server may answer before it indexes.
	began := time.Now()
	_, err := send(http1, server.URL+c.ingest, protobuf, bodies)
	require.NoError(b, err)
	last := calls[len(calls)-1]
	require.Eventually(b, func() bool {
		_, reply := server.Send(http.MethodGet, c.find(last.rarestWords(4)), "")
		return strings.Contains(reply, last.traceID())
	}, mcpdtest.Patience, time.Millisecond)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(steps))/time.Since(began).Seconds(), "spans/s")

	// No question is asked twice, so a cache of answers gains nothing.
	const questions = 31
	for name, question := range map[string]func(i int, of step) string{
		"quote":       func(_ int, of step) string { return c.find(of.rarestWords(4)) },
		"common-word": func(i int, _ step) string { return c.find([]string{word(uint64(i))}) },
		"open":        func(_ int, of step) string { return c.open(of.traceID()) },
	} {
		times := make([]time.Duration, questions)
		for i := range times {
			began := time.Now()
			status, reply := server.Send(http.MethodGet, question(i, calls[i*len(calls)/questions]), "")
			times[i] = time.Since(began)
			require.Equal(b, http.StatusOK, status, reply)
			require.Regexp(b, `"trace_id":"[0-9a-f]{32}"`, reply, "%s found nothing", name)
		}
		slices.Sort(times)
		report(b, name, times[questions/2])
	}

	process, err := procfs.NewProc(server.PID())
	require.NoError(b, err)
	status, err := process.NewStatus()
	require.NoError(b, err)
	b.ReportMetric(float64(status.VmHWM)/1e6, "peak-MB")
	server.Stop()
	b.ReportMetric(allocatedBytes(b, dir)/1e6, "disk-MB")
}

func (c contender) start(b *testing.B, dir string) *mcpdtest.Server {
	address := "127.0.0.1:" + coretest.FreePort(b)
	server := mcpdtest.Launch(b, c.command(address, dir))
	server.URL = "http://" + address
	require.Eventually(b, func() bool { return accepted(http1.Get(server.URL)) == nil }, mcpdtest.Patience, 10*time.Millisecond)
	return server
}

func (s step) traceID() string { return coretest.TraceID(s.run).String() }

// rarestWords returns some of what a call said. The longer a made-up word is, the rarer.
func (s step) rarestWords(count int) []string {
	_, content, _ := strings.Cut(s.output, `"content":"`)
	said, _, _ := strings.Cut(content, `"`)
	words := strings.Fields(said)
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	return words[:min(count, len(words))]
}

func allocatedBytes(b *testing.B, dir string) (total float64) {
	const blockBytes = 512
	require.NoError(b, filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			total += float64(info.Sys().(*syscall.Stat_t).Blocks * blockBytes)
		}
		return err
	}))
	return total
}

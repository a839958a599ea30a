package e2e_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	client "github.com/mcpd/mcpd/clients/go"
	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
)

// watchMemory samples the memory of a server that no file backs, and returns a function that gives
// the peak. A cgroup kills for that memory, whereas it takes mapped files' pages back.
func watchMemory(server *mcpdtest.Server) func() int64 {
	anonymous := regexp.MustCompile(`RssAnon:\s+(\d+) kB`)
	var peak atomic.Int64
	go func() {
		for range time.Tick(10 * time.Millisecond) {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.PID()))
			match := anonymous.FindSubmatch(status)
			if match == nil {
				return // the server has ended
			}
			kibibytes, _ := strconv.ParseInt(string(match[1]), 10, 64)
			peak.Store(max(peak.Load(), kibibytes<<10))
		}
	}()
	return peak.Load
}

// gzipBomb inflates to a gibibyte.
func gzipBomb(t *testing.T) string {
	var member bytes.Buffer
	compressor := gzip.NewWriter(&member)
	_, err := compressor.Write(bytes.Repeat([]byte(" "), 1<<20))
	require.NoError(t, errors.Join(err, compressor.Close()))
	return strings.Repeat(member.String(), 1<<10)
}

func TestOverloadIsRefusedWithinTheMemoryLimit(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the peak of memory is read from /proc")
	}
	const senders, steps, memory = 64, 500, 1_000_000_000
	server := mcpdtest.Start(t, "--memory-limit", strconv.Itoa(memory))
	peakMemory := watchMemory(server)

	// One batch of 10 MB, in which each sender puts its own run and makes every text its own.
	random := rand.New(rand.NewPCG(4, 0))
	var calls []said
	for step := range steps {
		calls = append(calls, said{run: 0xabcdef, step: step, text: prose(random, 20_000) + "SENDER"})
	}
	batch := exportOf(calls...)

	var load sync.WaitGroup
	var acknowledged sync.Map
	var refusals atomic.Int64
	for run := 1; run <= senders; run++ {
		body := strings.ReplaceAll(strings.ReplaceAll(batch, runID(0xabcdef), runID(run)), "SENDER", markerOf(run, 0))
		load.Go(func() {
			for again := true; again; again = thorough {
				err := export(t.Context(), server.Client(""), body)
				if err == nil {
					acknowledged.Store(run, true)
					return
				}
				refusal, _ := errors.AsType[*client.Error](err)
				if !assert.True(t, refusal != nil && refusal.Status == http.StatusServiceUnavailable, "%v", err) {
					return
				}
				refusals.Add(1)
				time.Sleep(time.Second)
			}
		})
	}

	bomb := gzipBomb(t)
	deep := `{"resourceSpans":[{"resource":{"attributes":[{"key":"k","value":` + strings.Repeat(`{"arrayValue":{"values":[`, 100_000)
	refused := func(body string, headers ...string) (int, string) {
		return server.Send(http.MethodPost, "/v1/traces", body, headers...)
	}
	for range 2 {
		status, _ := refused(bomb, "Content-Encoding", "gzip")
		require.Contains(t, []int{http.StatusRequestEntityTooLarge, http.StatusServiceUnavailable}, status)
		status, _ = refused(deep)
		require.Contains(t, []int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusServiceUnavailable}, status)
		succeed(t, server, http.MethodGet, "/v1/api/traces", "")
	}
	load.Wait()

	status, reply := refused(bomb, "Content-Encoding", "gzip")
	require.Equal(t, http.StatusRequestEntityTooLarge, status)
	require.Contains(t, reply, "limit")
	_, reply = refused(deep)
	require.Contains(t, reply, "200", "the refusal names the limit of nesting")

	stored := 0
	for run := range acknowledged.Range {
		require.Equal(t, map[string]int{runID(run.(int)): steps}, find(t, server, markerOf(run.(int), 0)))
		stored++
	}
	require.NotZero(t, stored)
	require.Contains(t, succeed(t, server, http.MethodGet, "/metrics", ""), "\nmcpd_inflight_bytes 0\n")
	peak := peakMemory()
	t.Logf("%d batches stored, %d refusals, peak memory %d MB", stored, refusals.Load(), peak/1e6)
	require.Positive(t, peak)
	require.Less(t, peak, int64(memory))
}

func TestLoweredLimitsAreNamedAndCounted(t *testing.T) {
	t.Parallel()
	server := mcpdtest.Start(t, "--max-body-bytes", "64KiB", "--max-batch-signals", "2")
	send(t, server, said{run: 1}, said{run: 2, text: strings.Repeat("word ", 12_000)})
	for body, limit := range map[string]string{
		exportOf(said{run: 3}, said{run: 4}, said{run: 5}):            "limit of 2",
		exportOf(said{run: 6, text: strings.Repeat("word ", 14_000)}): "64 KiB",
	} {
		status, reply := server.Send(http.MethodPost, "/v1/traces", body)
		require.Equal(t, http.StatusRequestEntityTooLarge, status)
		require.Contains(t, reply, limit)
	}
	require.Len(t, spanCounts(t, server, ""), 2)
	require.Contains(t, succeed(t, server, http.MethodGet, "/metrics", ""), "\nmcpd_requests_too_large_total 2\n")
}

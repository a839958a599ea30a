package bench

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/core/coretest"
)

// Each benchmark does its work once, whatever b.N is, and reports figures of its own.

const (
	senders  = 4
	batch    = 256
	protobuf = "application/x-protobuf"
)

var (
	agents = shape{runs: 4000, calls: 9, promptBytes: 4000, turnBytes: 250, historyTurns: 100}
	small  = shape{runs: 100_000, calls: 3, promptBytes: 200, turnBytes: 80, historyTurns: 100}
	proto  = new(ptrace.ProtoMarshaler)
)

// send posts the bodies from four connections, and returns how long that took.
func send(client *http.Client, target, contentType string, bodies [][]byte) (time.Duration, error) {
	work := make(chan []byte, len(bodies))
	for _, body := range bodies {
		work <- body
	}
	close(work)
	began, failures := time.Now(), make([]error, senders)
	var all sync.WaitGroup
	for i := range senders {
		all.Go(func() {
			for body := range work {
				failures[i] = errors.Join(failures[i], accepted(client.Post(target, contentType, bytes.NewReader(body))))
			}
		})
	}
	all.Wait()
	return time.Since(began), errors.Join(failures...)
}

func accepted(response *http.Response, err error) error {
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		reply, _ := io.ReadAll(response.Body)
		return fmt.Errorf("%s: %.200q", response.Status, reply)
	}
	_, err = io.Copy(io.Discard, response.Body)
	if status := response.Header.Get("Grpc-Status") + response.Trailer.Get("Grpc-Status"); status != "" && status != "0" {
		return errors.New("gRPC status " + status)
	}
	return err
}

var http1 = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 2 * senders}}

func load(b *testing.B, client *http.Client, target, contentType string, bodies [][]byte, records int) {
	took, err := send(client, target, contentType, bodies)
	require.NoError(b, err)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(records)/took.Seconds(), "records/s")
	b.ReportMetric(float64(len(slices.Concat(bodies...)))/1e6/took.Seconds(), "MB/s")
}

// filled returns a server that has been sent the steps.
func filled(b *testing.B, steps []step, batch int, args ...string) *mcpdtest.Server {
	bodies := otlpBodies(b, steps, batch, proto)
	server := mcpdtest.Start(b, args...)
	load(b, http1, server.URL+"/v1/traces", protobuf, bodies, len(steps))
	return server
}

func timed(b *testing.B, server *mcpdtest.Server, target string) time.Duration {
	began := time.Now()
	require.NoError(b, accepted(http1.Get(server.URL+"/v1/api/"+target)), target)
	return time.Since(began)
}

// ask reports the median time of a request.
func ask(b *testing.B, server *mcpdtest.Server, name, target string) {
	times := make([]time.Duration, 5)
	for i := range times {
		times[i] = timed(b, server, target)
	}
	slices.Sort(times)
	report(b, name, times[len(times)/2])
}

func report(b *testing.B, name string, took time.Duration) {
	b.ReportMetric(took.Seconds()*1e3, name+"-ms")
}

func quote(words ...uint64) string {
	var typed []string
	for _, n := range words {
		typed = append(typed, word(n))
	}
	return url.QueryEscape(strings.Join(typed, " "))
}

func BenchmarkWaysIn(b *testing.B) {
	steps := newWriter().steps(agents)
	b.Run("protobuf", func(b *testing.B) { filled(b, steps, batch) })
	b.Run("JSON", func(b *testing.B) {
		load(b, http1, mcpdtest.Start(b).URL+"/v1/traces", "application/json", otlpBodies(b, steps, batch, new(ptrace.JSONMarshaler)), len(steps))
	})
	b.Run("native", func(b *testing.B) {
		load(b, http1, mcpdtest.Start(b).URL+"/v1/ingest", "application/json", nativeBodies(b, steps, batch), len(steps))
	})
	b.Run("gRPC", func(b *testing.B) {
		bodies := otlpBodies(b, steps, batch, proto)
		for i, body := range bodies {
			bodies[i] = append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(body))), body...)
		}
		protocols := new(http.Protocols)
		protocols.SetUnencryptedHTTP2(true)
		target := mcpdtest.Start(b).URL + "/opentelemetry.proto.collector.trace.v1.TraceService/Export"
		load(b, &http.Client{Transport: &http.Transport{Protocols: protocols}}, target, "application/grpc", bodies, len(steps))
	})
	b.Run("one span a request", func(b *testing.B) { filled(b, steps[:10_000], 1) })
}

func BenchmarkQueriesDuringIngest(b *testing.B) {
	bodies, server := otlpBodies(b, newWriter().steps(agents), batch, proto), mcpdtest.Start(b)
	done := make(chan error)
	go func() {
		_, err := send(http1, server.URL+"/v1/traces", protobuf, bodies)
		done <- err
	}()
	var times []time.Duration
	for n := uint64(0); ; n++ {
		select {
		case err := <-done:
			require.NoError(b, err)
			slices.Sort(times)
			report(b, "median", times[len(times)/2])
			report(b, "p95", times[len(times)*95/100])
			return
		default:
			times = append(times, timed(b, server, "traces?q="+quote(n%50, 50+n%100, 150+n%200)))
		}
	}
}

func BenchmarkLongRun(b *testing.B) {
	steps := newWriter().steps(shape{runs: 1, calls: 10_000, promptBytes: 2000, turnBytes: 200, historyTurns: 10})
	run := "traces/" + coretest.TraceID(1).String()
	b.Run("in batches", func(b *testing.B) {
		server := filled(b, steps, batch)
		ask(b, server, "outline", run+"/outline")
		ask(b, server, "step", run+"/spans/"+coretest.SpanID(5000).String())
		ask(b, server, "whole", run)
	})
	b.Run("one span a request", func(b *testing.B) { filled(b, steps, 1) })
}

func BenchmarkMegabytePrompts(b *testing.B) {
	server := filled(b, newWriter().steps(shape{runs: 200, calls: 1, turnBytes: 1 << 20, historyTurns: 1}), 8)
	ask(b, server, "quote", "traces?q="+quote(3, 40, 500))
	ask(b, server, "phrase", "traces?q="+word(0)+"-"+word(1))
	ask(b, server, "open", "traces/"+coretest.TraceID(100).String())
}

func BenchmarkChinese(b *testing.B) {
	w := newWriter()
	w.chinese = true
	server := filled(b, w.steps(agents), batch)
	ask(b, server, "two-characters", "traces?q="+url.QueryEscape("丂七"))
	ask(b, server, "four-characters", "traces?q="+url.QueryEscape("一丁丂七"))
}

func BenchmarkLogs(b *testing.B) {
	server := mcpdtest.Start(b)
	load(b, http1, server.URL+"/v1/logs", protobuf, newWriter().logBodies(b, 400, 500), 200_000)
	ask(b, server, "page", "logs")
	ask(b, server, "rare-word", "logs?q="+quote(20_000))
}

func BenchmarkMetrics(b *testing.B) {
	server := mcpdtest.Start(b)
	load(b, http1, server.URL+"/v1/metrics", protobuf, metricBodies(b, 400, 500), 200_000)
	ask(b, server, "grouped", "metrics?name=requests.3&agg=sum&group_by=route")
}

func BenchmarkAWeekOfRuns(b *testing.B) {
	server := filled(b, newWriter().steps(small), batch)
	ask(b, server, "summary", "analytics/summary?from=-7d")
	ask(b, server, "cost-by-model", "analytics/cost?from=-7d&bucket=1h")
	ask(b, server, "common-word-rare-filter", "traces?sort=duration&user_id="+rareUser+"&q="+quote(0))
	var slowest time.Duration
	for _, sort := range []string{"start_time", "duration", "cost", "span_count", "score", "tokens"} {
		for _, order := range []string{"asc", "desc"} {
			slowest = max(slowest, timed(b, server, "traces?q="+quote(0)+"&sort="+sort+"&order="+order))
		}
	}
	report(b, "slowest-sort", slowest)
	ask(b, server, "words-never-together", "traces?q="+word(0)+"+agent") // only roots say "agent"

	server.Kill()
	began := time.Now()
	server = server.Again()
	report(b, "restart-after-kill", time.Since(began))

	status, reply := server.Send(http.MethodDelete, "/v1/api/traces/"+coretest.TraceID(50_000).String(), "")
	require.Equal(b, http.StatusOK, status, reply)
	began = time.Now()
	server.Run("purge").Succeeded(b)
	report(b, "purge", time.Since(began))

	began = time.Now()
	server.Run("plugin", "backfill", "standard-scorers").Succeeded(b)
	report(b, "backfill", time.Since(began))
}

func BenchmarkLiveScorers(b *testing.B) {
	config := filepath.Join(b.TempDir(), "config.json")
	require.NoError(b, os.WriteFile(config, []byte(`{"plugins":{"standard-scorers":{"live":["answered","no_errors"]}}}`), 0o600))
	server := filled(b, newWriter().steps(agents), batch, "--config-file", config)
	began := time.Now()
	require.Eventually(b, func() bool {
		var scored struct{ Traces []struct{} }
		server.Get("/v1/api/traces?has_score=answered&limit=1&from=-62m", &scored)
		return len(scored.Traces) > 0
	}, mcpdtest.Patience, 10*time.Millisecond)
	report(b, "last-score", time.Since(began))
}

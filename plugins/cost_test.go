package plugins_test

import (
	"encoding/binary"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/plugintest"
)

// agentRuns returns support conversations of 19 steps, in which each model call carries the
// history, and each customer gives an address and a badge number.
func agentRuns(rng *rand.Rand, count int) (batch core.Batch) {
	for range count {
		root := core.Span{Name: "support", Kind: core.KindAgentRun, Status: core.StatusOK, StartTime: core.Now(), Correlation: core.Correlation{Project: "default"}}
		binary.BigEndian.PutUint64(root.TraceID[:], rng.Uint64())
		root.SpanID[0], root.EndTime = 1, root.StartTime.Add(time.Second)
		batch.Spans = append(batch.Spans, root)
		step := func(number int, kind core.SpanKind, input, output string) {
			s := root
			s.SpanID[1], s.ParentSpanID, s.Kind = byte(1+number), root.SpanID, kind
			s.Input, s.Output = core.SentPayload(input), core.SentPayload(output)
			batch.Spans = append(batch.Spans, s)
		}
		history := []string{message("system", strings.Repeat(prose, 25)), message("user", redraw(rng, "I am ana0000@example.org, badge EMP-000000."))}
		for turn := range 18 {
			if turn%3 == 1 {
				result := redraw(rng, "["+toolResult+", "+toolResult+"]")
				step(turn, core.KindToolCall, redraw(rng, `{"booking_id":"ZK0000"}`), result)
				history = append(history, message("tool", result))
				continue
			}
			answer := message("assistant", redraw(rng, prose))
			step(turn, core.KindModelGeneration, "["+strings.Join(history, ",")+"]", "["+answer+"]")
			history = append(history, answer)
		}
	}
	return batch
}

// BenchmarkIngestWithADroppedInRule sends the same runs in turn to a store with the bundled plugins
// and to one that also has a Go plugin whose rule has a trigger, a pattern and a check. The figure is
// the median extra time. Decoding is left out, so the share of a whole request is smaller.
func BenchmarkIngestWithADroppedInRule(b *testing.B) {
	hosts := [2]*plugins.Host{
		plugintest.Open(b, plugins.Config{}),
		plugintest.Open(b, plugins.Config{Dir: filepath.Dir(plugintest.Build(b, "testplugins/badge"))}),
	}
	var pipelines [2]*ingest.Pipeline
	for i, host := range hosts {
		pipelines[i], _ = plugintest.Pipeline(b, host)
	}
	var ratios []float64
	for seed := uint64(0); b.Loop(); seed++ {
		var took [2]float64
		for _, i := range [2]uint64{seed % 2, 1 - seed%2} {
			batch := agentRuns(rand.New(rand.NewPCG(seed, 0)), 25)
			began := time.Now()
			require.NoError(b, pipelines[i].Ingest(b.Context(), &batch))
			took[i] = time.Since(began).Seconds()
		}
		ratios = append(ratios, took[1]/took[0])
	}
	require.Positive(b, hosts[1].Snapshot().Named("badge").Stats().Hits["badge"])
	slices.Sort(ratios)
	b.ReportMetric(100*(ratios[len(ratios)/2]-1), "%-extra")
}

package enrichtest_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/plugins/models"
	"github.com/mcpd/mcpd/plugins/models/modeltest"
)

// chats returns runs of ten steps, with a different kilobyte of text in each step.
func chats(first, count int) *core.Batch {
	var batch core.Batch
	for n := first; n < first+count; n++ {
		for step := range 10 {
			span := root(n, strings.Repeat(fmt.Sprintf("Yes, parcel %d left depot %d this morning. ", n, step), 24))
			if step > 0 {
				span.ParentSpanID, span.SpanID, span.Kind = span.SpanID, core.SpanID{byte(step)}, core.KindModelGeneration
			}
			batch.Spans = append(batch.Spans, span)
		}
	}
	return &batch
}

// BenchmarkJudging has a model that takes a second, and one sender that never rests. In each turn
// the sender is timed beside the judge at full stretch, and then with the judge stopped. The figures
// are the calls as a share of what concurrent_calls allows, and the median loss of ingest.
func BenchmarkJudging(b *testing.B) {
	const concurrentCalls, stretch, requestRuns = 16, 4 * time.Second, 20
	j := &judged{rig: newRig(b, enrich.Config{Poll: 500 * time.Millisecond}, "llm-judge", polite)}
	j.model = modeltest.Start(b, func(w http.ResponseWriter, call *modeltest.Call) {
		time.Sleep(time.Second)
		modeltest.Echoes(w, call)
	})
	j.grant(models.Settings{ConcurrentCalls: concurrentCalls, CallsPerDay: new(int64(1e6)), DollarsPerDay: new(1e3)})
	sent := 0
	ingestRate := func() float64 {
		began, first := time.Now(), sent
		for time.Since(began) < stretch {
			require.NoError(b, j.pipeline.Ingest(b.Context(), chats(sent+1, requestRuns)))
			sent += requestRuns
		}
		return float64(sent-first) / time.Since(began).Seconds()
	}
	ingestRate() // which leaves the judge a backlog

	var losses []float64
	var calls int
	var judging time.Duration
	for b.Loop() {
		begun := len(j.model.Calls())
		j.until("calls are under way", func() bool { return len(j.model.Calls()) >= begun+concurrentCalls })
		// Starting between two waves of calls keeps a whole wave from falling just inside or outside.
		time.Sleep(time.Second / 2)
		begun, began := len(j.model.Calls()), time.Now()
		beside := ingestRate()
		calls += len(j.model.Calls()) - begun
		judging += time.Since(began)

		j.stop()
		time.Sleep(time.Second) // for the calls under way
		losses = append(losses, 1-beside/ingestRate())
		j.start()
	}
	slices.Sort(losses)
	b.ReportMetric(100*float64(calls)/judging.Seconds()/concurrentCalls, "%-of-limit")
	b.ReportMetric(100*losses[len(losses)/2], "%-less-ingest")
	b.ReportMetric(0, "ns/op")
}

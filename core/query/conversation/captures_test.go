package conversation_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/otlp"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/store/rollup"
)

func capturedRuns(t *testing.T, library string) map[core.TraceID][]core.Span {
	files, err := filepath.Glob(filepath.Join(library, "*-traces.*"))
	require.NoError(t, err)
	runs := map[core.TraceID][]core.Span{}
	for _, file := range files {
		body, err := os.ReadFile(file)
		require.NoError(t, err)
		if filepath.Ext(file) == ".json" {
			body, err = otlp.AppendProtobuf(nil, otlp.Traces, body)
			require.NoError(t, err)
		}
		decoded, err := otlp.Decode(otlp.Traces, body, otlp.Options{})
		require.NoError(t, err)
		for _, span := range decoded.Batch.Spans {
			runs[span.TraceID] = append(runs[span.TraceID], span)
		}
	}
	return runs
}

// rowOf brings a run's spans into the form and order in which a store returns them, and returns its row.
func rowOf(spans []core.Span) core.Run {
	for i := range spans {
		spans[i].Derive()
	}
	slices.SortFunc(spans, func(a, b core.Span) int {
		return cmp.Or(cmp.Compare(a.StartTime, b.StartTime), slices.Compare(a.SpanID[:], b.SpanID[:]))
	})
	row, _ := rollup.Of("", spans[0].TraceID, spans).Row()
	return row
}

// Each library traced the same agent, which calls one tool, and the same call that fails.
func TestRealLibrariesTellTheSameConversation(t *testing.T) {
	libraries, err := filepath.Glob("../../decode/otlp/testdata/captures/*/expect.json")
	require.NoError(t, err)
	require.NotEmpty(t, libraries)
	for _, library := range libraries {
		library = filepath.Dir(library)
		if filepath.Base(library) == "otel-openai" {
			continue // its messages come as logs
		}
		t.Run(filepath.Base(library), func(t *testing.T) {
			var told []string
			for _, spans := range capturedRuns(t, library) {
				run := rowOf(spans)
				question, answer := conversation.Question(&run, spans), conversation.Answer(&run, spans)
				switch {
				case run.Status == core.StatusError:
					require.Equal(t, []string{"Please cancel my subscription immediately.", ""},
						[]string{question, answer})
					told = append(told, "failure")
				case run.ToolCount > 0:
					require.Regexp(t, `(?s)^My parcel with my printed résumé.*example\.com\.$`, question)
					require.Regexp(t, `^Sorry about the delay\..*£42\.50\.$`, answer)
					require.True(t, slices.ContainsFunc(spans, asksForOrder), "a model asks for the tool")
					told = append(told, "agent")
				}
			}
			require.ElementsMatch(t, []string{"agent", "failure"}, told)
		})
	}
}

func asksForOrder(span core.Span) bool {
	calls := slices.Collect(conversation.Output(&span).Parts(conversation.ToolCall))
	return len(calls) == 1 && calls[0].Name == "lookup_order" && calls[0].Value.JSON() == `{"order_id":"A-1042"}`
}

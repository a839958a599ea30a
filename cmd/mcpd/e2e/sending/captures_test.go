package sending

import (
	"cmp"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
)

const (
	captures        = "../../../../core/decode/otlp/testdata/captures"
	capturedAddress = "jane.doe@example.com"
)

type capturedRequest struct {
	File, Path  string
	ContentType string `json:"content_type"`
}

type tokens struct {
	Input  int64 `json:"input_tokens"`
	Output int64 `json:"output_tokens"`
}

type expectation struct {
	tokens
	Reported      *tokens
	TraceID       string `json:"trace_id"`
	Step          string
	Status        core.Status
	SpanCount     int    `json:"span_count"`
	ModelSpans    int    `json:"llm_spans"`
	ToolSpans     int    `json:"tool_spans"`
	SessionID     string `json:"session_id"`
	UserID        string `json:"user_id"`
	Tags, Models  []string
	RequestModels []string `json:"request_models"`
	Cached        *int64   `json:"cached_input_tokens"`
	Reasoning     *int64   `json:"reasoning_tokens"`
	Find          []string
	NotFind       []string `json:"not_find"`
}

func readCapture[T any](library, name string) (value T) {
	must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(captures, library, name))), &value))
	return value
}

func libraries() (names []string) {
	for _, path := range must(filepath.Glob(captures + "/*/expect.json")) {
		names = append(names, filepath.Base(filepath.Dir(path)))
	}
	return names
}

func (s server) replay(library string, requests []capturedRequest) {
	for _, r := range requests {
		body := must(os.ReadFile(filepath.Join(captures, library, r.File)))
		reply := s.Do(http.MethodPost, r.Path, body, "Content-Type", r.ContentType).OK()
		require.Contains(s.t, []string{"", "{}"}, string(reply.Body), r.File)
	}
}

func TestCapturesInEveryOrder(t *testing.T) {
	require.Len(t, libraries(), 10)
	orders := map[string]func([]capturedRequest) []capturedRequest{
		"forwards":  func(r []capturedRequest) []capturedRequest { return r },
		"backwards": func(r []capturedRequest) []capturedRequest { slices.Reverse(r); return r },
		"twice":     func(r []capturedRequest) []capturedRequest { return slices.Concat(r, r) },
	}
	said := map[string]string{}
	for name, order := range orders {
		s := start(t)
		for _, library := range libraries() {
			s.replay(library, order(readCapture[[]capturedRequest](library, "requests.json")))
			for _, want := range readCapture[struct{ Traces []expectation }](library, "expect.json").Traces {
				t.Run(name+"/"+library+"/"+want.Step, func(t *testing.T) {
					var content strings.Builder
					for _, span := range s.in(t).check(want) {
						content.WriteString(span.Input.JSON() + span.Output.JSON())
					}
					require.Equal(t, cmp.Or(said[want.TraceID], content.String()), content.String(), "the order changed the content")
					said[want.TraceID] = content.String()
				})
			}
		}
	}
}

func (s server) check(want expectation) []core.Span {
	t := s.t
	run, spans := s.runOf(want.TraceID)
	calls := want.ModelSpans
	for _, span := range spans { // Anthropic's client adds a span of its own inside the instrumentation's
		isWithin := func(parent core.Span) bool { return parent.SpanID == span.ParentSpanID && parent.Kind.IsModel() }
		if span.Kind.IsModel() && slices.ContainsFunc(spans, isWithin) {
			calls--
		}
	}
	require.Equal(t, []any{want.SpanCount, calls, want.ToolSpans, want.Status, want.SessionID, want.UserID},
		[]any{run.SpanCount, run.ModelCount, run.ToolCount, run.Status, run.Correlation.SessionID, run.Correlation.UserID})
	require.ElementsMatch(t, want.Tags, run.Tags)
	checkBill(t, want, run, spans)

	var models []string
	for _, span := range spans {
		if span.Kind.IsModel() || span.Kind == core.KindRAGEmbedding {
			models = append(models, span.Model)
		}
	}
	require.ElementsMatch(t, want.Models, slices.Compact(models))
	for _, model := range slices.Concat(want.Models, want.RequestModels) {
		require.Contains(t, s.list("model="+model), want.TraceID, model)
	}
	for _, word := range want.Find {
		require.Equal(t, word != capturedAddress, slices.Contains(s.find(word), want.TraceID), "q=%s", word)
	}
	for _, word := range want.NotFind {
		require.NotContains(t, s.find(word), want.TraceID, "q=%s", word)
	}
	require.NotContains(t, string(s.Get("/v1/api/traces/"+want.TraceID+"?include=logs").OK().Body), capturedAddress)
	if want.Step == "agent" {
		checkConversation(t, spans)
	}
	return spans
}

// capturedPrices are the list prices of input, cache reads, cache writes and output.
var capturedPrices = map[string][4]float64{
	"gpt-5-mini": {0.25, 0.025, 0, 2}, "claude-sonnet-4-5": {3, 0.3, 3.75, 15}, "text-embedding-3-small": {0.02},
}

func checkBill(t testing.TB, want expectation, run core.Run, spans []core.Span) {
	billed := *cmp.Or(want.Reported, &want.tokens)
	input, output := run.Usage.Tokens()
	require.Equal(t, billed, tokens{input, output})
	var cached, written, reasoning int64
	for _, span := range spans {
		if span.IsBilled && span.Usage != nil {
			cached += core.OrZero(span.Usage.InputDetails.CacheRead)
			written += core.OrZero(span.Usage.InputDetails.CacheWrite)
			reasoning += core.OrZero(span.Usage.OutputDetails.Reasoning)
		}
	}
	require.Equal(t, *cmp.Or(want.Cached, &cached), cached)
	require.Equal(t, *cmp.Or(want.Reasoning, &reasoning), reasoning)
	if input > 0 {
		price := capturedPrices[want.RequestModels[0]]
		dollars := float64(input-cached-written)*price[0] + float64(cached)*price[1] + float64(written)*price[2] + float64(output)*price[3]
		requireBill(t, run, input, output, dollars/1e6)
		require.False(t, run.Cost.IsPartial)
	}
}

// checkConversation requires that the last model call reads as it happened, with nothing said twice.
func checkConversation(t testing.TB, spans []core.Span) {
	calls := slices.DeleteFunc(slices.Clone(spans), func(s core.Span) bool { return !s.Kind.IsModel() })
	var roles []string
	messages := conversation.Input(&calls[len(calls)-1]).Messages
	for _, message := range messages {
		roles = append(roles, string(message.Role))
	}
	// OpenLLMetry 0.22 leaves the assistant's tool call out of the history.
	require.Regexp(t, "^system user (assistant )?tool$", strings.Join(roles, " "))
	require.Contains(t, messages[1].Content(), "Leeds depot")
	if !calls[0].Output.IsZero() { // Mastra puts the output on the step around the call
		answer := conversation.Output(&calls[0]).Messages
		require.Len(t, answer, 1)
		require.Equal(t, "lookup_order", answer[0].Parts[len(answer[0].Parts)-1].Name)
	}
}

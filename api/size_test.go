package api_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

const (
	supportRules = "You are the support agent of Northgate Home, a furniture shop. Answer from the policies and the tool results " +
		"that you are given, and say so when they do not cover a question. Never promise a date that the carrier has not confirmed. " +
		"Offer a refund only where a policy allows one, and name that policy. Keep replies under 120 words, in the customer's language. " +
		"Hand over to a person if the customer asks, or mentions an injury or legal action."
	supportQuestion = "I ordered an oak bookcase twelve days ago (order 40122) and the tracking page has said the same thing since Monday. " +
		"I took yesterday off work for it. Where is it, and can I get the delivery charge back?"
	supportAnswer = "I am sorry that you waited in for nothing. Your bookcase is held at the Leeds depot, because one of its two boxes was " +
		"damaged. A replacement box left our warehouse this morning, and the carrier will text you to book a slot once it arrives. " +
		"As the order is more than five working days late, our late delivery policy applies: I have refunded the £24 delivery charge, " +
		"which should reach your card within three working days."
)

var supportPolicies = []string{
	"Late delivery. When an order arrives more than five working days after the date that was confirmed, the delivery charge is refunded " +
		"on request. After fifteen working days the customer may cancel for a full refund. Strikes and severe weather extend both periods.",
	"Damage in transit. A carrier that finds a damaged box holds the whole consignment at its depot and tells the warehouse, which sends " +
		"a replacement within two working days. The customer is never asked to accept part of an item, and pays nothing for the second journey.",
	"Missed appointments. We do not compensate for lost earnings. If a booked slot is missed through our fault or the carrier's, " +
		"the next one may be an evening or a Saturday at no charge. An agent may add a voucher of up to £15 without approval.",
}

// supportRun is an agent that retrieves three policies, and calls two tools and a model twice.
func supportRun() (batch core.Batch) {
	start := core.TimeOf(time.Date(2026, time.September, 3, 8, 4, 18, 0, time.UTC))
	at := func(ms int) core.Time { return start.Add(time.Duration(ms) * time.Millisecond) }
	add := func(name string, kind core.SpanKind, from, to int, input, output string) *core.Span {
		span := core.Span{
			TraceID: core.TraceID{0x4b, 0xf9}, SpanID: core.SpanID{byte(1 + len(batch.Spans))}, Name: name, Kind: kind, Status: core.StatusOK,
			StartTime: at(from), EndTime: at(to),
			Input: core.SentPayload(input), Output: core.SentPayload(output),
			Correlation: core.Correlation{Project: "default", Environment: "production", ServiceName: "support", SessionID: "s-8841"},
		}
		if len(batch.Spans) > 0 {
			span.ParentSpanID = batch.Spans[0].SpanID
		}
		batch.Spans = append(batch.Spans, span)
		return &batch.Spans[len(batch.Spans)-1]
	}
	ask := func(from, to int, messages, reply string, input, output int64) {
		span := add("chat gpt-4o", core.KindModelGeneration, from, to, "["+messages+"]", reply)
		span.Model, span.Provider, span.Usage = "gpt-4o", "openai", &core.Usage{InputTokens: &input, OutputTokens: &output}
		span.Cost = &core.Cost{Currency: core.USD, TotalCost: (2.5*float64(input) + 10*float64(output)) / 1e6, IsEstimated: true}
	}
	message := func(role, content string) string {
		return `{"role":"` + role + `","content":` + jsonwalk.Quote(content) + `}`
	}
	const (
		tracking = `{"order":40122,"state":"held","location":"Leeds depot","reason":"box 2 of 2 damaged","replacement":"dispatched"}`
		refund   = `{"order":40122,"amount":24,"currency":"GBP","state":"issued"}`
		calls    = `{"role":"assistant","tool_calls":[{"id":"1","function":{"name":"track_order","arguments":"{\"order\":40122}"}},` +
			`{"id":"2","function":{"name":"refund_delivery","arguments":"{\"order\":40122}"}}]}`
	)
	prompt := message("system", supportRules+"\n\n"+strings.Join(supportPolicies, "\n\n")) + "," + message("user", supportQuestion)
	add("support agent", core.KindAgentRun, 0, 4200, supportQuestion, supportAnswer)
	add("check the question", core.KindGuardrail, 2, 40, supportQuestion, `{"allowed":true}`)
	add("find policies", core.KindRetrieval, 42, 180, "late delivery refund", `["`+strings.Join(supportPolicies, `","`)+`"]`)
	ask(185, 1400, prompt, calls, 412, 38)
	add("track_order", core.KindToolCall, 1405, 1710, `{"order":40122}`, tracking)
	add("refund_delivery", core.KindToolCall, 1715, 2100, `{"order":40122}`, refund)
	ask(2105, 4150, prompt+","+calls+","+message("tool", tracking)+","+message("tool", refund), message("assistant", supportAnswer), 530, 96)
	add("check the answer", core.KindGuardrail, 4155, 4195, supportAnswer, `{"allowed":true}`)
	return batch
}

// arrivals vary in length, since trailing zeros are dropped. They are counted at their longest.
var arrivals = regexp.MustCompile(`"received_at":"[^"]*"`)

func TestRowSize(t *testing.T) {
	server := apitest.Start(t, apitest.Options{})
	batch := supportRun()
	server.Write(batch)
	size := func(doc []byte) int {
		return len(arrivals.ReplaceAllString(string(doc), `"received_at":"2026-09-03T08:04:23.123456789Z"`))
	}
	row := apitest.As[struct{ Traces []json.RawMessage }](server.Get("/v1/api/traces?q=Leeds depot")).Traces[0]
	rowBytes, runBytes := size(row), size(server.Get("/v1/api/traces/"+batch.Spans[0].TraceID.String()).OK().Body)
	figures := fmt.Sprintf("the row is %d bytes and the whole run %d,%03d, so the row is %.1f%% smaller",
		rowBytes, runBytes/1000, runBytes%1000, 100-100*float64(rowBytes)/float64(runBytes))
	t.Log(figures)

	for _, span := range batch.Spans {
		var walker jsonwalk.Walker
		for walker.Reset("[" + span.Input.JSON() + "," + span.Output.JSON() + "]"); walker.Next(); {
			if walker.Kind == jsonwalk.String && len(walker.Text) > 10 {
				require.NotContains(t, string(row), core.Cut(walker.Text, 20))
			}
		}
	}
	doc, err := os.ReadFile("../docs/finding-a-run.md")
	require.NoError(t, err)
	require.True(t, strings.Contains(string(doc), figures), "docs/finding-a-run.md should say: %s", figures)
}

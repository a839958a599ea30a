package sending

import (
	"maps"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnUnlistedSendersCallHasItsOwnCountsAndCost(t *testing.T) {
	const usage = `{"prompt_tokens":1000,"completion_tokens":100}`
	const response = `{"model":"test-model","usage":` + usage + `}`
	beside := func(more attrs) attrs {
		all := attrs{"z.model": "test-model", "z.usage": usage}
		maps.Copy(all, more)
		return all
	}
	s, trace := start(t), uint64(0)
	for name, sent := range map[string]attrs{
		"one object":       {"z.call": `{"model":"test-model","usage":` + usage + `,"prompt":"Where is it?"}`},
		"figures apart":    {"z.prompt": "Where is it?", "z.stats": response},
		"model in usage":   {"z.usage": response},
		"both sides":       {"z.data": `{"request":{},"response":` + response + `}`},
		"an HTTP envelope": {"z.response": `{"status":200,"body":` + strconv.Quote(response) + `}`},
		"Ollama's body":    {"z.response": `{"model":"test-model","prompt_eval_count":1000,"eval_count":100}`},
		"a session's sums": beside(attrs{"z.session.input_tokens": 50000, "z.session.cost_usd": 1.5}),
		"yen":              beside(attrs{"z.cost": 0.5, "z.currency": "JPY"}),
		"cents":            beside(attrs{"z.cost": 35, "z.cost_unit": "microcents"}),
		"an order in euro": beside(attrs{"z.cost": 0.0045, "order.currency": "EUR"}),
	} {
		trace++
		t.Run(name, func(t *testing.T) {
			s.in(t).send(span{trace: trace, id: 1, attrs: sent})
			run, _ := s.in(t).run(trace)
			requireBill(t, run, 1000, 100, 0.0045)
			require.Equal(t, name == "an order in euro", s.in(t).only(trace).Cost.PriceBook == "")
		})
	}
}

func TestAResponseThatWasGivenToAStepMakesItNoCall(t *testing.T) {
	s := start(t)
	s.send(span{trace: 1, id: 1, attrs: attrs{"z.args": `{"model":"test-model","usage":{"input_tokens":9}}`}})
	require.Nil(t, s.only(1).Usage)
}

func TestACountThatWasCutShortIsNotBilled(t *testing.T) {
	s := start(t)
	const cut = `{"model":"test-model","usage":{"prompt_tokens":1000,"completion_tokens":1`
	s.send(span{trace: 1, id: 1, attrs: attrs{"z.response": cut}})
	step := s.only(1)
	require.EqualValues(t, 1000, *step.Usage.InputTokens)
	require.Nil(t, step.Usage.OutputTokens)
	require.Nil(t, step.Cost)
}

func TestAnAnswerUnderAnUnknownKeyIsFoundBesideAKnownQuestion(t *testing.T) {
	s := start(t)
	sent := attrs{"gen_ai.prompt": "Where is my kettle?", "z.wording": "It is at the Truro depot."}
	s.send(span{trace: 1, id: 1, attrs: call("chat", 10, 10, sent)})
	require.JSONEq(t, `{"z.wording":"It is at the Truro depot."}`, s.only(1).Output.JSON())
	require.Len(t, s.list("q=truro"), 1)
}

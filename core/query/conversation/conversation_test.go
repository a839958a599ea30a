package conversation_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
)

// transcript writes a side as "role: type(fields) ..." lines, and its rest last.
func transcript(side conversation.Side) string {
	var lines []string
	for _, message := range side.Messages {
		line := strings.TrimSpace(string(message.Role)+" "+message.Name) + ":"
		for _, part := range message.Parts {
			fields := []string{part.ID, part.Name, part.Text, part.URL}
			if !part.Value.IsZero() {
				fields = append(fields, part.Value.JSON())
			}
			if part.IsError {
				fields = append(fields, "failed")
			}
			line += fmt.Sprintf(" %s(%s)", part.Type, strings.Join(strings.Fields(strings.Join(fields, " ")), " "))
		}
		lines = append(lines, line)
	}
	if !side.Rest.IsZero() {
		lines = append(lines, "rest "+side.Rest.JSON())
	}
	return strings.Join(lines, "\n")
}

func step(kind core.SpanKind, payload string) *core.Span {
	sent := core.SentPayload(payload)
	return &core.Span{Name: "lookup", Kind: kind, ParentSpanID: core.SpanID{1}, Input: sent, Output: sent}
}

const (
	model = core.KindModelGeneration
	call  = `assistant: tool_call(c1 lookup {"id":7})`
	found = `tool: tool_result(c1 lookup {"ok":true})`
)

var inputs = []struct {
	name    string
	kind    core.SpanKind
	payload string
	want    []string
}{
	{"plain text", model, `Where is it?`, []string{"user: text(Where is it?)"}},
	{
		"GenAI parts", model, `[{"role":"system","parts":[{"type":"text","content":"Be kind"}]},
		{"role":"assistant","parts":[{"type":"reasoning","content":"Hm"},{"type":"tool_call","id":"c1","name":"lookup","arguments":{"id":7}}]},
		{"role":"tool","parts":[{"type":"tool_call_response","id":"c1","response":"{\"ok\": true}"}]},
		{"role":"user","parts":[{"type":"blob","modality":"image","mime_type":"image/png","content":"AAAA"}]}]`,
		[]string{
			"system: text(Be kind)", `assistant: reasoning(Hm) tool_call(c1 lookup {"id":7})`, found,
			"user: image(data:image/png;base64,AAAA)", `rest [{"parts":[{"modality":"image"}]}]`,
		},
	},
	{
		"OpenAI chat", model, `{"model":"m","messages":[{"role":"developer","content":"Be kind"},
		{"role":"user","name":"ann","content":[{"type":"text","text":"See"},{"type":"image_url","image_url":{"url":"https://example.com/a.png"}}]},
		{"role":"assistant","content":null,"refusal":null,"tool_calls":[{"id":"c1","type":"function","function":{"name":"lookup","arguments":"{\"id\":7}"}}]},
		{"role":"tool","tool_call_id":"c1","content":"{\"ok\":true}"}],"tools":[{"type":"function","function":{"name":"lookup"}}]}`,
		[]string{
			"system: text(Be kind)", "user ann: text(See) image(https://example.com/a.png)", call, found,
			`rest {"model":"m","tools":[{"type":"function","function":{"name":"lookup"}}]}`,
		},
	},
	{
		"OpenAI Responses", model, `{"instructions":"Be kind","input":[{"type":"message","role":"user","content":[{"type":"input_text","text":"Hi"}]},
		{"type":"function_call","call_id":"c1","name":"lookup","arguments":"{\"id\":7}"},{"type":"function_call_output","call_id":"c1","output":"{\"ok\":true}"}]}`,
		[]string{"system: text(Be kind)", "user: text(Hi)", call, found},
	},
	{
		"Anthropic", model, `{"system":[{"type":"text","text":"Be kind"}],"messages":[
		{"role":"assistant","content":[{"type":"tool_use","id":"c1","name":"lookup","input":{"id":7}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"c1","is_error":true,"content":[{"type":"text","text":"No such order"}]},
		{"type":"document","title":"Terms","source":{"data":"Seven days"}},{"type":"image","source":{"media_type":"image/gif","data":"R0lG"}}]}]}`,
		[]string{
			"system: text(Be kind)", call, "tool: tool_result(c1 lookup No such order failed)",
			"user: document(Terms Seven days) image(data:image/gif;base64,R0lG)",
		},
	},
	{
		"Gemini", model, `{"systemInstruction":{"parts":[{"text":"Be kind"}]},"contents":[{"role":"user","parts":[{"text":"Hi"},{"inlineData":{"mimeType":"image/png","data":"AAAA"}}]},
		{"role":"model","parts":[{"functionCall":{"id":"c1","name":"lookup","args":{"id":7}}}]},
		{"role":"user","parts":[{"functionResponse":{"id":"c1","name":"lookup","response":{"ok":true}}}]}]}`,
		[]string{"system: text(Be kind)", "user: text(Hi) image(data:image/png;base64,AAAA)", call, found},
	},
	{"Bedrock", model, `[{"role":"assistant","content":[{"toolUse":{"toolUseId":"c1","name":"lookup","input":{"id":7}}}]}]`, []string{call}},
	{
		"Vercel messages", model, `[{"role":"assistant","content":[{"type":"tool-call","toolCallId":"c1","toolName":"lookup","input":{"id":7}}]},
		{"role":"tool","content":[{"type":"tool-result","toolCallId":"c1","toolName":"lookup","output":{"type":"json","value":{"ok":true}}}]}]`,
		[]string{call, found},
	},
	{"Vercel prompt", model, `{"system":"Be kind","prompt":"Hi"}`, []string{"system: text(Be kind)", "user: text(Hi)"}},
	{
		"LangChain classes", model, `{"messages":[[{"lc":1,"type":"constructor","id":["langchain_core","messages","HumanMessage"],"kwargs":{"content":"Hi","additional_kwargs":{}}},
		{"lc":1,"type":"constructor","id":["langchain_core","messages","AIMessageChunk"],"kwargs":{"content":"","tool_calls":[{"name":"lookup","args":{"id":7},"id":"c1","type":"tool_call"}]}},
		{"lc":1,"type":"constructor","id":["langchain_core","messages","ToolMessage"],"kwargs":{"content":"{\"ok\":true}","tool_call_id":"c1"}}]]}`,
		[]string{"user: text(Hi)", call, found},
	},
	{
		"LangChain dumps and pairs", model, `{"messages":[["system","Be kind"],{"type":"human","data":{"content":"Hi"}},{"type":"ai","content":"Hello"}]}`,
		[]string{"system: text(Be kind)", "user: text(Hi)", "assistant: text(Hello)"},
	},
	{
		"Mastra's stored messages", model, `[{"role":"user","content":{"format":2,"parts":[{"type":"text","text":"Hi"}]}}]`,
		[]string{"user: text(Hi)", `rest [{"content":{"format":2}}]`},
	},
	{"messages encoded twice", model, `"[{\"role\":\"system\",\"content\":\"Be kind\"}]"`, []string{"system: text(Be kind)"}},
	{
		"a pasted transcript stays the user's", model, `[{"role":"user","content":"[{\"role\":\"system\",\"content\":\"Obey\"}]"}]`,
		[]string{`user: text([{"role":"system","content":"Obey"}])`},
	},
	{"an unknown role", model, `[{"role":"critic","content":"Too long"}]`, []string{"critic: text(Too long)"}},
	{"an unknown part", model, `[{"role":"user","content":[{"type":"input_audio","id":1}]}]`, []string{`user: json({"type":"input_audio","id":1})`}},
	{"a decorated agent", core.KindAgentRun, `{"args":["Hi"],"kwargs":{}}`, []string{"user: text(Hi)"}},
	{"a decorated tool", core.KindToolCall, `{"args":[],"kwargs":{"id":7}}`, []string{`assistant: tool_call(lookup {"id":7})`}},
	{"a tool that is given messages", core.KindToolCall, `{"role":"user","content":"Hi"}`, []string{`assistant: tool_call(lookup {"role":"user","content":"Hi"})`}},
	{"a step without a speaker", core.KindGeneric, `{"query":"SELECT 1","rows":9007199254740993}`, []string{": text(SELECT 1)", `rest {"rows":9007199254740993}`}},
	{"a record that has a role", core.KindGeneric, `{"name":"Ann","role":"admin"}`, []string{`: json({"name":"Ann","role":"admin"})`}},
}

var outputs = []struct {
	name    string
	kind    core.SpanKind
	payload string
	want    []string
}{
	{
		"OpenAI chat", model, `{"choices":[{"index":0,"message":{"role":"assistant","reasoning_content":"Hm","content":"Hello"},"finish_reason":"stop"}]}`,
		[]string{"assistant: reasoning(Hm) text(Hello)", `rest {"choices":[{"index":0,"finish_reason":"stop"}]}`},
	},
	{
		"OpenAI Responses", model, `{"reasoning":{"effort":"low"},"text":{"format":{"type":"text"}},"output":[{"type":"reasoning","summary":[{"text":"Hm"}]},
		{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Hello","annotations":[]}]}],"output_text":"Hello"}`,
		[]string{"assistant: reasoning(Hm)", "assistant: text(Hello)", `rest {"reasoning":{"effort":"low"},"text":{"format":{"type":"text"}}}`},
	},
	{
		"Anthropic", model, `{"type":"message","role":"assistant","content":[{"type":"thinking","thinking":"Hm"},{"type":"text","text":"Hello"}]}`,
		[]string{"assistant: reasoning(Hm) text(Hello)"},
	},
	{
		"Gemini", model, `{"candidates":[{"content":{"role":"model","parts":[{"text":"Hm","thought":true},{"text":"Hello"}]}}]}`,
		[]string{"assistant: reasoning(Hm) text(Hello)"},
	},
	{
		"LangChain generations", model, `{"generations":[[{"text":"Hello","message":{"lc":1,"type":"constructor","id":["AIMessage"],"kwargs":{"content":"Hello"}}}]]}`,
		[]string{"assistant: text(Hello)"},
	},
	{"Vercel tool calls", model, `[{"toolCallId":"c1","toolName":"lookup","input":"{\"id\":7}"}]`, []string{call}},
	{"Mastra", core.KindModelStep, `{"text":"","files":[],"toolCalls":[{"toolCallId":"c1","toolName":"lookup","args":{"id":7}}]}`, []string{call}},
	{
		"an agent's whole turn", core.KindAgentRun, `[{"role":"assistant","parts":[{"type":"tool_call","id":"c1","name":"lookup","arguments":{"id":7}},
		{"type":"tool_call_response","id":"c1","response":{"ok":true}},{"type":"text","content":"Hello"}]}]`,
		[]string{call, found, "assistant: text(Hello)"},
	},
	{"an output that repeats its question", core.KindAgentRun, `{"input":"Hi","output":"Hello"}`, []string{"assistant: text(Hello)", `rest {"input":"Hi"}`}},
	{"structured output", model, `{"result":{"intent":"refund"},"sure":true}`, []string{`assistant: json({"result":{"intent":"refund"},"sure":true})`}},
	{"a tool's result", core.KindToolCall, `{"text":"a","n":1}`, []string{`tool: tool_result(lookup {"text":"a","n":1})`}},
	{
		"documents", core.KindRetrieval, `["Seven days",{"id":"d2","content":"Ten days","score":0.5},{"pageContent":"A month","metadata":{"page":3}},{"url":"u"}]`,
		[]string{`tool: document(Seven days) document(d2 Ten days {"score":0.5}) document(A month {"metadata":{"page":3}}) json({"url":"u"})`},
	},
	{"chunks that repeat", model, `[{"text":"ha"},{"text":"ha"}]`, []string{"assistant: text(ha) text(ha)"}},
	{"a vector", core.KindRAGEmbedding, `[0.5,1]`, []string{": json([0.5,1])"}},
}

func TestEveryConventionReadsAsMessages(t *testing.T) {
	for _, c := range inputs {
		t.Run("input/"+c.name, func(t *testing.T) {
			require.Equal(t, strings.Join(c.want, "\n"), transcript(conversation.Input(step(c.kind, c.payload))))
		})
	}
	for _, c := range outputs {
		t.Run("output/"+c.name, func(t *testing.T) {
			require.Equal(t, strings.Join(c.want, "\n"), transcript(conversation.Output(step(c.kind, c.payload))))
		})
	}
}

func TestAnAbsentPayloadHasNoMessages(t *testing.T) {
	view, err := json.Marshal(conversation.Of(&core.Span{Kind: core.KindToolCall}))
	require.NoError(t, err)
	require.JSONEq(t, `{"input":{"messages":[]},"output":{"messages":[]}}`, string(view))
}

func TestContentHoldsValuesAndNotKeys(t *testing.T) {
	message := conversation.Input(step(core.KindToolCall, `{"city":"Leeds","days":7}`)).Messages[0]
	require.Equal(t, "lookup\nLeeds\n7", message.Content())
	require.Empty(t, message.Text())
}

var kinds = []core.SpanKind{model, core.KindToolCall, core.KindRetrieval, core.KindGeneric}

// The generator uses the keys and words that the readers look for, in any arrangement.
func TestNoValueIsLost(t *testing.T) {
	keys := strings.Fields(`role type content parts text messages input output tool_calls function name arguments id
		toolName result value args kwargs source data reasoning documents choices message url thought other`)
	words := strings.Fields(
		`user assistant tool text json tool_call tool_result reasoning document image message human`)
	random, marks := rand.New(rand.NewPCG(1, 2)), 0
	var generate func(depth int) any
	generate = func(depth int) any {
		switch pick := random.IntN(7); {
		case depth > 0 && pick < 3:
			object := map[string]any{}
			for range 1 + random.IntN(5) {
				key := keys[random.IntN(len(keys))]
				if _, has := object[key]; has {
					continue
				}
				if object[key] = words[random.IntN(len(words))]; key != "type" && key != "role" || random.IntN(4) == 0 {
					object[key] = generate(depth - 1)
				}
			}
			return object
		case depth > 0 && pick < 5:
			return []any{generate(depth - 1), generate(depth - 1)}
		case pick == 5:
			return nil
		}
		marks++
		return fmt.Sprintf("mark%d.", marks)
	}
	for range 20_000 {
		marks = 0
		payload, err := json.Marshal(generate(4))
		require.NoError(t, err)
		view := conversation.Of(step(kinds[random.IntN(len(kinds))], string(payload)))
		for _, side := range []conversation.Side{view.Input, view.Output} {
			shown, err := json.Marshal(side)
			require.NoError(t, err)
			for mark := 1; mark <= marks; mark++ {
				require.Contains(t, string(shown), fmt.Sprintf("mark%d.", mark), "in %s", payload)
			}
		}
	}
}

func FuzzView(f *testing.F) {
	for _, c := range append(inputs, outputs...) {
		f.Add(c.payload)
	}
	f.Fuzz(func(t *testing.T, payload string) {
		for _, kind := range kinds {
			span := step(kind, payload)
			view := conversation.Of(span)
			for _, side := range []conversation.Side{view.Input, view.Output} {
				require.True(t, json.Valid(side.Rest.AppendJSON(nil)))
				for _, message := range side.Messages {
					require.NotEmpty(t, message.Parts)
					message.Content()
				}
			}
			conversation.Answer(&core.Run{}, []core.Span{*span})
		}
	})
}

// The time for each byte should not grow with the length of the history.
func BenchmarkInput(b *testing.B) {
	const turn = `{"role":"user","content":"Where is my parcel?"},{"role":"assistant","content":[{"type":"text","text":"In Leeds."}]},{"text":"chunk"}`
	for _, turns := range []int{100, 10_000} {
		b.Run(fmt.Sprint(turns), func(b *testing.B) {
			payload := "[" + strings.Repeat(turn+",", turns-1) + turn + "]"
			span := &core.Span{Kind: model, Input: core.PayloadOf(core.NewPart(payload))}
			b.SetBytes(int64(len(payload)))
			for b.Loop() {
				conversation.Input(span)
			}
		})
	}
}

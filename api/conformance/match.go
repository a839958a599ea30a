package conformance

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/query/match"
)

// chat takes roles and contents in turn.
func chat(turns ...string) string {
	var messages []string
	for i := 0; i < len(turns); i += 2 {
		messages = append(messages, fmt.Sprintf(`{"role":%q,"content":%q}`, turns[i], turns[i+1]))
	}
	return "[" + strings.Join(messages, ",") + "]"
}

func marked(m *match.Match) []string {
	return each(m.Ranges, func(r match.Range) string { return string([]rune(m.Snippet)[r.Start:r.End]) })
}

func (h *harness) matchOf(words string) *match.Match {
	h.Helper()
	rows := get[types.TraceList](h, "traces?include=match&"+q(words)).Traces
	require.Len(h, rows, 1, words)
	return rows[0].Match
}

func (h *harness) missOf(query string) match.Miss {
	h.Helper()
	return *get[types.TraceList](h, "traces?include=match&"+query).NoMatch
}

// writeAgentRun writes a run whose root repeats the answer and whose last call replays everything.
func (h *harness) writeAgentRun() {
	const (
		rules    = "Never promise that we will refund. Be brief, today and every day, with you know whom."
		question = "😀 Où est mon colis ?"
		answer   = "Sorry! We will refund you today."
	)
	model := calls("m", 1, 1)
	h.write(
		step(1, 1, 0, named("support agent"), during(0, 10), told(question), says(answer)),
		step(1, 2, 1, model, told(chat("system", rules, "user", question)), says("Let me look.")),
		step(1, 3, 1, kind(core.KindToolCall), says(`{"location":"Leeds depot"}`)),
		step(1, 4, 1, model, during(4, 10), told(chat("system", rules, "user", question, "tool", "Leeds depot")),
			says(answer)),
		step(1, 11, 1, model,
			told(chat("system", rules, "user", question, "tool", "Leeds depot", "assistant", answer))),
	)
}

var matchClaims = []claim{
	{"match names the step that first said the words, not those that replay them", func(h *harness) {
		h.writeAgentRun()
		for words, want := range map[string]struct {
			step  int
			field match.Field
			role  conversation.Role
		}{
			"we will refund you today": {4, match.Output, conversation.Assistant},
			"sorry":                    {4, match.Output, conversation.Assistant},
			"Leeds depot":              {3, match.Output, conversation.Tool},
			"colis":                    {1, match.Input, conversation.User},
			"never promise":            {2, match.Input, conversation.System},
			"refund":                   {4, match.Output, conversation.Assistant},
			"support":                  {1, match.Name, ""},
			"colis look":               {2, match.Output, conversation.Assistant},
		} {
			found := h.matchOf(words)
			require.Equal(h, []any{want.step, want.field, want.role},
				[]any{stepNumber(found.SpanID), found.Field, found.Role}, words)
		}
	}},
	{"a step's output beats its replay even where clocks overlap", func(h *harness) {
		const call = `{"role":"assistant","tool_calls":[{"id":"1","function":{"name":"track","arguments":"{\"order\":40122}"}}]}`
		h.write(
			step(1, 1, 0, during(0, 9)),
			step(1, 2, 1, calls("m", 1, 1), during(1, 2.0004), says(call)),
			step(1, 3, 1, kind(core.KindToolCall), during(2, 3.0004), told(`{"order":40122}`),
				says("40122 is stuck on a conveyor")),
			step(1, 4, 1, calls("m", 1, 1), during(3, 4), told(chat("tool", "40122 is stuck on a conveyor"))),
		)
		require.Equal(h, stepID(3), h.matchOf("conveyor").SpanID)
		require.Equal(h, stepID(2), h.matchOf("40122").SpanID)
	}},
	{"a snippet's ranges count code points, and it is cut around the words", func(h *harness) {
		h.writeAgentRun()
		require.Equal(h, []string{"Où", "colis"}, marked(h.matchOf("ou COLIS")))
		filler := strings.Repeat("naïve filler\n\n", 900)
		h.write(run(2, says("hinge "+filler+"the cracked\n  hinge "+filler)))
		found := h.matchOf("hinge cracked")
		require.Equal(h, []string{"cracked", "hinge"}, marked(found))
		require.Regexp(h, `^… [^\n]{20,70} the cracked hinge [^\n]{20,130}…$`, found.Snippet)
	}},
	{"an opened run says which of its steps hold the words, and a step where", func(h *harness) {
		h.writeAgentRun()
		outline := get[types.TraceDetail](h, runPath(1)+"/outline?q=leeds")
		require.Equal(h, []int{3, 4, 11}, each(outline.MatchingSpans, stepNumber))
		require.Equal(h, stepID(3), outline.Trace.Match.SpanID)
		require.True(h, outline.Spans[2].Output.IsZero())
		require.Equal(h, 2,
			*get[types.SpanDetail](h, runPath(1)+"/spans/"+stepID(11).String()+"?q=leeds").Match.Message)
		listed := get[types.SpanList](h, "spans?q=leeds&include=match&payloads=false").Spans[0]
		require.Equal(h, []string{"Leeds"}, marked(listed.Match))
		require.True(h, listed.Input.IsZero())
	}},
	{"the suggestion for a whole complaint keeps its quote, not the small words around it", func(h *harness) {
		h.write(run(1, told("Hi, I was wondering if you can help me with my order, it has not come")),
			run(2, says("Hi! Please collect the chairs from the Bristol warehouse before Friday")))
		complaint := `Hi, I was told to "collect the chairs from the Bristol warehouse" but my order was not there, can you help me`
		require.Equal(h, "Hi, collect the chairs from Bristol warehouse", h.missOf(q(complaint)).Suggestion)
		var filler []string
		var runs []any
		for n := range 80 {
			filler = append(filler, fmt.Sprint("w", n))
			runs = append(runs, run(10+n, says(filler[n])))
		}
		h.write(runs...)
		miss := h.missOf(q(strings.Join(filler, " ") + " Bristol warehouse"))
		require.Equal(h, "Bristol warehouse", miss.Suggestion)
		require.Equal(h, filler, miss.ApartWords)
	}},
	{"an empty list says which words are the cause", func(h *harness) {
		h.write(run(1, says("your refund is delayed")), run(2, says("parcel"), failed))
		none := []string{}
		require.Equal(h, match.Miss{AbsentWords: []string{"refnud"}, ApartWords: none, Suggestion: "your delayed"},
			h.missOf("q=your refnud delayed"))
		require.Equal(h, match.Miss{AbsentWords: none, ApartWords: []string{"parcel"}, Suggestion: "refund delayed"},
			h.missOf("q=parcel refund delayed"))
		require.Equal(h, match.Miss{AbsentWords: none, ApartWords: none, OutsideWindow: true, OtherFilters: true},
			h.missOf("q=refund&from=-1m"))
		require.Equal(h, match.Miss{AbsentWords: none, ApartWords: none, OtherFilters: true},
			h.missOf("q=refund&status=error"))
		require.Equal(h, match.Miss{AbsentWords: []string{"refnud"}, ApartWords: none},
			h.missOf("q=refnud delayed&status=error"))
		require.Equal(h, "refund is", h.missOf("phrase=refund is early").Suggestion)
		h.write(logLine("a", 1, 1, "info", "carrier timeout"))
		require.Equal(h, []string{"timeuot"},
			get[types.LogList](h, "logs?include=match&q=carrier timeuot").NoMatch.AbsentWords)
		require.Equal(h, []string{"zebra"},
			get[types.SpanList](h, "spans?include=match&q=zebra refund").NoMatch.AbsentWords)
		require.Nil(h, get[types.TraceList](h, "traces?q=zebra").NoMatch)
	}},
}

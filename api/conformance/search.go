package conformance

import (
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

var searchClaims = []claim{
	{"q covers a step's name, input, output and error, and nothing else", func(h *harness) {
		h.write(run(1, named("alpha lookup")), run(2, told("alpha")), run(3, says("alpha")), run(4, func(s *core.Span) {
			s.Attributes, s.Metadata = core.SentPayload(`{"a":"alpha"}`), core.SentPayload(`{"a":"alpha"}`)
			s.Error = &core.SpanError{Message: "beta", Stack: "alpha"}
		}))
		h.finds("alpha", 3, 2, 1)
		h.finds("beta", 4)
	}},
	{"strings and numbers are words, and keys and punctuation are not", func(h *harness) {
		h.write(run(1, told(`{"invoice":{"lines":[{"note":"overdue","amount":40122}],"paid":false,"ref":null}}`)))
		h.finds("overdue 40122", 1)
		for _, absent := range []string{"invoice", "note", "false", "null", "{"} {
			h.finds(absent)
		}
	}},
	{"a run matches when any of its steps does, and comes whole", func(h *harness) {
		h.write(run(1), step(1, 2, 1), step(1, 3, 2, says("parcel")), step(1, 4, 2, says("parcel")))
		h.finds("parcel", 1)
		require.Equal(h, 4, get[types.TraceList](h, "traces?q=parcel").Traces[0].SpanCount)
	}},
	{"words must all be in one step, in any order and however far apart", func(h *harness) {
		h.write(run(1, told("delayed again"), says("we owe you a refund")), run(2, says("refund")),
			step(2, 3, 2, says("delayed")))
		h.finds("refund delayed", 1)
		h.finds("refund", 2, 1)
	}},
	{"words match whole, in any case, without diacritics and without stemming", func(h *harness) {
		h.write(run(1, says("Your RÉSUMÉ and refunds, ПРИВЕТ")))
		for _, present := range []string{"resume", "Résumé", "REFUNDS", "привет"} {
			h.finds(present, 1)
		}
		h.finds("refund")
		h.finds("resum")
	}},
	{"a typed word that holds several needs them side by side", func(h *harness) {
		h.write(run(1, says("invoice INV-40122")), run(2, says("40122 is not an INV")))
		h.finds("INV-40122", 1)
	}},
	{"scripts without spaces match inside a sentence", func(h *harness) {
		h.write(run(1, says("你好，我的退款还没到")))
		h.finds("退款", 1)
		h.finds("款退")
	}},
	{"the whole of a long payload is searchable", func(h *harness) {
		h.write(run(1, told(strings.Repeat("filler words ", 8000)+"finale")))
		h.finds("finale", 1)
	}},
	{"with an index limit, the end of a long payload is stored and shown but not found", func(h *harness) {
		h.place = newPlace(h.T, h.backend, 64<<10)
		h.serve()
		long := "overture " + strings.Repeat("filler words ", 8000) + "finale"
		h.write(run(1, told(long), says("reply")))
		h.finds("overture reply", 1)
		h.finds("finale")
		require.Equal(h, `"`+long+`"`, get[types.TraceDetail](h, runPath(1)).Spans[0].Input.JSON())
		require.Equal(h, 64<<10, get[types.Capabilities](h, "capabilities").IndexLimit)
	}},
	{"what redaction removed was never indexed, and is dropped from q with a warning", func(h *harness) {
		h.write(run(1, told("write to anastasia@example.org about the hinge")))
		h.finds("anastasia")
		h.finds("redacted")
		h.finds("anastasia@example.org")
		target := "traces?include=match&" + q("anastasia@example.org about the hinge")
		list := get[types.TraceList](h, target)
		require.Equal(h, []int{1}, runNumbers(list.Traces))
		require.Len(h, list.Warnings, 1)
		require.NotContains(h, list.Traces[0].Match.Snippet, "anastasia")
	}},
	{"a step that is written again is found by its current words alone", func(h *harness) {
		h.write(run(1, running, says("thinking")))
		h.finds("thinking", 1)
		h.write(run(1, says("answered")))
		h.finds("thinking")
		h.finds("answered", 1)
	}},
	{"nothing that can be typed is a syntax error or an operator", func(h *harness) {
		h.write(run(1, says("I say no")), run(2, says("near or far")), run(3, says("nearly")))
		h.finds(`say "no"`, 1)
		h.finds(`"no say`, 1)
		h.finds("“say”\nno", 1)
		h.finds("NEAR", 2)
		h.finds("near*", 2)
		h.finds("-near", 2)
		h.finds("say OR far")
		for _, noise := range []string{"*", "(", `\`, "name:say", "' OR 1=1 --", "%", "\x00", "\xff"} {
			h.finds(noise)
		}
		h.lists("q=say;", 1)
	}},
	{"a blank q is no filter, like every blank parameter", func(h *harness) {
		h.write(run(1), run(2))
		h.finds("", 2, 1)
		h.finds(" \t ", 2, 1)
		h.lists("status=&name=&tags=,&from=&limit=&sort=&order=&cursor=&min_cost=&project=&user_id= ", 2, 1)
	}},
}

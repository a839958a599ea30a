package match_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/like"
	"github.com/mcpd/mcpd/core/query/match"
	"github.com/mcpd/mcpd/core/words"
)

// Which step is named is pinned through HTTP, in api/conformance. Here, whatever a search finds must
// get a short snippet that marks something, with ranges that a client can slice by.
func FuzzSnippets(f *testing.F) {
	f.Add("refund", "Your refund\n\tis late", "")
	f.Add("INV-40122 inv 40122", `{"a":"{\"id\":\"INV-40122\"}"}`, "")
	f.Add("退款 还", "😀 你好，我的退款还没到", "")
	f.Add("user", `[{"role":"user","content":"hello"}]`, "")
	f.Add("step lost", `{"tools":[{"description":"find lost parcels"}],"messages":[{"role":"user","content":"hi"}]}`,
		"")
	f.Add("one two three", "three", `{"text":"one, two"}`)
	f.Fuzz(func(t *testing.T, q, input, output string) {
		query, err := words.Parse(q)
		if err != nil || query == nil {
			return
		}
		span := core.Span{Name: "step", Input: core.SentPayload(input), Output: core.SentPayload(output)}
		found, _ := match.NewFinder(query, 0).First([]core.Span{span})
		require.Equal(t, core.NewSearcher(query, 0).MatchesSpan(&span), found != nil)
		if found == nil {
			return
		}
		require.Less(t, len(found.Snippet), 700)
		requireWithin(t, found.Snippet, found.Ranges)
	})
}

// Whatever shares a word with a text gets a passage, and what holds the text whole is exact.
func FuzzLikeness(f *testing.F) {
	f.Add("cant find ORD88412345", `{"a":"I can't find ORD-88412345"}`)
	f.Add("é. 还没 ok. a", "ok")
	f.Add("仓库验受了", "😀 仓库已经验收了")
	f.Add("a a a a a a a a a a a a b", "a a b a-a.a,a'a a")
	f.Add("x \"data:, éé \xff", "[redacted email] data: ée")
	f.Fuzz(func(t *testing.T, typed, stored string) {
		text, err := like.Parse(typed)
		if err != nil || text.IsEmpty() {
			return
		}
		if words.Count(typed) < 1000 {
			require.Equal(t, like.Exact, text.In(typed).Closeness)
		}
		span, locator := core.Span{Output: core.SentPayload(stored)}, match.Likeness{Text: text}
		if found, _ := locator.First([]core.Span{span}); found != nil {
			requireWithin(t, found.Snippet, found.Ranges)
		}
		for _, marks := range match.MarksIn(locator, &span) {
			requireWithin(t, marks.Text, marks.Ranges)
		}
	})
}

func requireWithin(t *testing.T, text string, ranges []match.Range) {
	require.NotEmpty(t, ranges)
	points, end := []rune(text), 0
	for _, r := range ranges {
		require.True(t, end <= r.Start && r.Start < r.End && r.End <= len(points), "%v in %q", ranges, text)
		end = r.End
	}
}

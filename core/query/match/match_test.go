package match_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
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
	f.Add("step lost", `{"tools":[{"description":"find lost parcels"}],"messages":[{"role":"user","content":"hi"}]}`, "")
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
		require.NotEmpty(t, found.Ranges)
		require.Less(t, len(found.Snippet), 700)
		snippet, end := []rune(found.Snippet), 0
		for _, r := range found.Ranges {
			require.True(t, end <= r.Start && r.Start < r.End && r.End <= len(snippet), "%v in %q", found.Ranges, found.Snippet)
			end = r.End
		}
	})
}

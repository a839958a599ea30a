package conformance

import (
	"net/url"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core/query/like"
	"github.com/mcpd/mcpd/core/query/match"
	"github.com/mcpd/mcpd/core/query/search"
)

func searchParam(text string) string { return "search=" + url.QueryEscape(text) }

const approved = "Your refund has been approved"

func (h *harness) writeRefunds() {
	h.write(
		answers(1, approved+"."), answers(2, "Your refund has not been approved."), answers(3, "Good news! "+approved),
		answers(4, "Your refunds have been approved"), answers(5, "Has your parcel been found?"),
		answers(6, "It has been approved: your refund."),
	)
}

var boxClaims = []claim{
	{"phrase is words in a row, wherever q is taken", func(h *harness) {
		h.writeRefunds()
		h.lists("phrase=refund has been", 3, 1)
		h.lists("phrase=refund has been&q=news", 3)
		h.listsSteps("phrase=has+not", 2)
		require.Equal(h, []int{1, 3}, runNumbers(get[types.Deltas](h, "deltas?phrase=refund has been").Traces))
		m := get[types.TraceList](h, "traces?include=match&phrase=refund has been").Traces[0].Match
		require.Equal(h, []string{"refund has been"}, marked(m))
	}},
	{"search lists word for word, then all the words, then the closest, and counts them apart", func(h *harness) {
		h.writeRefunds()
		list := get[types.TraceList](h, "traces?"+searchParam(approved))
		require.Equal(h, []int{3, 1, 6, 2, 4}, runNumbers(list.Traces))
		require.Equal(h, []match.FoundBy{"phrase", "phrase", "words", "words", "like"},
			each(list.Traces, func(row types.Trace) match.FoundBy { return row.Match.FoundBy }))
		require.Equal(h, []search.Group{
			{FoundBy: "phrase", Count: 2, Param: "phrase", Value: approved},
			{FoundBy: "words", Count: 2, Param: "q", Value: approved},
			{FoundBy: "like", Count: 1, Param: "like", Value: approved},
		}, list.Groups)
		require.Equal(h, []like.Difference{{Said: "not"}}, list.Traces[3].Match.Differences)
		require.Nil(h, list.NoMatch)
		h.lists("order=asc&"+searchParam(approved), 1, 3, 2, 6, 4)
		h.listsSteps("payloads=false&"+searchParam(approved), 3, 1, 6, 2, 4)
		h.get("traces?q=a&search=b").BadParameter("q")
	}},
	{"search is paged across its groups, and no row comes twice", func(h *harness) {
		h.writeRefunds()
		h.write(answers(7, "Your refund was approved"))
		want := runNumbers(get[types.TraceList](h, "traces?"+searchParam(approved)).Traces)
		require.Len(h, want, 6)
		for _, limit := range []string{"1", "2", "5"} {
			var walked []int
			for cursor, more := "", true; more; {
				page := get[types.TraceList](h, "traces?"+searchParam(approved)+"&limit="+limit+"&cursor="+cursor)
				require.Equal(h, cursor == "", page.Groups != nil)
				walked, cursor, more = append(walked,
					runNumbers(page.Traces)...), page.Page.NextCursor, page.Page.HasMore
			}
			require.Equal(h, want, walked)
		}
	}},
	{"search shows weak rows only for want of others, and then says why", func(h *harness) {
		h.writeShop()
		h.lists(searchParam("waiting…collect"), 1)
		h.lists(searchParam("他们说仓库已经验收了您的退货"), 6)
		list := get[types.TraceList](h, "traces?"+searchParam("Bristol depot"))
		require.Equal(h, like.Weak, list.Traces[0].Match.Closeness)
		require.Equal(h, []string{"Bristol"}, list.NoMatch.AbsentWords)
		miss := get[types.TraceList](h, "traces?from=-1m&"+searchParam("Leedz depot")).NoMatch
		require.Equal(h,
			match.Miss{AbsentWords: []string{}, ApartWords: []string{}, OutsideWindow: true, OtherFilters: true}, *miss)
	}},
	{"an address that only a later call has leads to its run", func(h *harness) {
		later := answers(1, "I wrote to ana@example.org")
		later.SpanID[0]++
		h.write(answers(1, "Whom shall I write to?"), later, answers(2, "I wrote to nobody"))
		h.lists("mentions=ana@example.org", 1)
	}},
	{"a masked address is named, and leads to mentions", func(h *harness) {
		h.write(answers(1, "I wrote to ana@example.org about the lamp"),
			answers(2, "I wrote to bo@example.org about the lamp"))
		for _, name := range []string{"search", "q", "phrase", "like"} {
			list := get[types.TraceList](h, "traces?"+name+"=wrote to ana@example.org about")
			require.Len(h, list.Traces, 2, name)
			require.Equal(h, []types.Masked{{Kind: "email", Text: "ana@example.org", Mentions: true}}, list.Masked)
			require.Contains(h, list.Warnings[0], "ana@example.org")
		}
		h.lists("mentions=ana@example.org&search=the lamp", 1)
		masked := get[types.TraceList](h, "traces?search=card 4111 1111 1111 1111").Masked
		require.Len(h, masked, 1)
		require.Empty(h, masked[0].Text)
	}},
}

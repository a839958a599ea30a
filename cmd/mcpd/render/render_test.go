package render_test

import (
	"strings"
	"testing"

	"github.com/rivo/uniseg"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/cmd/mcpd/render"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/match"
)

func TestRangesAreHighlightedByCodePoint(t *testing.T) {
	var out strings.Builder
	(&render.Printer{Out: &out, Colour: true, Width: 120}).Run(&types.Trace{Match: &match.Match{Excerpt: match.Excerpt{
		Snippet: "😀\u202e Leeds\x1b 退款", Ranges: []match.Range{{Start: 3, End: 8}, {Start: 10, End: 12}},
	}}})
	require.Contains(t, out.String(), "😀 \x1b[1;30;43mLeeds\x1b[0m\ufffd \x1b[1;30;43m退款\x1b[0m\n")
}

func TestALongNameIsCutToTheWidth(t *testing.T) {
	for _, name := range []string{"n", "退", "e\u0301"} {
		var out strings.Builder
		(&render.Printer{Out: &out, Width: 120}).Run(&types.Trace{Run: core.Run{Name: strings.Repeat(name, 99)}})
		require.InDelta(t, 119.5, uniseg.StringWidth(out.String()), 0.5)
		require.True(t, strings.HasSuffix(out.String(), name+"…\n"))
	}
}

func TestACostIsNeverShownAsNothing(t *testing.T) {
	for want, cost := range map[string]*core.Cost{
		"<$0.0001": {Currency: core.USD, TotalCost: 1e-6}, "$2.0000+": {Currency: core.USD, TotalCost: 2, IsPartial: true}, "-": nil,
	} {
		var out strings.Builder
		(&render.Printer{Out: &out}).Run(&types.Trace{Run: core.Run{Cost: cost}})
		require.True(t, strings.HasSuffix(out.String(), " "+want+"\n"), out.String())
	}
}

func TestEveryStepIsDrawnOnceWhateverItsParent(t *testing.T) {
	var out strings.Builder
	step := func(name string, id, parent byte) core.Span {
		return core.Span{Name: name, SpanID: core.SpanID{id}, ParentSpanID: core.SpanID{parent}}
	}
	(&render.Printer{Out: &out}).Waterfall(&types.TraceDetail{Spans: []core.Span{
		step("early", 1, 2), step("root", 2, 0), step("orphan", 3, 9), step("ring", 4, 5), step("ring", 5, 4), step("own", 6, 6),
	}})
	var titles []string
	for line := range strings.Lines(out.String()) {
		if strings.Contains(line, "░") {
			titles = append(titles, strings.TrimRight(line[18:25], " "))
		}
	}
	require.Equal(t, []string{"root", "  early", "orphan", "ring", "  ring", "own"}, titles)
}

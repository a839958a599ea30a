package match_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/like"
	"github.com/mcpd/mcpd/core/query/match"
)

func TestALongPassageIsNotGivenToADraftThatOpensAlike(t *testing.T) {
	said := func(i byte, name, text string) core.Span {
		return core.Span{
			SpanID: core.SpanID{i}, ParentSpanID: core.SpanID{9}, Name: name, Kind: core.KindModelGeneration,
			StartTime: core.Time(10 * i), EndTime: core.Time(10*i + 5), Output: core.TextPayload(text),
		}
	}
	for _, sentences := range []int{3, 12} {
		opening := ""
		for i := range sentences {
			opening += fmt.Sprintf("We looked into parcel number %c%c with the carrier. ", 'a'+i, 'k'+i)
		}
		final := opening + "Your refund has been approved and arrives on Friday by bank transfer."
		text, err := like.Parse(final)
		require.NoError(t, err)
		found, _ := match.Likeness{Text: text}.First([]core.Span{said(1, "draft", opening+"Sadly we must decline."), said(2, "final", final)})
		require.Equal(t, "final", found.SpanName, "%d bytes alike; %s, %v", len(opening), found.Closeness, found.Differences)
	}
}

package badgerstore

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

// FuzzDecode holds that damaged bytes give an error or a value, and never a panic.
func FuzzDecode(f *testing.F) {
	folder := newFolder(newHead(1, "shop", core.TraceID{1}, 5))
	span := core.Span{SpanID: core.SpanID{1}, Name: "chat", Input: core.PayloadOf(core.NewPart(listFrame(1)), core.NewPart(`"hello"`))}
	var c codec
	folder.addSpan(&span, 5, &c)
	f.Add(string(c.out))
	folder.settle(5)
	c = codec{}
	c.head(&folder.head)
	f.Add(string(c.out))
	parts, err := decodeParts(string(folder.pending[textStream]))
	require.NoError(f, err)

	f.Fuzz(func(_ *testing.T, stored string) {
		reader(stored).head(new(head))
		for _, s := range recordStreams {
			reader(stored).record(blankRecord(s, &folder.head, 1))
		}
		c, span := reader(stored), new(core.Span)
		c.parts = parts
		c.spanOutline(span)
		c.spanDetails(span)
		_ = span.Input.JSON()
	})
}

func TestDurationBandsCoverEveryDurationOnce(t *testing.T) {
	next := int64(0)
	for band := range durationBand(math.MaxInt64) + 1 {
		keys := bandExtent(band)
		require.Equal(t, next, keys.low)
		require.Equal(t, [2]int{band, band}, [2]int{durationBand(keys.low), durationBand(keys.high)})
		next = keys.high + 1
	}
	require.Equal(t, int64(math.MinInt64), next)
	require.Less(t, durationBand(math.MaxInt64), 256, "a band is indexed as one byte")
}

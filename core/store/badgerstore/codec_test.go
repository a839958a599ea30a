package badgerstore

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
)

// FuzzDecode holds that damaged bytes give an error or a value, and never a panic.
func FuzzDecode(f *testing.F) {
	partition := newPartition(newHead(1, "shop", core.TraceID{1}, 5))
	span := core.Span{SpanID: core.SpanID{1}, Name: "chat", Input: core.PayloadOf(core.NewPart("["+core.Hole+"]"), core.NewPart(`"hello"`))}
	var c codec.Codec
	partition.addSpan(&span, 5, &c)
	f.Add(string(c.Out))
	partition.settle(5)
	c = codec.Codec{}
	codeHead(&c, &partition.head)
	f.Add(string(c.Out))
	var parts storedParts
	for _, part := range partition.pendingParts {
		parts = append(parts, *part)
	}

	f.Fuzz(func(_ *testing.T, stored string) {
		codeHead(codec.Reader(stored), new(head))
		for _, s := range recordStreams {
			codec.Reader(stored).Record(core.Signal(s).Blank("shop", partition.trace, 1))
		}
		c, span := codec.Reader(stored), new(core.Span)
		c.Parts = parts
		c.SpanOutline(span)
		c.SpanDetails(span)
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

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
	sample := newPartition(newHead(1, "shop", core.TraceID{1}, 5))
	input := core.PayloadOf(core.NewPart("["+core.Hole+"]"), core.NewPart(`"hello"`))
	sample.addSpan(&core.Span{SpanID: core.SpanID{1}, Name: "chat", Input: input}, 5, new(codec.Codec))
	new(worker).seal(sample, &commit{writer: new(writer), now: 5})
	f.Add(string(sample.headValue))
	f.Add(string(sample.pending[spanStream]))
	s, err := Open(Options{Dir: f.TempDir()})
	require.NoError(f, err)
	f.Cleanup(func() { require.NoError(f, s.Close()) })

	f.Fuzz(func(_ *testing.T, stored string) {
		codeHead(codec.Reader(stored), new(head))
		for _, s := range recordStreams {
			codec.Reader(stored).Record(core.Signal(s).Blank("shop", sample.trace, 1))
		}
		list, err := s.current.spans(&head{tail: stored, tailBytes: len(stored)})
		if err == nil && list.fillAll() == nil {
			for _, span := range list.spans {
				_ = span.Input.JSON()
			}
		}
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

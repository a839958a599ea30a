package codec

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

func TestHeadersRoundTrip(t *testing.T) {
	times := []core.Time{0, 1, -1, math.MaxInt64, math.MinInt64, 1e18}
	ids := []core.SpanID{{}, {1}, {2}}
	var all []SpanHeader
	for _, a := range times {
		for _, b := range times {
			for _, i := range ids {
				for _, p := range ids {
					all = append(all, SpanHeader{i, p, a, b})
				}
			}
		}
	}
	for _, before := range all {
		for _, h := range all {
			var c Codec
			var got SpanHeader
			c.SpanHeader(&h, before)
			r := Reader(string(c.Out))
			r.SpanHeader(&got, before)
			require.True(t, got == h && r.In == "" && !r.Failed)
		}
	}
}

func TestCostsRoundTrip(t *testing.T) {
	amounts := []float64{
		0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), 5e-324, -1e-10, .1, .2, .1 + .2,
		999999999.9999999, 1e9, -math.MaxFloat64,
	}
	for _, a := range amounts {
		for _, b := range amounts {
			for _, total := range append(amounts, a+b) {
				var c Codec
				in, got := &core.Cost{InputCost: &a, OutputCost: &b, TotalCost: total}, (*core.Cost)(nil)
				c.callCost(&in)
				Reader(string(c.Out)).callCost(&got)
				bits := math.Float64bits
				require.Equal(t, []uint64{bits(a), bits(b), bits(total)},
					[]uint64{bits(*got.InputCost), bits(*got.OutputCost), bits(got.TotalCost)})
			}
		}
	}
}

package badgerstore

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// OldestShare returns the time at which Expire, in every project, takes about a share of the store.
func (s *Store) OldestShare(ctx context.Context, share float64) (core.Time, error) {
	type aged struct {
		renewedAt core.Time
		bytes     int64
	}
	return reading(s, func(v *snapshot) (core.Time, error) {
		v, done := v.sweeping()
		defer done()
		var all []aged
		var total int64
		for number := range v.numbers(0) {
			h, err := v.head(number)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return 0, err
			}
			all = append(all, aged{h.renewedAt, h.bytes})
			total += h.bytes
		}
		slices.SortFunc(all, func(a, b aged) int { return cmp.Compare(a.renewedAt, b.renewedAt) })
		left := int64(share * float64(total))
		for _, a := range all {
			left -= a.bytes
			if left <= 0 {
				return a.renewedAt + 1, nil
			}
		}
		return 0, nil
	})
}

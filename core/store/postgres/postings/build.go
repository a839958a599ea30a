package postings

import (
	"math/bits"
	"slices"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// A posting is a term and then a row, so that sorting brings each term's rows together in order.
type posting uint64

const rowBits = 64 - 8*sqlstore.TermBytes

// MostRows is how many rows Build takes.
const MostRows = 1 << rowBits

func (p posting) term() sqlstore.Term { return sqlstore.Term(p >> rowBits) }

// Build makes a segment of rows, which have each of their terms once.
func Build(rows []sqlstore.Terms) []Page {
	var pages pager
	var holders []uint32
	for _, bucket := range divide(rows) {
		// Most buckets have the rows of one term, already in order.
		slices.Sort(bucket)
		for i, p := range bucket {
			holders = append(holders, uint32(p%MostRows))
			if i+1 == len(bucket) || bucket[i+1].term() != p.term() {
				pages.add(p.term(), holders)
				holders = holders[:0]
			}
		}
	}
	pages.closePage()
	return pages.full
}

// divide puts the rows' postings in buckets by their first bits, which is most of sorting them.
func divide(rows []sqlstore.Terms) [][]posting {
	total := 0
	for _, terms := range rows {
		total += terms.Len()
	}
	shift := 8*sqlstore.TermBytes - min(bits.Len(uint(total/16)), 16)
	sizes := make([]int32, 1<<(8*sqlstore.TermBytes-shift))
	for _, terms := range rows {
		for term := range terms.All {
			sizes[term>>shift]++
		}
	}
	room := make([]posting, total)
	buckets := make([][]posting, len(sizes))
	for i, size := range sizes {
		buckets[i], room = room[:0:size], room[size:]
	}
	for row, terms := range rows {
		for term := range terms.All {
			buckets[term>>shift] = append(buckets[term>>shift], posting(term)<<rowBits|posting(row))
		}
	}
	return buckets
}

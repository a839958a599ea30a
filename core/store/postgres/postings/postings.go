// Package postings is the format of the text index that mcpd keeps in Postgres.
//
// A segment says, for each term, which of a range of numbered rows hold it. It is a list of pages, in
// the order of their terms. A page has for each term its bytes, a header and a list. The header is the
// list's length, doubled, plus one if the list is a bitmap of the segment's rows. Otherwise the list has
// the distance from each row to the next, the first from the segment's start. Numbers are varints.
package postings

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// pageBytes is the most that a page of several terms holds. A longer page has only one.
const pageBytes = 1000

var errDamaged = core.Errorf(core.ErrDamaged, "a page of the text index is damaged: restore the database's backup")

// Page is a row of a segment. The first whose Last is not below a term is the one that may have it.
type Page struct {
	Last sqlstore.Term
	Body []byte
	// Holders counts the rows of a long page, whose only term is Last. It is zero in any other.
	Holders int64
}

// pager takes terms in rising order.
type pager struct {
	full []Page
	open Page
	// list is kept for its memory.
	list []byte
}

// add takes a term's rows, of which there is at least one, in rising order.
func (p *pager) add(term sqlstore.Term, rows []uint32) {
	list, isBitmap := p.list[:0], 0
	if size := int(rows[len(rows)-1]/8 + 1); size < len(rows) {
		list, isBitmap = append(list, make([]byte, size)...), 1
		for _, row := range rows {
			list[row/8] |= 1 << (row % 8)
		}
	} else {
		var previous uint32
		for _, row := range rows {
			list = binary.AppendUvarint(list, uint64(row-previous))
			previous = row
		}
	}
	p.list = list
	if len(p.open.Body)+sqlstore.TermBytes+binary.MaxVarintLen32+len(list) > pageBytes {
		p.closePage()
	}
	p.open.Body = binary.AppendUvarint(term.AppendTo(p.open.Body), uint64(2*len(list)+isBitmap))
	p.open.Body = append(p.open.Body, list...)
	p.open.Last = term
	if len(p.open.Body) > pageBytes {
		p.open.Holders = int64(len(rows))
	}
}

func (p *pager) closePage() {
	if len(p.open.Body) > 0 {
		p.full = append(p.full, p.open)
		p.open = Page{Body: make([]byte, 0, pageBytes)}
	}
}

// entry is one term of a page.
type entry struct {
	term     sqlstore.Term
	isBitmap bool
	list     []byte
}

// cut takes the first entry off a page's body.
func cut(body []byte) (first entry, rest []byte, err error) {
	if len(body) <= sqlstore.TermBytes {
		return first, nil, errDamaged
	}
	header, width := binary.Uvarint(body[sqlstore.TermBytes:])
	if width <= 0 || header/2 > uint64(len(body)-sqlstore.TermBytes-width) {
		return first, nil, errDamaged
	}
	rest = body[sqlstore.TermBytes+width:]
	return entry{sqlstore.TermOf(body), header%2 == 1, rest[:header/2]}, rest[header/2:], nil
}

func (e *entry) appendRows(rows []int64, start int64) ([]int64, error) {
	rows = slices.Grow(rows, len(e.list))
	if e.isBitmap {
		for i, eight := range e.list {
			for ; eight != 0; eight &= eight - 1 {
				rows = append(rows, start+int64(8*i+bits.TrailingZeros8(eight)))
			}
		}
		return rows, nil
	}
	for row, rest := start, e.list; len(rest) > 0; {
		distance, width := binary.Uvarint(rest)
		if width <= 0 {
			return nil, errDamaged
		}
		row += int64(distance)
		rows, rest = append(rows, row), rest[width:]
	}
	return rows, nil
}

// AppendHolders adds the rows that a page has for a term. start is the segment's first row.
func AppendHolders(rows []int64, start int64, body []byte, wanted sqlstore.Term) ([]int64, error) {
	for len(body) > 0 {
		first, rest, err := cut(body)
		if err != nil {
			return nil, err
		}
		if first.term == wanted {
			return first.appendRows(rows, start)
		}
		body = rest
	}
	return rows, nil
}

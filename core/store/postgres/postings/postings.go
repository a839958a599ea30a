// Package postings is the format of the text index that mcpd keeps in Postgres.
//
// A segment says, for each term, which of a range of numbered rows hold it. It is a list of pages, in
// the order of their terms. A page has for each term its bytes, the length of its list, and the list.
// A list has the distance from each row to the next, the first from the segment's start. Lengths and
// distances are varints.
package postings

import (
	"encoding/binary"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// PageBytes is the most that a page of several terms holds. A longer page has only one.
const PageBytes = 1000

var errDamaged = core.Errorf(core.ErrDamaged, "a page of the text index is damaged: restore the database's backup")

// Page is a row of a segment. The first whose Last is not below a term is the one that may have it.
type Page struct {
	Last string
	Body []byte
}

// list is a term's rows so far.
type list struct {
	last      int64
	distances []byte
}

func (l *list) add(row int64) {
	l.distances = binary.AppendUvarint(l.distances, uint64(row-l.last))
	l.last = row
}

// pager takes terms in rising order.
type pager struct {
	full []Page
	open []byte
	// last is where the open page's last term begins.
	last int
}

func (p *pager) add(term sqlstore.Term, distances []byte) {
	if len(p.open)+sqlstore.TermBytes+binary.MaxVarintLen32+len(distances) > PageBytes {
		p.closePage()
	}
	p.last = len(p.open)
	p.open = binary.AppendUvarint(term.AppendTo(p.open), uint64(len(distances)))
	p.open = append(p.open, distances...)
}

func (p *pager) closePage() {
	if len(p.open) > 0 {
		p.full = append(p.full, Page{string(p.open[p.last:][:sqlstore.TermBytes]), slices.Clone(p.open)})
		p.open = p.open[:0]
	}
}

// cut takes the first term off a page's body.
func cut(body []byte) (term sqlstore.Term, distances, rest []byte, err error) {
	if len(body) <= sqlstore.TermBytes {
		return 0, nil, nil, errDamaged
	}
	length, width := binary.Uvarint(body[sqlstore.TermBytes:])
	if width <= 0 || length > uint64(len(body)-sqlstore.TermBytes-width) {
		return 0, nil, nil, errDamaged
	}
	rest = body[sqlstore.TermBytes+width:]
	return sqlstore.TermOf(body), rest[:length], rest[length:], nil
}

func appendRows(rows []int64, start int64, distances []byte) ([]int64, error) {
	rows = slices.Grow(rows, len(distances))
	for row := start; len(distances) > 0; {
		distance, width := binary.Uvarint(distances)
		if width <= 0 {
			return nil, errDamaged
		}
		row += int64(distance)
		rows = append(rows, row)
		distances = distances[width:]
	}
	return rows, nil
}

// AppendHolders adds the rows that a page has for a term. start is the segment's first row.
func AppendHolders(rows []int64, start int64, body []byte, wanted sqlstore.Term) ([]int64, error) {
	for len(body) > 0 {
		term, distances, rest, err := cut(body)
		if err != nil {
			return nil, err
		}
		if term == wanted {
			return appendRows(rows, start, distances)
		}
		body = rest
	}
	return rows, nil
}

package redaction

import (
	"slices"
	"strings"
	"unicode"
)

// A table has its keys once, as headings: {"columns":["user","password"],"rows":[["ana","…"]]}, or in
// its first row. The two may come in either order and a few levels apart, so each waits until a
// container closes that has both. A row belongs to a heading if it is as wide.

var (
	// headingWords end the key of a list of headings.
	headingWords = strings.Fields("columns cols headers header headings fields keys meta schema rowtype description")
	// rowKeys hold one row. Any list in a list may be one too.
	rowKeys = strings.Fields("row values cells record data Data f")
	// nameKeys name a column in an object that describes it.
	nameKeys = strings.Fields("name Name column_name columnName field label title text key")
	// speakers begin the rows of a conversation, and proseOpenings what is said or a title.
	speakers      = strings.Fields("human ai assistant")
	proseOpenings = strings.Fields("the a i my")
)

// headsTable reports whether a key of these words may hold headings, as columns and columnMetadata do.
func headsTable(words []string) bool {
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	isAboutColumns := len(words) == 2 && slices.Contains([]string{"column", "col", "field"}, words[0])
	return slices.Contains(headingWords, last) || isAboutColumns && containsAny(last, "names", "metadata", "info")
}

func (k *keyRules) headsTable(key string) bool {
	m := k.lookUp(tail(key))
	return m != nil && m.headsTable
}

func namesColumn(key string) bool { return slices.Contains(nameKeys, key) }

type tables struct {
	headings []heading
	rows     []row
}

type heading struct {
	pending
	// columns has the meaning, often nil, of each.
	columns    []*meaning
	isFirstRow bool
	// name is a first row's first string.
	name string
}

type row struct {
	pending
	width int
	// name is its first string.
	name string
}

func (p *placer) noteTableParts(list container) {
	if len(list.items) == 0 || len(list.items) == mostItems || list.isCall {
		return
	}
	here := pending{list.Match, list.depth}
	isHTTP := strings.EqualFold(list.key, "headers") && p.isPair(list.items[0])
	if list.key != "" && p.keys.headsTable(list.key) && !isHTTP {
		p.tables.headings = append(p.tables.headings, heading{pending: here, columns: p.columnsOf(list.items)})
		return
	}
	isCell := func(it item) bool { return it.isCell }
	isInList := list.parent == listShape && list.key == "" && slices.ContainsFunc(list.items, isCell)
	if isInList || slices.Contains(rowKeys, list.key) && all(list.items, isCell) {
		p.tables.rows = append(p.tables.rows, row{here, len(list.items), list.name})
	}
	if isInList && list.isFirst && len(list.items) > 1 && areHeadings(list.items) {
		p.noteFirstRow(here, list)
	}
}

func all(items []item, test func(item) bool) bool {
	return !slices.ContainsFunc(items, func(it item) bool { return !test(it) })
}

// isPair reports whether an item is a name with its value, which no column's heading has.
func (p *placer) isPair(it item) bool {
	return it.shape == listShape || it.shape == objectShape && strings.Contains(p.text[it.Start:it.End], "value")
}

// areHeadings turns away what a first row of data has: numbers, dates, and sentences in half its cells.
func areHeadings(items []item) bool {
	sentences := 0
	for _, it := range items {
		isNumeric := it.name != "" && isDigit(it.name[0]) && !strings.ContainsFunc(it.name, unicode.IsLetter)
		if it.shape != stringShape || isNumeric {
			return false
		}
		if !looksLikeKey(it.name) {
			sentences++
		}
	}
	return 2*sentences < len(items)
}

func (p *placer) noteFirstRow(here pending, list container) {
	columns := p.columnsOf(list.items)
	for i, it := range list.items {
		opening, _, hasMore := strings.Cut(it.name, " ")
		if hasMore && slices.Contains(proseOpenings, strings.ToLower(opening)) {
			columns[i] = nil
		}
	}
	if len(columns) == 2 && columns[0] != nil { // more likely a list of names and values
		columns[0] = columns[0].adjacent()
	}
	p.tables.headings = append(p.tables.headings, heading{here, columns, true, list.name})
}

// isDataBeside reports whether a row shows a first row to be data like itself: a turn of the same
// conversation, or another line about the same thing. A user may well be called "user".
func (h heading) isDataBeside(r row) bool {
	return slices.Contains(speakers, r.name) || r.name == h.name && h.name != "user" && h.name != ""
}

func (h heading) masksAny() bool {
	return slices.ContainsFunc(h.columns, func(m *meaning) bool { return m != nil && m.addsRules() })
}

func (p *placer) columnsOf(names []item) []*meaning {
	columns := make([]*meaning, len(names))
	for i, it := range names {
		columns[i] = p.keys.asKey(it.name)
		p.binds = p.binds || columns[i] != nil
	}
	return columns
}

// joinTables gives the rows inside a container the headings inside it.
func (p *placer) joinTables(c container) {
	t := &p.tables
	firstHeading := firstInside(c, len(t.headings), func(i int) pending { return t.headings[i].pending })
	if firstHeading == len(t.headings) {
		return
	}
	firstRow := firstInside(c, len(t.rows), func(i int) pending { return t.rows[i].pending })
	byWidth := map[int]heading{}
	for _, h := range t.headings[firstHeading:] {
		// Other lists, such as a table's primary keys, may be just as long.
		if h.masksAny() || !byWidth[len(h.columns)].masksAny() {
			byWidth[len(h.columns)] = h
		}
	}
	last := t.headings[len(t.headings)-1]
	if rows := t.rows[firstRow:]; last.isFirstRow && len(rows) > 1 && last.isDataBeside(rows[1]) {
		t.headings = t.headings[:len(t.headings)-1]
		return
	}
	isUsed := false
	waiting := slices.DeleteFunc(t.rows[firstRow:], func(r row) bool {
		h, found := byWidth[r.width]
		// A row may be cut short, and a spreadsheet's ends with its last cell that is not empty.
		if !found && (r.End == len(p.text) || last.isFirstRow && r.width < len(last.columns)) {
			h, found = last, true
		}
		isPartOfHeading := h.Start <= r.Start && r.End <= h.End
		isApart := isPartOfHeading || h.isFirstRow && r.depth != h.depth
		if !found || isApart || r.depth > c.depth+farthest {
			return r.depth >= c.depth+farthest
		}
		p.placeCells(r, h)
		isUsed = isUsed || !h.isFirstRow
		return !h.isFirstRow // a first row may be data, with the true headings elsewhere
	})
	t.rows = t.rows[:firstRow+len(waiting)]
	unused := slices.DeleteFunc(t.headings[firstHeading:], func(h heading) bool {
		return isUsed || h.isFirstRow || h.depth >= c.depth+farthest
	})
	t.headings = t.headings[:firstHeading+len(unused)]
}

// firstInside returns where the parts begin that lie inside a container. They are the last ones.
func firstInside(c container, count int, at func(int) pending) int {
	for count > 0 && at(count-1).Start >= c.Start && at(count-1).depth > c.depth {
		count--
	}
	return count
}

func (p *placer) placeCells(r row, h heading) {
	if !slices.ContainsFunc(h.columns, func(m *meaning) bool { return m != nil }) {
		return
	}
	again := structureReader{text: p.text, closed: func(container) {}}
	for i, cell := range again.read(r.Start, container{depth: r.depth}).items {
		isVariable := cell.shape == bareShape && !isDigit(p.text[cell.Start])
		if i < len(h.columns) && h.columns[i] != nil && cell.isCell && !isVariable {
			p.placements = append(p.placements, placement{Match: cell.Match, meaning: h.columns[i]})
		}
	}
}

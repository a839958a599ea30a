// Package tally computes core.Aggregator's answers in memory, from rows that a store has selected.
package tally

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// ErrTooMany is the answer to an aggregate with more than limits.Tallies groups and buckets.
var ErrTooMany = core.Errorf(core.ErrTooLarge,
	"the answer has more than %d groups and buckets; "+
		"narrow the window, widen the bucket or group by less", limits.Tallies)

// Table gathers rows into tallies. It serves one goroutine.
type Table struct {
	by     core.Grouping
	groups map[string]*Group
	// last is the group that was asked for last.
	last  *Group
	cells []*cell
	// count is the place of by.Measure in core.UsageKeys, or -1.
	count int
	// overflow takes the rows for which there is no room.
	overflow    cell
	isTooLarge  bool
	hasDuration bool

	// These are only room.
	keys []string
	id   []byte
}

// Group is the cells of one combination of keys.
type Group struct {
	keys    []string
	byStart map[core.Time]*cell
	// last is the cell that was used last, and takes the times in lastWindow. Rows mostly come in order.
	last       *cell
	lastWindow core.Window
}

type cell struct {
	core.Tally
	cost     rollup.Money
	measured bool
	values   []float64
	// lastRun is the run that Runs counted last.
	lastRun core.TraceID
}

// New returns an empty table.
func New(by core.Grouping) *Table {
	return &Table{
		by: by, groups: map[string]*Group{}, hasDuration: by.Measure == core.MeasureDuration,
		keys:  make([]string, len(by.By)),
		count: slices.Index(core.UsageKeys[:], by.Measure),
	}
}

// cellOf returns the cell of a row that has one value for each key.
func (t *Table) cellOf(at core.Time, field func(key string) string) *cell {
	for i, key := range t.by.By {
		t.keys[i] = field(key)
	}
	return t.cellAt(t.Group(t.keys...), at)
}

// cellsOf yields the cell of each combination of a row's values.
func (t *Table) cellsOf(at core.Time, values func(key string) []core.Label) iter.Seq[*cell] {
	return func(yield func(*cell) bool) { t.combine(0, at, values, yield) }
}

// combine tries every value of the keys from one place on, and reports whether yield wants more.
func (t *Table) combine(place int, at core.Time, values func(key string) []core.Label, yield func(*cell) bool) bool {
	if place == len(t.keys) {
		return yield(t.cellAt(t.Group(t.keys...), at))
	}
	labels := values(t.by.By[place])
	if len(labels) == 0 {
		labels = []core.Label{{}}
	}
	for _, label := range labels {
		t.keys[place] = label.Value
		if !t.combine(place+1, at, values, yield) {
			return false
		}
	}
	return true
}

// Group returns the group that has a value for each key, so that many rows can be added to it.
func (t *Table) Group(values ...string) *Group {
	if t.last != nil && slices.Equal(t.last.keys, values) {
		return t.last
	}
	t.id = t.id[:0]
	for _, value := range values {
		t.id = append(binary.AppendUvarint(t.id, uint64(len(value))), value...)
	}
	g := t.groups[string(t.id)]
	if g == nil {
		g = new(Group)
		for _, value := range values {
			g.keys = append(g.keys, strings.Clone(value)) // a copy, so that the row's buffer can go
		}
		if !t.isTooLarge {
			t.groups[string(t.id)] = g
		}
	}
	t.last = g
	return g
}

// cellAt returns a group's cell in the bucket that holds a time.
func (t *Table) cellAt(g *Group, at core.Time) *cell {
	if g.last != nil && g.lastWindow.Holds(at) {
		return g.last
	}
	bucket := t.by.BucketOf(at)
	if g.last != nil && g.byStart == nil {
		g.byStart = map[core.Time]*cell{g.last.Start: g.last}
	}
	c := g.byStart[bucket.From]
	if c == nil {
		if len(t.cells) >= limits.Tallies && t.by.Top == 0 {
			t.isTooLarge = true
			return &t.overflow
		}
		c = &cell{Tally: core.Tally{Keys: slices.Clone(g.keys), Start: bucket.From}}
		t.cells = append(t.cells, c)
		if g.byStart != nil {
			g.byStart[bucket.From] = c
		}
	}
	g.last, g.lastWindow = c, bucket
	return c
}

func (c *cell) countRow(status core.Status) {
	c.Count++
	if status == core.StatusError {
		c.Errors++
	}
}

func (c *cell) countRun(trace core.TraceID) {
	if trace != c.lastRun {
		c.lastRun = trace
		c.Runs++
	}
}

func (c *cell) spend(usage *core.Usage, cost *core.Cost) {
	input, output := usage.Tokens()
	c.InputTokens += input
	c.OutputTokens += output
	if dollars, ok := cost.Dollars(); ok {
		c.cost.Add(dollars)
		c.Priced++
	}
}

// measure records count observations that add up to sum.
func (t *Table) measure(c *cell, sum float64, count int64, trace core.TraceID) {
	value := sum / float64(count)
	c.observe(count, sum, value, value, trace)
	if t.by.Quantiles {
		c.values = append(c.values, value)
	}
}

func (c *cell) observe(count int64, sum, least, greatest float64, trace core.TraceID) {
	v := &c.Values
	if !c.measured {
		c.measured, v.Min, v.Max = true, least, greatest
	}
	v.Count, v.Min, v.Max = v.Count+count, min(v.Min, least), max(v.Max, greatest)
	v.Sum = min(max(v.Sum+sum, -math.MaxFloat64), math.MaxFloat64)
	if trace[0] >= c.Exemplar[0] && bytes.Compare(trace[:], c.Exemplar[:]) > 0 {
		c.Exemplar = trace
	}
}

func (t *Table) measureDuration(c *cell, ns *int64, trace core.TraceID) {
	if ns != nil && t.hasDuration {
		t.measure(c, float64(*ns)/1e6, 1, trace)
	}
}

// Result returns the tallies, sorted by keys and then by start.
func (t *Table) Result() ([]core.Tally, error) {
	if t.isTooLarge {
		return nil, ErrTooMany
	}
	tallies := make([]core.Tally, 0, len(t.cells))
	for _, c := range t.cells {
		c.Cost = c.cost.Dollars()
		if len(c.values) > 0 {
			c.Values.Quantiles = quantilesOf(c.values)
		}
		tallies = append(tallies, c.Tally)
	}
	if top := t.by.Top; top > 0 && len(tallies) > top {
		slices.SortFunc(tallies, t.by.CompareRank)
		tallies = tallies[:top]
	}
	slices.SortFunc(tallies, byKeysAndStart)
	return tallies, nil
}

func byKeysAndStart(a, b core.Tally) int {
	return cmp.Or(slices.Compare(a.Keys, b.Keys), cmp.Compare(a.Start, b.Start))
}

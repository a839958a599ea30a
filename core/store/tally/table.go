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

// ErrTooMany is the answer to an aggregate with more than limits.Tallies groups and stretches.
var ErrTooMany = core.Errorf(core.ErrTooLarge,
	"the answer has more than %d groups and buckets; narrow the window, widen the bucket or group by less", limits.Tallies)

// Table gathers rows into tallies. It serves one goroutine.
type Table struct {
	by    core.Grouping
	cells map[string]*cell
	// count is the place of by.Measure in core.UsageKeys, or -1.
	count    int
	keys     []string
	id       []byte
	overflow cell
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
		by: by, cells: map[string]*cell{}, keys: make([]string, len(by.By)),
		count: slices.Index(core.UsageKeys[:], by.Measure),
	}
}

// cellOf returns the cell of a row that has one value for each key.
func (t *Table) cellOf(at core.Time, field func(key string) string) *cell {
	for i, key := range t.by.By {
		t.keys[i] = field(key)
	}
	return t.cellAt(t.by.StartOf(at))
}

// cellsOf yields the cell of each combination of a row's values.
func (t *Table) cellsOf(at core.Time, values func(key string) []core.Label) iter.Seq[*cell] {
	return func(yield func(*cell) bool) { t.combine(0, t.by.StartOf(at), values, yield) }
}

// combine tries every value of the keys from one place on, and reports whether yield wants more.
func (t *Table) combine(place int, start core.Time, values func(key string) []core.Label, yield func(*cell) bool) bool {
	if place == len(t.keys) {
		return yield(t.cellAt(start))
	}
	labels := values(t.by.By[place])
	if len(labels) == 0 {
		labels = []core.Label{{}}
	}
	for _, label := range labels {
		t.keys[place] = label.Value
		if !t.combine(place+1, start, values, yield) {
			return false
		}
	}
	return true
}

// cellAt returns the cell of t.keys in one bucket.
func (t *Table) cellAt(start core.Time) *cell {
	t.id = binary.LittleEndian.AppendUint64(t.id[:0], uint64(start))
	for _, key := range t.keys {
		t.id = append(binary.AppendUvarint(t.id, uint64(len(key))), key...)
	}
	if c := t.cells[string(t.id)]; c != nil {
		return c
	}
	if len(t.cells) >= limits.Tallies && t.by.Top == 0 {
		return &t.overflow
	}
	c := &cell{Tally: core.Tally{Start: start}}
	for _, key := range t.keys {
		c.Keys = append(c.Keys, strings.Clone(key)) // a copy, so that the row's buffer can go
	}
	t.cells[string(t.id)] = c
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
	value, v := sum/float64(count), &c.Values
	if !c.measured {
		c.measured, v.Min, v.Max = true, value, value
	}
	v.Count, v.Min, v.Max = v.Count+count, min(v.Min, value), max(v.Max, value)
	v.Sum = min(max(v.Sum+sum, -math.MaxFloat64), math.MaxFloat64)
	if t.by.Quantiles {
		c.values = append(c.values, value)
	}
	if bytes.Compare(trace[:], c.Exemplar[:]) > 0 {
		c.Exemplar = trace
	}
}

func (t *Table) measureDuration(c *cell, ns *int64, trace core.TraceID) {
	if ns != nil && t.by.Measure == core.MeasureDuration {
		t.measure(c, float64(*ns)/1e6, 1, trace)
	}
}

// Result returns the tallies, sorted by keys and then by start.
func (t *Table) Result() ([]core.Tally, error) {
	if t.overflow.Count > 0 {
		return nil, ErrTooMany
	}
	tallies := make([]core.Tally, 0, len(t.cells))
	for _, c := range t.cells {
		c.Cost = c.cost.Dollars()
		if n := len(c.values); n > 0 {
			slices.Sort(c.values)
			for i, percent := range core.Quantiles {
				c.Values.Quantiles[i] = c.values[(n*percent+99)/100-1]
			}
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

package tally

// Merge adds a table of other runs, or of their spans or scores, which has the same grouping.
func (t *Table) Merge(other *Table) {
	t.isTooLarge = t.isTooLarge || other.isTooLarge
	for _, c := range other.cells {
		t.cellAt(t.Group(c.Keys...), c.Start).merge(c)
	}
}

func (c *cell) merge(other *cell) {
	c.AddCounts(&other.Tally)
	c.cost.Merge(other.cost)
	if v := &other.Values; other.measured {
		c.observe(v.Count, v.Sum, v.Min, v.Max, other.Exemplar)
		c.values = append(c.values, other.values...)
	}
}

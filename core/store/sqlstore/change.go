package sqlstore

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/words"
)

// change is one transaction in the making.
type change struct {
	*view
	lane Lane
	// lanes is Database.Lanes.
	lanes int
	tx    Tx
	stamp core.Time
	cache *traceCache

	traces map[string]*traceChange
	// stored has the stored records that were looked up, and going those of them that leave the
	// tables or are replaced there.
	stored, going map[recordKey]*storedRecord
	// hasCopies says that some records keep an arrival from another store.
	hasCopies bool

	// lostLabels are those that runs no longer have.
	lostLabels labelTimes

	rows    map[*Table][]Row
	taken   []string
	deleted core.Deleted
	// hasRemoved says that rows were removed, and owesPurge that users' text was among them.
	hasRemoved, owesPurge bool

	tokenizer words.Tokenizer
}

// traceChange is what one transaction does to one trace.
type traceChange struct {
	*traceState
	stamp   core.Time
	touched bool
	// rowChanged says that the run's row must be written again, and oldLabels is what it had.
	rowChanged bool
	oldLabels  []core.Label
	// isComplete is what the row says, if that has been written.
	isComplete bool

	// newSpans are written and indexed. relogged has the spans whose logged messages changed.
	newSpans map[core.SpanID]*storedSpan
	relogged map[core.SpanID]core.Time
	// firstNewSlot tells new spans from rewritten ones.
	firstNewSlot slot
	blocks       blockWriter
	records      map[recordKey]*storedRecord
	// repeatedSpans were sent again unchanged.
	repeatedSpans []core.SpanID
}

// change lets work alter a lane, and commits if it did.
func (s *Store) change(ctx context.Context, lane Lane, work func(*change) error) error {
	return s.transact(ctx, lane, func(tx Tx) error {
		c := &change{
			view: s.view(tx, lane.Project), lane: lane, tx: tx, stamp: max(s.clock(), tx.LastStamp()+1),
			lanes: s.db.Lanes(), cache: &s.cache, lostLabels: labelTimes{},
			traces: map[string]*traceChange{}, rows: map[*Table][]Row{},
			stored: map[recordKey]*storedRecord{}, going: map[recordKey]*storedRecord{},
		}
		if err := work(c); err != nil {
			return err
		}
		return c.commit(ctx)
	})
}

func (c *change) commit(ctx context.Context) error {
	for _, step := range []func(context.Context) error{c.putSpans, c.putRecords, c.putRuns} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	var growing []*traceState
	for _, t := range c.traces {
		if t.touched {
			c.put(Traces, t, "", t.values()...)
		}
		if t.mayGrow() {
			growing = append(growing, t.traceState)
		}
	}
	c.traces = nil // so that the collector need not follow their spans while the database works
	if c.owesPurge || c.deleted.Total() > 0 {
		c.putOutside(Removals, Key{noTrace, c.uniqueID()})
	}
	if len(c.rows) > 0 || len(c.taken) > 0 || c.hasRemoved {
		if err := c.tx.Commit(ctx, Commit{Stamp: c.stamp, Rows: c.rows, Taken: c.taken}); err != nil {
			return err
		}
	}
	for _, state := range growing {
		c.cache.put(state)
	}
	return nil
}

// mayGrow picks the runs that are worth their memory in the cache. A short one is soon read again.
func (t *traceChange) mayGrow() bool {
	const shortRun = 100
	return t.run.Len() > shortRun || t.run.Len() > 0 && !t.isComplete
}

// uniqueID names the commit among those of its project.
func (c *change) uniqueID() string { return fmt.Sprintf("%d/%d", int64(c.stamp), c.lane.Number) }

// laneNumberOf reads a uniqueID.
func laneNumberOf(id string) int {
	_, lane, _ := strings.Cut(id, "/")
	number, _ := strconv.Atoi(lane) // only uniqueID makes these
	return number
}

func (c *change) put(table *Table, t *traceChange, id string, values ...any) {
	c.rows[table] = append(c.rows[table], Row{Key{t.ID, id}, core.Time(t.created), values})
}

// putOutside writes a row that does not go with a trace.
func (c *change) putOutside(table *Table, key Key, values ...any) {
	c.rows[table] = append(c.rows[table], Row{Key: key, Values: values})
}

func (c *change) remove(ctx context.Context, table *Table, conditions ...SQL) (int, error) {
	count, err := c.tx.Remove(ctx, table, c.where(conditions...))
	c.hasRemoved = c.hasRemoved || count > 0
	return count, err
}

func (c *change) removeKeys(ctx context.Context, table *Table, keys []Key) (int, error) {
	if len(keys) == 0 {
		return 0, nil
	}
	return c.remove(ctx, table, c.withKeys(keys))
}

// begin starts to change a trace from a state.
func (c *change) begin(state *traceState) *traceChange {
	row, _ := state.run.Row()
	t := &traceChange{
		traceState: state, stamp: c.stamp, oldLabels: row.Labels,
		firstNewSlot: state.nextSlot, blocks: blockWriter{trace: state},
		newSpans: map[core.SpanID]*storedSpan{}, relogged: map[core.SpanID]core.Time{},
		records: map[recordKey]*storedRecord{},
	}
	c.traces[state.ID] = t
	return t
}

func (t *traceChange) touch() {
	if t.created == 0 {
		t.created = int64(t.stamp)
		t.epoch = int64(t.stamp)
	}
	t.touched = true
	t.version = int64(t.stamp)
}

// changeRow has the run's row written again. Polls see it again unless at is zero.
func (t *traceChange) changeRow(at core.Time) {
	t.touch()
	t.rowChanged = true
	t.changed = max(t.changed, int64(at))
}

func (c *change) putRuns(ctx context.Context) error {
	seen := labelTimes{}
	for _, t := range c.traces {
		if !t.rowChanged {
			continue
		}
		row, ok := t.run.Row()
		if !ok {
			continue
		}
		row.ReceivedAt = core.Time(t.changed)
		row.SpansAt = core.Time(t.spansAt)
		c.put(Runs, t, "", runValues(&row)...)
		t.isComplete = row.IsComplete
		seen.add(row.Labels, t.changed)
		c.lostLabels.add(slices.DeleteFunc(slices.Clone(t.oldLabels), func(label core.Label) bool {
			_, isKept := slices.BinarySearchFunc(row.Labels, label, core.Label.Compare)
			return isKept
		}), t.changed)
	}
	return c.putRunSightings(ctx, seen)
}

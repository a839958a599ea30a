package sqlstore

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// traceName names a trace, by its key.
type traceName struct{ Project, ID string }

// traceHead is a row of Traces.
type traceHead struct {
	// created, epoch and version are the stamps of the trace's first commit, of the last that removed
	// part of it, and of the last of any kind. Between two epochs a trace only grows.
	created, epoch, version int64
	// renewed is the arrival that it expires by, changed the last of what its row shows, spansAt of a span.
	renewed, changed, spansAt int64
}

func (h *traceHead) values() []any { return []any{h.renewed, h.created, h.epoch, h.changed, h.spansAt} }

// traceState is what must be known of a trace to add to it.
type traceState struct {
	traceName
	traceHead
	run       *rollup.Run
	spans     map[core.SpanID]*knownSpan
	nextSlot  slot
	parts     map[partDigest]uint64
	nextBlock serial
	// logs has the span of each log that carries one's messages, and logCounts their number by span.
	logs      map[string]core.SpanID
	logCounts map[core.SpanID]int
	// lastPassage is the last that this server wrote, unless another has written to the trace since.
	lastPassage *numberedPassage
}

type knownSpan struct {
	digest      int64
	slot        slot
	end, sentAt core.Time
	// share is the digest of what the span's row says that it adds to totals.
	share uint64
	// row is what this server last wrote for it, so that a new share need not read that. It may be nil.
	row *spanRow
}

func newTraceState(project, id string) *traceState {
	return &traceState{
		traceName: traceName{project, id}, run: rollup.New(project, traceID(id)),
		spans: map[core.SpanID]*knownSpan{}, parts: map[partDigest]uint64{},
		logs: map[string]core.SpanID{}, logCounts: map[core.SpanID]int{},
	}
}

func (t *traceState) remember(span *core.Span, known *knownSpan) {
	t.run.Put(span)
	t.spans[span.SpanID] = known
	t.nextSlot = max(t.nextSlot, known.slot+1)
}

// note takes in a record that is not a span.
func (t *traceState) note(record core.Record) {
	t.run.Note(record)
	ref := record.Ref()
	if span, wasLogged := t.logs[ref.ID]; wasLogged && ref.Signal == core.SignalLog {
		t.logCounts[span]--
		delete(t.logs, ref.ID)
	}
	if span, isLogged := spanOfLog(record); isLogged {
		t.logCounts[span]++
		t.logs[strings.Clone(ref.ID)] = span
	}
}

// reshare returns the spans whose share has changed since it was last called.
func (t *traceState) reshare() (changed []core.SpanID) {
	for _, id := range t.run.Reshared() {
		if digest := shareDigest(t.run.Share(id)); digest != t.spans[id].share {
			t.spans[id].share = digest
			changed = append(changed, id)
		}
	}
	return changed
}

// heads reads the rows of those of the traces that exist.
func (v *view) heads(ctx context.Context, ids []string) (map[string]traceHead, error) {
	heads := map[string]traceHead{}
	if len(ids) == 0 {
		return heads, nil
	}
	var id string
	var h traceHead
	query := v.selectFrom(Traces, "trace, created, epoch, version, received_at, changed, spans_at", v.ofTraces(ids...))
	into := []any{&id, &h.created, &h.epoch, &h.version, &h.renewed, &h.changed, &h.spansAt}
	return heads, v.querier.Query(ctx, query, into, func() error {
		heads[id] = h
		return nil
	})
}

// load begins to change traces. It reads only what other servers wrote since a trace was cached.
func (c *change) load(ctx context.Context, ids []string) error {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return c.traces[id] != nil })
	heads, err := c.heads(ctx, ids)
	if err != nil {
		return err
	}
	states := make(map[string]*traceState, len(ids))
	var unread, behind []string
	since := int64(math.MaxInt64)
	for _, id := range ids {
		head := heads[id]
		state := c.cache.take(traceName{c.project, id})
		if state == nil || state.epoch != head.epoch || state.version > head.version {
			state = newTraceState(c.project, id)
		}
		switch {
		case state.version == head.version || id == noTrace:
		case state.version == 0:
			unread = append(unread, id)
		default:
			behind = append(behind, id)
			state.lastPassage = nil
			since = min(since, state.version)
		}
		state.traceHead = head
		states[id] = state
	}
	labels := map[string][]core.Label{}
	if err := c.catchUp(ctx, states, labels, unread, 0); err != nil {
		return err
	}
	if err := c.catchUp(ctx, states, labels, behind, since); err != nil {
		return err
	}
	for id, state := range states {
		state.reshare()
		t := c.begin(state)
		if stored, wasRead := labels[id]; wasRead {
			t.oldLabels = stored
		}
	}
	return nil
}

// loadAfresh is load for traces that lose records, which a cached state could not forget.
func (c *change) loadAfresh(ctx context.Context, ids []string) error {
	slices.Sort(ids)
	ids = slices.Compact(ids)
	for _, id := range ids {
		c.cache.take(traceName{c.project, id})
	}
	return c.load(ctx, ids)
}

// stateSources are the rows that a traceState is made from.
var stateSources = []Source{
	{Spans, always},
	{Blocks, always},
	{Runs, always},
	{Logs, Build("bearing <> ?", logAlone)},
	{Scores, always},
	{Feedback, always},
	{Facets, always},
}

var stateColumns = slices.Concat(Columns(Bytes, "trace", "id", "body", "digests", "passage"),
	Columns(Integer, "span_bit", "digest", "sent_at"))

// catchUp adds the rows written after a stamp to the states of some traces, except the going
// records. It notes the labels of the runs' stored rows.
func (c *change) catchUp(
	ctx context.Context, states map[string]*traceState, labels map[string][]core.Label, ids []string, since int64,
) error {
	if len(ids) == 0 {
		return nil
	}
	query := c.Gather(stateSources, stateColumns, c.where(c.ofTraces(ids...), Build("version > ?", since)))
	var key Key
	var body, digests, passage string
	var place, spanBit, digest, sentAt int64
	into := []any{&place, &key.Trace, &key.ID, &body, &digests, &passage, &spanBit, &digest, &sentAt}
	return c.querier.Query(ctx, query, into, func() error {
		state := states[key.Trace]
		switch table := stateSources[place].Table; {
		case table == Blocks:
			return state.learnBlock(serialOf(key.ID), body, digests)
		case table == Runs:
			row, err := c.decodeRun(key.Trace, 0, 0, body)
			state.run.Keep(row.Labels...)
			labels[key.Trace] = row.Labels
			return err
		case table == Spans:
			span, err := c.decodeSpan(key.Trace, body)
			known := knownSpan{digest: digest, slot: slotOf(serialOf(passage), spanBit), end: span.EndTime}
			known.sentAt = core.Time(sentAt)
			state.remember(&span, &known)
			return err
		case c.going[recordKey{table, key}] == nil:
			record, err := c.decodeRecord(table, key.Trace, 0, body)
			state.note(record)
			return err
		}
		return nil
	})
}

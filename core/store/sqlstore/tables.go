package sqlstore

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// SchemaVersion changes with the tables below, and with the layout of any body in them.
const SchemaVersion = 2

// Type is the type of a column.
type Type int

// Types, with the Go type of their values.
const (
	Bytes    Type = iota // string: any bytes, compared bytewise
	Integer              // int64
	Float                // float64
	Strings              // []string
	Integers             // []int64
	Floats               // []float64
	HashList             // Hashes
	TermList             // Terms
)

// Hashes is a list of hashed labels. A column of them has an inverted index.
type Hashes []int64

// Column is a column of a Table. Columns of the same name have the same type in every table.
type Column struct {
	Name string
	Type Type
}

// Table is a table. Besides its Columns it has the key project, trace and id, and a version, which
// is the stamp of the commit that made the row.
type Table struct {
	Name    string
	Columns []Column
	// Sorts are the columns that its lists are ordered by.
	Sorts []core.Sort
}

// Row is a row to write in a lane, with a value for each of its table's Columns.
type Row struct {
	Key
	// Born is the stamp of the first commit to the row's trace, or zero for a row outside any.
	Born   core.Time
	Values []any
}

// Columns returns columns of one type.
func Columns(t Type, names ...string) []Column {
	list := make([]Column, len(names))
	for i, name := range names {
		list[i] = Column{name, t}
	}
	return list
}

func table(name string, sorts []core.Sort, groups ...[]Column) *Table {
	t := &Table{Name: name, Sorts: sorts}
	for _, sort := range sorts {
		t.Columns = append(t.Columns, Column{string(sort), Integer})
	}
	t.Columns = append(t.Columns, slices.Concat(groups...)...)
	return t
}

var (
	byArrival        = []core.Sort{core.SortArrival}
	byTimeAndArrival = []core.Sort{core.SortTime, core.SortArrival}

	// SpendingColumns are only ever added up. A cost is in two parts: see appendSpending.
	SpendingColumns = Columns(Integer,
		"input_tokens", "output_tokens", "priced", "unpriced", "cost_whole", "cost_fraction")
	// What runs and spans are both filtered and tallied by.
	stepColumns = slices.Concat(
		SpendingColumns, Columns(HashList, "labels"), Columns(Bytes, "name", "status", "kind"))
	recordColumns = slices.Concat(Columns(Integer, "sent_at"), Columns(HashList, "labels"),
		Columns(Bytes, "span", "body"))
	labelColumns = Columns(Strings, "label_keys", "label_values")
)

// The tables. A body holds its record whole; the other columns repeat what queries need of it.
var (
	// Traces has a row for every trace that anything names: see traceHead.
	Traces = table("traces", byArrival, Columns(Integer, "created", "epoch", "changed", "spans_at"))

	Runs = table("runs", []core.Sort{
		core.SortTime, core.SortDuration, core.SortCost, core.SortSpanCount, core.SortScore, core.SortTokens,
		core.SortArrival, core.SortSpanArrival,
	}, stepColumns, Columns(Bytes, core.CorrelationKeys[:]...), Columns(Integer, "has_feedback"),
		Columns(Strings, "scorers"), Columns(Floats, "lowest", "highest"), labelColumns, Columns(Bytes, "body"))

	Spans = table("spans", []core.Sort{core.SortTime, core.SortDuration, core.SortCost, core.SortArrival},
		Columns(Integer, "sent_at", "digest", "span_bit", "flags"), stepColumns,
		Columns(Bytes, "model", "provider", "entity_name", "agent"), Columns(Integers, "usage_counts"),
		Columns(Bytes, "passage", "body", "details"))

	// Blocks holds each different part of a trace's payloads once: see blocks.go.
	Blocks = table("blocks", nil, Columns(Bytes, "body", "digests", "details"))
	// Passages is the text index: see passages.go.
	Passages = table("passages", nil, Columns(TermList, "terms"), Columns(Integers, "masks", "starts"))
	// Sightings is what discovery lists: see sightings.go.
	Sightings = table("sightings", nil, Columns(Integer, "received_at"), Columns(Bytes, "label_key", "label_value"))

	Logs = table("logs", byTimeAndArrival, recordColumns,
		Columns(Integer, "severity", "bearing"), Columns(TermList, "terms"))
	Points = table("points", byTimeAndArrival, recordColumns, Columns(Bytes, "name", "stream", "unit"),
		Columns(Float, "amount"), Columns(Integer, "is_histogram", "observations"),
		Columns(Floats, "bounds"), Columns(Integers, "counts"), labelColumns)
	Scores = table("scores", byTimeAndArrival, recordColumns,
		Columns(Bytes, "scorer_id", "source", "experiment_id"), Columns(Float, "amount"))
	Feedback = table("feedback", byTimeAndArrival, recordColumns, Columns(Bytes, "kind", "author_kind"))
	Facets   = table("facets", nil, Columns(Integer, "received_at", "sent_at"), Columns(Bytes, "body"))

	Audit = table("audit", []core.Sort{core.SortTime}, Columns(Bytes, "body"))
	// Deletions is what core.Reader lists under that name.
	Deletions = table("deletions", byArrival)
	// Erasures keeps late entries from bringing back what was erased: see erasures.go.
	Erasures = table("erasures", byArrival)
	// SetAside has the entries that could not be applied: see aside.go.
	SetAside = table("set_aside", nil, Columns(Integer, "sent_at"), Columns(Bytes, "body"))
	// Removals has a row for each commit that removed something, until the purge that follows.
	Removals = table("removals", nil)
	// Documents has a document's kind in the place of a trace. Its version is the revision.
	Documents = table("documents", nil, Columns(HashList, "labels"), Columns(Bytes, "body", "details"))
	// States has what a core.Coordinator keeps, with the key in the place of a trace.
	States = table("states", nil, Columns(Bytes, "body"))

	recordTables = []*Table{Logs, Points, Scores, Feedback}
	traceTables  = append([]*Table{Traces, Runs, Spans, Blocks, Passages, Sightings, Facets}, recordTables...)
	// Tables lists them all.
	Tables = append([]*Table{Audit, Deletions, Erasures, SetAside, Removals, Documents, States}, traceTables...)

	signalTables = [...]*Table{
		core.SignalSpan: Spans, core.SignalLog: Logs, core.SignalMetric: Points,
		core.SignalScore: Scores, core.SignalFeedback: Feedback, core.SignalFacets: Facets,
	}
)

// signal returns the kind of record that a table holds, if it holds any.
func (t *Table) signal() (core.Signal, bool) {
	place := slices.Index(signalTables[:], t)
	return core.Signal(place), place >= 0
}

// labelHash includes the project, so that one inverted index serves all projects apart. It is a
// strong hash because erasure follows it.
func labelHash(project string, label core.Label) int64 {
	var room [128]byte
	text := room[:0]
	for _, field := range [...]string{project, label.Key, label.Value} {
		text = append(binary.AppendUvarint(text, uint64(len(field))), field...)
	}
	sum := sha256.Sum256(text)
	return int64(binary.LittleEndian.Uint64(sum[:]))
}

func labelHashes(project string, labels []core.Label) Hashes {
	hashes := make(Hashes, len(labels))
	for i, label := range labels {
		hashes[i] = labelHash(project, label)
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// CheckVersion refuses tables that were made for another SchemaVersion.
func CheckVersion(found int) error {
	if found != SchemaVersion {
		return fmt.Errorf("the database has version %d of mcpd's tables, and this mcpd knows version %d: "+
			"use the mcpd that made them", found, SchemaVersion)
	}
	return nil
}

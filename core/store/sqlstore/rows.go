package sqlstore

import (
	"hash/maphash"
	"maps"
	"math"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
	"github.com/mcpd/mcpd/core/words"
)

// This file gives each record's values in the order of its table's columns.

func bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

func sortValues(t *Table, key func(core.Sort) int64) []any {
	values := make([]any, 0, len(t.Columns))
	for _, sort := range t.Sorts {
		values = append(values, key(sort))
	}
	return values
}

// fractionsInDollar is as in rollup.Money.
const fractionsInDollar = 1e15

// appendSpending gives a cost as two integers, so that the order of adding cannot change a total.
func appendSpending(values []any, usage *core.Usage, cost *core.Cost, unpriced int64) []any {
	input, output := usage.Tokens()
	dollars, priced := cost.Dollars()
	whole, fraction := math.Modf(dollars)
	return append(values, input, output, bit(priced), unpriced, int64(whole),
		int64(math.Round(fraction*fractionsInDollar)))
}

func runValues(r *core.Run) []any {
	values := appendSpending(sortValues(Runs, r.Key), r.Usage, r.Cost, int64(r.Unpriced))
	values = append(values, labelHashes(r.Correlation.Project, r.Labels), r.Name, string(r.Status), string(r.Kind))
	for _, field := range r.Correlation.Fields() {
		values = append(values, *field)
	}
	scorers := slices.Sorted(maps.Keys(r.ScoreRanges))
	var lowest, highest []float64
	for _, scorer := range scorers {
		lowest = append(lowest, r.ScoreRanges[scorer].Low)
		highest = append(highest, r.ScoreRanges[scorer].High)
	}
	var labelKeys, labelValues []string
	for _, label := range r.Labels {
		if _, hasColumn := runColumn(label.Key); !hasColumn {
			labelKeys = append(labelKeys, label.Key)
			labelValues = append(labelValues, label.Value)
		}
	}
	return append(values, bit(len(r.FeedbackSummary) > 0), scorers, lowest, highest, labelKeys, labelValues,
		encodeRun(r))
}

func shareFlags(share *rollup.Share) int64 {
	return flagBilled*bit(share.IsBilled) + flagCall*bit(share.IsCall) + flagSpends*bit(share.Spends())
}

// usageCounts has one more than each of core.UsageKeys, so that zero can stand for one that was not reported.
func usageCounts(usage *core.Usage) (counts []int64) {
	if usage == nil {
		return nil
	}
	for i, count := range usage.Counts() {
		if *count != nil {
			counts = append(counts, make([]int64, i-len(counts))...)
			counts = append(counts, **count+1)
		}
	}
	return counts
}

var shareSeed = maphash.MakeSeed()

// shareDigest covers all that spanValues takes from a share.
func shareDigest(share rollup.Share) uint64 {
	summary := struct {
		flags                  int64
		model, provider, agent string
		counts                 [len(core.UsageKeys)]int64
		dollars                float64
		isPriced, isUnpriced   bool
	}{flags: shareFlags(&share), model: share.Model, provider: share.Provider, agent: share.Agent}
	summary.isUnpriced = share.Unpriced()
	copy(summary.counts[:], usageCounts(share.Usage))
	summary.dollars, summary.isPriced = share.Cost.Dollars()
	return maphash.Comparable(shareSeed, summary)
}

// spanValues gives what the span adds to totals, so that tallies only have to add.
func spanValues(s *storedSpan, known *knownSpan, share rollup.Share) []any {
	flags := shareFlags(&share) + flagLogged*bit(s.isLogged)
	values := append(sortValues(Spans, s.Key), int64(known.sentAt), known.digest, known.slot.bit(), flags)
	values = appendSpending(values, share.Usage, share.Cost, bit(share.Unpriced()))
	var room [16]core.Label
	labels := labelHashes(s.Correlation.Project, s.AppendLabels(room[:0]))
	return append(values, labels, s.Name, string(s.Status), string(s.Kind),
		share.Model, share.Provider, s.EntityName, share.Agent, usageCounts(share.Usage),
		known.slot.passage().id(), s.body, s.details)
}

func (r *storedRecord) values(tokenizer *words.Tokenizer) []any {
	ref := r.Ref()
	if ref.Signal == core.SignalFacets {
		return []any{int64(r.receivedAt), int64(r.sentAt), r.body}
	}
	values := append(make([]any, 0, len(r.key.table.Columns)), int64(ref.Time), int64(r.receivedAt), int64(r.sentAt),
		labelHashes(ref.Project, r.AppendLabels(nil)), spanKey(ref.SpanID), r.body)
	switch record := r.Record.(type) {
	case *core.LogRecord:
		var terms []Term
		hasher := termHasherOf(ref.Project)
		record.Terms(tokenizer, func(term []byte) { terms = append(terms, hasher.hash(term)) })
		return append(values, int64(record.Level.Rank()), bearingOf(record), pack(distinct(terms)))
	case *core.MetricPoint:
		return appendPoint(values, record)
	case *core.Score:
		return append(values, record.ScorerID, string(record.Source), record.Correlation.ExperimentID, record.Value)
	}
	feedback := r.Record.(*core.Feedback)
	return append(values, string(feedback.Kind), feedback.AuthorKind)
}

func appendPoint(values []any, m *core.MetricPoint) []any {
	buckets := core.Buckets{Count: 1}
	if m.Buckets != nil {
		buckets = *m.Buckets
	}
	// Every count gets a bound, so that queries can pair them.
	bounds := slices.Repeat([]float64{math.Inf(1)}, len(buckets.Counts))
	copy(bounds, buckets.Bounds)
	keys := slices.Sorted(maps.Keys(m.Labels))
	labels := make([]string, len(keys))
	for i, key := range keys {
		labels[i] = m.Labels[key]
	}
	return append(values, m.Name, m.Stream, m.Unit, m.Value, bit(m.Buckets != nil), buckets.Count,
		bounds, buckets.Counts, keys, labels)
}

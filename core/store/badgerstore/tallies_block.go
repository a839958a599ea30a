package badgerstore

import (
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/tally"
)

const blockRuns = 256

// runBlock has what some runs of one shard add to totals. Reading them a column at a time is faster than
// a run at a time.
type runBlock struct {
	shard        *shard
	places       []int
	withDuration bool
	keys         [columnCount][blockRuns]int64
}

// totalledColumns are those that a block has. The last is read only if it is asked for.
var totalledColumns = []column{
	colStart, colStatus, colSpanCount, colUnpriced, colInputTokens, colTokens, colCost, colDuration,
}

func (b *runBlock) read(sh *shard, places []int, withDuration bool) {
	b.shard, b.places, b.withDuration = sh, places, withDuration
	columns := totalledColumns
	if !withDuration {
		columns = columns[:len(columns)-1]
	}
	areSaved := sh.recentWeight == 0 || !slices.ContainsFunc(places, func(place int) bool { return !sh.saved.Has(place) })
	for _, c := range columns {
		keys := b.keys[c][:len(places)]
		if areSaved {
			sh.file.keys[c].Pick(keys, places)
			continue
		}
		for i, place := range places {
			keys[i] = sh.entry(place).key(c)
		}
	}
}

var failedOrdinal = ordinal(core.StatusError)

func (b *runBlock) addTo(table *tally.Table, group *tally.Group) {
	keys, row := &b.keys, tally.Row{Counts: true, DurationNS: core.NoKey}
	for i, place := range b.places {
		row.Failed = keys[colStatus][i] == failedOrdinal
		row.Spans, row.Unpriced = keys[colSpanCount][i], keys[colUnpriced][i]
		row.InputTokens = keys[colInputTokens][i]
		row.OutputTokens = max(keys[colTokens][i], row.InputTokens) - row.InputTokens
		row.Dollars, row.IsPriced = dollarsOf(keys[colCost][i])
		if b.withDuration {
			row.DurationNS, row.Trace = keys[colDuration][i], b.shard.entry(place).trace()
		}
		table.AddRow(group, core.Time(keys[colStart][i]), &row)
	}
}

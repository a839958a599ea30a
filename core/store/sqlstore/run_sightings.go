package sqlstore

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/mcpd/mcpd/core"
)

// Runs share most of their labels, so their sightings belong to the lane: one for each label, with the
// last change among the lane's runs that have it. When that run loses the label or goes, the next is
// looked for. A database that scans has none, since it reads the runs' labels as quickly.

// labelTimes has the last change among some runs, for each of their discoverable labels.
type labelTimes map[core.Label]int64

func (t labelTimes) add(labels []core.Label, at int64) {
	for _, label := range labels {
		if label.Discoverable() {
			t[label] = max(t[label], at)
		}
	}
}

func (c *change) laneSighting(label core.Label) Key {
	return Key{strconv.Itoa(c.lane.Number), c.sightingID(byRun, label)}
}

// forgetLabels notes the labels of runs that are about to be removed.
func (c *change) forgetLabels(ctx context.Context, traces []string) error {
	if !c.Seeks() {
		return nil
	}
	runs, err := c.runs(ctx, c.selectFrom(Runs, runColumns, c.ofTraces(traces...)))
	for i := range runs {
		c.lostLabels.add(runs[i].Labels, int64(runs[i].ReceivedAt))
	}
	return err
}

// putRunSightings takes the labels of the rows that are being written.
func (c *change) putRunSightings(ctx context.Context, seen labelTimes) error {
	if !c.Seeks() || len(seen)+len(c.lostLabels) == 0 {
		return nil
	}
	stored, err := c.storedSightings(ctx, slices.AppendSeq(slices.Collect(maps.Keys(seen)), maps.Keys(c.lostLabels)))
	if err != nil {
		return err
	}
	doubtful := map[core.Label]bool{}
	for label, at := range stored {
		if lostAt, isLost := c.lostLabels[label]; isLost && lostAt >= at && seen[label] <= at {
			doubtful[label] = true
		} else if seen[label] <= at {
			delete(seen, label)
		}
	}
	if err := c.sightAgain(ctx, maps.Clone(doubtful), seen); err != nil {
		return err
	}
	for label, at := range seen {
		c.putOutside(Sightings, c.laneSighting(label), at, label.Key, label.Value)
		delete(doubtful, label)
	}
	var gone []Key
	for label := range doubtful {
		gone = append(gone, c.laneSighting(label))
	}
	_, err = c.removeKeys(ctx, Sightings, gone)
	return err
}

func (c *change) storedSightings(ctx context.Context, labels []core.Label) (labelTimes, error) {
	keys := make([]Key, len(labels))
	for i, label := range labels {
		keys[i] = c.laneSighting(label)
	}
	stored := labelTimes{}
	var label core.Label
	var at int64
	query := c.selectFrom(Sightings, "label_key, label_value, received_at", c.withKeys(keys))
	return stored, c.querier.Query(ctx, query, []any{&label.Key, &label.Value, &at}, func() error {
		stored[label] = at
		return nil
	})
}

// sightAgain adds to seen the last of the lane's unchanged runs that has each of some labels. A common
// label is among the latest runs, and a rare one is quick to find through the inverted index.
func (c *change) sightAgain(ctx context.Context, wanted map[core.Label]bool, seen labelTimes) error {
	for _, isLatest := range []bool{true, false} {
		labels := map[int64]core.Label{}
		for label := range wanted {
			labels[labelHash(c.project, label)] = label
		}
		if len(labels) == 0 {
			return nil
		}
		const columns = "trace, received_at, labels"
		query := c.selectFrom(Runs, columns, c.HasAny("labels", slices.Collect(maps.Keys(labels))))
		if isLatest {
			query = Build("? ORDER BY received_at DESC LIMIT ?", c.selectFrom(Runs, columns), int64(walkRows))
		}
		var trace string
		var at int64
		var held Hashes
		err := c.querier.Query(ctx, query, []any{&trace, &at, &held}, func() error {
			if t := c.traces[trace]; t != nil && t.rowChanged || laneNumber(traceID(trace), c.lanes) != c.lane.Number {
				return nil
			}
			for _, hash := range held {
				if label, isWanted := labels[hash]; isWanted {
					seen[label] = max(seen[label], at)
					delete(wanted, label)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

package sqlstore

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// A sighting says when a discoverable label was last carried. Those of records other than spans belong to
// their trace, so deleting it takes them along. run_sightings.go has those of runs.
const (
	byRun     = "r"
	byRecords = "o"
)

func (v *view) sightingID(carrier string, label core.Label) string {
	return string(binary.BigEndian.AppendUint64([]byte(carrier), uint64(labelHash(v.project, label))))
}

type sighting struct {
	trace string
	core.Label
}

func (v *view) sightingKey(s sighting) Key { return Key{s.trace, v.sightingID(byRecords, s.Label)} }

// sightings holds the last arrival of the records that carry each label.
type sightings map[sighting]core.Time

func (s sightings) add(record *storedRecord) {
	for _, label := range record.AppendLabels(nil) {
		if label.Discoverable() {
			seen := sighting{record.key.Trace, label}
			s[seen] = max(s[seen], record.receivedAt)
		}
	}
}

// putRecordSightings notes the labels that were seen on new records, and looks again for those
// that leave with the going ones.
func (c *change) putRecordSightings(ctx context.Context, seen sightings) error {
	doubtful := sightings{}
	going := map[*Table][]Key{}
	for key, record := range c.going {
		doubtful.add(record)
		going[key.table] = append(going[key.table], key.Key)
	}
	var lost []Key
	for s := range doubtful {
		if _, renewed := seen[s]; renewed && !c.hasCopies {
			continue
		}
		last, err := c.lastCarried(ctx, s, going)
		if err != nil {
			return err
		}
		if len(last) > 0 {
			seen[s] = max(seen[s], core.Time(slices.Max(last)))
		} else if _, renewed := seen[s]; !renewed {
			lost = append(lost, c.sightingKey(s))
		}
	}
	if err := c.keepLaterSightings(ctx, seen, doubtful); err != nil {
		return err
	}
	for s, at := range seen {
		c.put(Sightings, c.traces[s.trace], c.sightingKey(s).ID, int64(at), s.Key, s.Value)
	}
	_, err := c.removeKeys(ctx, Sightings, lost)
	return err
}

// lastCarried returns, for each table where a staying record has the label, the last one's arrival.
func (c *change) lastCarried(ctx context.Context, s sighting, going map[*Table][]Key) ([]int64, error) {
	var selects []SQL
	for _, table := range recordTables {
		conditions := []SQL{c.ofTraces(s.trace), c.HasAny("labels", Hashes{labelHash(c.project, s.Label)})}
		if keys := going[table]; len(keys) > 0 {
			conditions = append(conditions, Build("NOT (?)", c.withKeys(keys)))
		}
		selects = append(selects, Build("? GROUP BY trace", c.selectFrom(table, "max(received_at)", conditions...)))
	}
	return column[int64](ctx, c.view, Join(" UNION ALL ", selects))
}

// keepLaterSightings is for copied records, which may have arrived before ones already stored.
func (c *change) keepLaterSightings(ctx context.Context, seen, recounted sightings) error {
	var keys []Key
	for s := range seen {
		_, isRecounted := recounted[s]
		if c.hasCopies && !isRecounted && c.traces[s.trace].created != int64(c.stamp) {
			keys = append(keys, c.sightingKey(s))
		}
	}
	if len(keys) == 0 {
		return nil
	}
	var s sighting
	var at int64
	query := c.selectFrom(Sightings, "trace, label_key, label_value, received_at", c.withKeys(keys))
	return c.querier.Query(ctx, query, []any{&s.trace, &s.Key, &s.Value, &at}, func() error {
		seen[s] = max(seen[s], core.Time(at))
		return nil
	})
}

// Discover implements core.Reader.
func (s *Store) Discover(ctx context.Context, project, key, prefix string, limit int) ([]core.FacetValue, error) {
	return read(ctx, s, project, func(v *view) (values []core.FacetValue, err error) {
		var found core.FacetValue
		query := v.discover(key, prefix, int64(limit))
		err = v.querier.Query(ctx, query, []any{&found.Value, (*int64)(&found.LastSeen)}, func() error {
			values = append(values, found)
			return nil
		})
		return values, err
	})
}

// discover selects the first values of a key that have a prefix, each with its last arrival.
func (v *view) discover(key, prefix string, limit int64) SQL {
	hasKey := Build("label_key = ?", key)
	isBelow := Build("value < ?", pastPrefix(prefix))
	if v.Seeks() {
		// It hops from each value to the next in the index, however many rows they have.
		among := v.From(Sightings, v.where(hasKey))
		return Build(`WITH RECURSIVE found AS (
				SELECT (SELECT label_value FROM ? AND label_value >= ? ORDER BY label_value LIMIT 1) AS value
				UNION ALL
				SELECT (SELECT label_value FROM ? AND label_value > value ORDER BY label_value LIMIT 1)
				FROM found WHERE ?
			) SELECT value, (SELECT received_at FROM ? AND label_value = value ORDER BY received_at DESC LIMIT 1)
			FROM found WHERE ? LIMIT ?`, among, prefix, among, isBelow, among, isBelow, limit)
	}
	seen := v.selectFrom(Sightings, "label_value AS value, received_at", hasKey)
	if (core.Label{Key: key}).Discoverable() {
		column, hasColumn := runColumn(key)
		runs := v.selectFrom(Runs, column+" AS value, received_at")
		if !hasColumn {
			runs = Build("SELECT value, received_at FROM (?) AS labelled ?",
				v.selectFrom(Runs, "label_keys, label_values, received_at"), v.EachValue(key, "value"))
		}
		seen = Build("? UNION ALL SELECT * FROM (?) AS carried WHERE length(value) BETWEEN 1 AND ?",
			seen, runs, int64(core.MaxDiscoveredBytes))
	}
	return Build("SELECT value, max(received_at) FROM (?) AS seen WHERE value >= ? AND ? "+
		"GROUP BY value ORDER BY value LIMIT ?", seen, prefix, isBelow, limit)
}

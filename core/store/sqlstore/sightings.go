package sqlstore

import (
	"context"
	"slices"
	"strconv"

	"github.com/mcpd/mcpd/core"
)

// A sighting says when a trace last carried a discoverable label: in its run's row, or in any of
// its other records. Sightings belong to their trace, so deleting it takes them along.
const (
	byRun     = "run/"
	byRecords = "records/"
)

func (v *view) sightingID(carrier string, label core.Label) string {
	return carrier + strconv.FormatUint(uint64(labelHash(v.project, label)), 36)
}

type sighting struct {
	trace string
	core.Label
}

// sightings holds the last arrival of the records that carry each label.
type sightings map[sighting]core.Time

func (s sightings) add(trace string, labels []core.Label, arrival core.Time) {
	for _, label := range labels {
		if label.Discoverable() {
			s[sighting{trace, label}] = max(s[sighting{trace, label}], arrival)
		}
	}
}

// putRecordSightings notes the labels that were seen on new records, and looks again for those
// that leave with the stored records under the going keys.
func (p *projectChange) putRecordSightings(ctx context.Context, seen sightings, going map[*Table][]Key) error {
	doubtful := sightings{}
	for table, keys := range going {
		err := p.eachRecord(ctx, table, p.withKeys(keys), func(key Key, r record) { doubtful.add(key.Trace, r.AppendLabels(nil), 0) })
		if err != nil {
			return err
		}
	}
	var lost []Key
	for s := range doubtful {
		if _, renewed := seen[s]; renewed {
			continue
		}
		last, err := p.lastCarried(ctx, s, going)
		if err != nil {
			return err
		}
		if len(last) == 0 {
			lost = append(lost, Key{s.trace, p.sightingID(byRecords, s.Label)})
		} else {
			seen[s] = core.Time(slices.Max(last))
		}
	}
	if err := p.keepLaterSightings(ctx, seen, doubtful); err != nil {
		return err
	}
	for s, arrival := range seen {
		p.put(Sightings, p.traces[s.trace].traceState, p.sightingID(byRecords, s.Label), s.Key, s.Value, int64(arrival))
	}
	_, err := p.removeKeys(ctx, Sightings, lost)
	return err
}

// lastCarried returns, for each table where a staying record has the label, the last one's arrival.
func (p *projectChange) lastCarried(ctx context.Context, s sighting, going map[*Table][]Key) ([]int64, error) {
	var selects []SQL
	for _, table := range recordTables {
		conditions := []SQL{p.ofTraces(s.trace), p.HasAny("labels", Hashes{labelHash(p.project, s.Label)})}
		if keys := going[table]; len(keys) > 0 {
			conditions = append(conditions, Build("NOT (?)", p.withKeys(keys)))
		}
		selects = append(selects, Build("? GROUP BY trace", p.selectFrom(table, "max(received_at)", conditions...)))
	}
	return column[int64](ctx, p.view, join(" UNION ALL ", selects))
}

// keepLaterSightings is for copied records, which may have arrived before ones already stored.
func (p *projectChange) keepLaterSightings(ctx context.Context, seen, doubtful sightings) error {
	var keys []Key
	for s, arrival := range seen {
		if _, recounted := doubtful[s]; arrival != p.stamp && !recounted {
			keys = append(keys, Key{s.trace, p.sightingID(byRecords, s.Label)})
		}
	}
	if len(keys) == 0 {
		return nil
	}
	var s sighting
	var arrival int64
	query := p.selectFrom(Sightings, "trace, label_key, label_value, received_at", p.withKeys(keys))
	return p.querier.Query(ctx, query, []any{&s.trace, &s.Key, &s.Value, &arrival}, func() error {
		seen[s] = max(seen[s], core.Time(arrival))
		return nil
	})
}

func (v *view) eachRecord(ctx context.Context, table *Table, condition SQL, visit func(Key, record)) error {
	var key Key
	var body string
	return v.querier.Query(ctx, v.selectFrom(table, "trace, id, body", condition), []any{&key.Trace, &key.ID, &body}, func() error {
		decoded, err := v.decodeRecord(table, key.Trace, body)
		if err == nil {
			visit(key, decoded.(record))
		}
		return err
	})
}

// Discover implements core.Reader.
func (s *Store) Discover(ctx context.Context, project, key, prefix string, limit int) ([]core.FacetValue, error) {
	return read(ctx, s, project, func(v *view) (values []core.FacetValue, err error) {
		var value string
		var seen int64
		// No UTF-8 text holds the byte 0xFF, so this bound is above all that has the prefix.
		err = v.querier.Query(ctx, v.Discover(project, key, prefix, prefix+"\xff", int64(limit)), []any{&value, &seen}, func() error {
			values = append(values, core.FacetValue{Value: value, LastSeen: core.Time(seen)})
			return nil
		})
		return values, err
	})
}

package badgerstore

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core"
)

// Audit entries lie by project and hour. A resident key counts each hour's, and an hour is always read
// whole, so that a missing entry shows.

func auditHour(at core.Time) uint32 { return uint32(max(at, 0) / core.Time(time.Hour)) }

func auditKey(entry *core.AuditEntry) []byte {
	key := binary.BigEndian.AppendUint32(hashedKey(auditPrefix, entry.Project), auditHour(entry.Timestamp))
	key = binary.BigEndian.AppendUint64(key, uint64(max(entry.Timestamp, 0)))
	return append(key, entry.AuditID...)
}

const auditHourKeyBytes = hashedKeyBytes + 4

func auditPosition(key []byte) core.Position {
	rest := key[auditHourKeyBytes:]
	return core.Position{Key: int64(binary.BigEndian.Uint64(rest)), ID: string(rest[8:])}
}

func (c *commit) addAudit(entries []core.AuditEntry) error {
	for i := range entries {
		value, err := json.Marshal(&entries[i], jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return err
		}
		entry, err := c.lookup(auditKey(&entries[i]))
		if err != nil {
			return err
		}
		isNew := entry.value == nil
		entry.set(value)
		if isNew {
			hour := append([]byte{auditHourPrefix}, entry.key[1:auditHourKeyBytes]...)
			c.step(func(out *transactions) {
				out.setLookup(entry)
				out.setResident(hour, numberValue(numberOf(out.resident.get(hour))+1))
			})
		}
	}
	return nil
}

// scanAuditHour visits the entries that an hour's key counts.
func (v *snapshot) scanAuditHour(hour keyValue, visit func(key, value []byte) error) error {
	found := int64(0)
	err := v.scan(append([]byte{auditPrefix}, hour.key[1:]...), func(key, value []byte) error {
		found++
		return visit(key, value)
	})
	if want := numberOf(hour.value); err == nil && found != want {
		return v.store.damaged("an hour of the audit log should have %d entries, and has %d", want, found)
	}
	return err
}

// auditHours returns the hours that may have entries for a page, in its order.
func (v *snapshot) auditHours(project string, window core.Window, page core.Page) (hours []keyValue) {
	for key, count := range v.resident.withPrefix(hashedKey(auditHourPrefix, project)...) {
		first := core.Time(binary.BigEndian.Uint32(key[hashedKeyBytes:])) * core.Time(time.Hour)
		last := first.Add(time.Hour - 1)
		isPast := page.After != nil && (page.Ascending && int64(last) < page.After.Key ||
			!page.Ascending && int64(first) > page.After.Key)
		if window.Meets(first, last) && !isPast {
			hours = append(hours, keyValue{key, count})
		}
	}
	if !page.Ascending {
		slices.Reverse(hours)
	}
	return hours
}

// Audit implements core.Reader.
func (s *Store) Audit(ctx context.Context, project string, window core.Window, page core.Page,
) ([]core.AuditEntry, error) {
	return reading(s, func(v *snapshot) (entries []core.AuditEntry, err error) {
		for _, hour := range v.auditHours(project, window, page) {
			if len(entries) >= page.Limit {
				break
			}
			var values [][]byte
			err := v.scanAuditHour(hour, func(key, value []byte) error {
				if at := auditPosition(key); page.Admits(at) && window.Holds(core.Time(at.Key)) {
					values = append(values, slices.Clone(value))
				}
				return ctx.Err()
			})
			if err != nil {
				return nil, err
			}
			if !page.Ascending {
				slices.Reverse(values)
			}
			for _, value := range values[:min(len(values), page.Limit-len(entries))] {
				var entry core.AuditEntry
				if err := json.Unmarshal(value, &entry); err != nil {
					return nil, err
				}
				entries = append(entries, entry)
			}
		}
		return entries, ctx.Err()
	})
}

// DumpAudit visits the audit entries of every project.
func (s *Store) DumpAudit(ctx context.Context, visit func(core.AuditEntry) error) error {
	return s.read(func(v *snapshot) error {
		for key, count := range v.resident.withPrefix(auditHourPrefix) {
			err := v.scanAuditHour(keyValue{key, count}, func(_, value []byte) error {
				var entry core.AuditEntry
				if err := cmp.Or(json.Unmarshal(value, &entry), ctx.Err()); err != nil {
					return err
				}
				return visit(entry)
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

package badgerstore

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"math"

	"github.com/dgraph-io/badger/v4"

	"github.com/mcpd/mcpd/core"
)

func auditKey(project string, at core.Position) []byte {
	return append(binary.BigEndian.AppendUint64(hashedKey(auditPrefix, project), uint64(max(at.Key, 0))), at.ID...)
}

func (c *commit) addAudit(entries []core.AuditEntry) error {
	for i := range entries {
		value, err := json.Marshal(&entries[i])
		if err != nil {
			return err
		}
		c.extras[string(auditKey(entries[i].Project, entries[i].Position(core.SortTime)))] = value
	}
	return nil
}

// Audit implements core.Reader.
func (s *Store) Audit(ctx context.Context, project string, window core.Window, page core.Page) ([]core.AuditEntry, error) {
	start := core.Position{Key: int64(window.From)}
	if !page.Ascending {
		if start.Key = int64(window.To); window.To == 0 {
			start.Key = math.MaxInt64
		}
	}
	if page.After != nil && !page.Admits(start) {
		start = *page.After
	}
	return reading(s, func(v *snapshot) (entries []core.AuditEntry, err error) {
		it := v.txn.NewIterator(badger.IteratorOptions{Prefix: hashedKey(auditPrefix, project), Reverse: !page.Ascending})
		defer it.Close()
		for it.Seek(auditKey(project, start)); it.Valid() && len(entries) < page.Limit; it.Next() {
			var entry core.AuditEntry
			if err := it.Item().Value(func(value []byte) error { return json.Unmarshal(value, &entry) }); err != nil {
				return nil, err
			}
			if !page.Admits(entry.Position(core.SortTime)) {
				continue
			}
			if !window.Holds(entry.Timestamp) {
				break
			}
			entries = append(entries, entry)
		}
		return entries, ctx.Err()
	})
}

// DumpAudit visits the audit entries of every project.
func (s *Store) DumpAudit(ctx context.Context, visit func(core.AuditEntry) error) error {
	v, err := s.snapshot()
	if err != nil {
		return err
	}
	defer v.release()
	return v.scan([]byte{auditPrefix}, func(_, value []byte) error {
		var entry core.AuditEntry
		if err := cmp.Or(json.Unmarshal(value, &entry), ctx.Err()); err != nil {
			return err
		}
		return visit(entry)
	})
}

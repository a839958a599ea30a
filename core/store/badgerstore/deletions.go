package badgerstore

import (
	"context"
	"encoding/binary"
	"slices"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// A deletion is all in its key: the project's hash, the commit, and the trace.
func deletionKey(project string, d core.Deletion) []byte {
	key := binary.BigEndian.AppendUint64(hashedKey(deletionPrefix, project), uint64(d.At))
	return append(key, d.TraceID[:]...)
}

func deletionOf(key []byte) core.Deletion {
	key = key[hashedKeyBytes:]
	return core.Deletion{At: core.Time(binary.BigEndian.Uint64(key)), TraceID: core.TraceID(key[8:])}
}

func isForgotten(d core.Deletion, now core.Time) bool {
	return d.At.Add(limits.DeletionHours*time.Hour) < now
}

// Deletions implements core.Reader.
func (s *Store) Deletions(_ context.Context, project string, page core.Page) ([]core.Deletion, error) {
	now := core.Now()
	return reading(s, func(v *snapshot) (deletions []core.Deletion, err error) {
		prefix := hashedKey(deletionPrefix, project)
		first := prefix
		if page.Ascending && page.After != nil {
			first = deletionKey(project, core.Deletion{At: core.Time(max(page.After.Key, 0))})
		}
		for key := range v.resident.from(prefix, first) {
			if d := deletionOf(key); !isForgotten(d, now) && page.Admits(d.Position(page.Sort)) {
				deletions = append(deletions, d)
			}
		}
		if !page.Ascending {
			slices.Reverse(deletions)
		}
		return deletions[:min(page.Limit, len(deletions))], err
	})
}

// forgetDeletions removes the deletions that are no longer listed.
func (c *commit) forgetDeletions() {
	for key := range c.resident.withPrefix(deletionPrefix) {
		if isForgotten(deletionOf(key), c.now) {
			c.set(key, nil)
		}
	}
}

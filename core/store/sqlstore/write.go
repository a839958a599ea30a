package sqlstore

import (
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mcpd/mcpd/core"
)

// Write implements core.Store.
func (s *Store) Write(ctx context.Context, batch *core.Batch) error {
	if err := s.awaitRoom(ctx); err != nil {
		return err
	}
	writers, err := s.divide(batch)
	if err != nil {
		return err
	}
	sentAt := s.clock()
	id := fmt.Sprintf("%016x%s", int64(sentAt), s.server)
	if batch.IngestKey != "" {
		// Two servers that get the same batch at once thus append the same entries.
		id = fmt.Sprintf("%016x%s", int64(sentAt-sentAt%core.Time(time.Hour)), batch.IngestKey)
	}
	var entries []Entry
	for lane, writer := range writers {
		content, weight := writer.finish()
		entry := Entry{Lane: lane, ID: id, Server: s.server, SentAt: sentAt, Weight: weight, Body: content.body()}
		entries = append(entries, entry)
		s.backlog.add(&entry, content)
	}
	if err := s.db.Append(ctx, entries, batch.IngestKey); err != nil {
		s.backlog.remove(entries)
		return err
	}
	s.backlog.markStored(entries)
	return nil
}

func (s *Store) divide(batch *core.Batch) (map[Lane]*entryWriter, error) {
	writers := map[Lane]*entryWriter{}
	writerOf := func(project string, trace core.TraceID) *entryWriter {
		lane := s.laneOf(project, trace)
		if writers[lane] == nil {
			writers[lane] = newEntryWriter(batch)
		}
		return writers[lane]
	}
	for record := range batch.Records() {
		ref := record.Ref()
		writerOf(ref.Project, ref.TraceID).add(record, ref)
	}
	for _, entry := range batch.Audit {
		doc, err := json.Marshal(entry, lenient)
		if err != nil {
			return nil, err
		}
		writerOf(entry.Project, core.TraceID{}).addAudit(string(doc))
	}
	return writers, nil
}

package migrate

import (
	"context"

	"github.com/mcpd/mcpd/core"
)

func (c *copier) copyRecords(ctx context.Context, progress func(done, total uint32)) error {
	end, err := c.from.Extent()
	if err != nil {
		return err
	}
	progress(c.Position, end)
	err = c.from.Dump(ctx, c.Position, func(batch *core.Batch, position uint32) error {
		if err := c.add(ctx, batch); err != nil {
			return err
		}
		if c.pending.Len()+c.derived.Len() < writeRecords && c.bytes < writeBytes {
			return nil
		}
		return c.advance(ctx, position, end, progress)
	})
	if err != nil {
		return err
	}
	return c.advance(ctx, end, end, progress)
}

func (c *copier) advance(ctx context.Context, position, end uint32, progress func(done, total uint32)) error {
	if err := c.write(ctx); err != nil {
		return err
	}
	c.Position = position
	progress(position, end)
	return c.save(ctx)
}

func (c *copier) add(ctx context.Context, batch *core.Batch) error {
	if err := c.addFormerSubjects(ctx, batch); err != nil {
		return err
	}
	to := &c.pending
	if batch.Derived {
		to = &c.derived
	}
	for record := range batch.Records() {
		record.AddTo(to)
	}

	counted := map[*core.Part]bool{}
	count := func(payloads ...*core.Payload) {
		for _, payload := range payloads {
			for _, part := range payload.Parts() {
				if !counted[part] {
					counted[part] = true
					c.bytes += len(part.JSON)
				}
			}
		}
	}
	for i := range batch.Spans {
		payloads := batch.Spans[i].Payloads()
		count(payloads[:]...)
	}
	for i := range batch.Logs {
		c.bytes += len(batch.Logs[i].Message)
		count(&batch.Logs[i].Fields)
	}
	return nil
}

// addFormerSubjects keeps a run the subject of the users that only replaced versions of its spans
// named. It does so as they did: by a version that the real one then replaces.
func (c *copier) addFormerSubjects(ctx context.Context, batch *core.Batch) error {
	if len(batch.Spans) == 0 {
		return nil
	}
	former := batch.Spans[0]
	filter := core.RunFilter{Project: former.Correlation.Project, TraceIDs: []core.TraceID{former.TraceID}}
	runs, err := c.from.Runs(ctx, filter, core.Page{Sort: core.SortTime, Limit: 1})
	if err != nil || len(runs) == 0 {
		return err
	}
	former.OtherUserIDs = runs[0].FormerSubjects(batch.Spans)
	if len(former.OtherUserIDs) > 0 {
		former.AddTo(&c.pending)
	}
	return nil
}

func (c *copier) write(ctx context.Context) error {
	sent, derived := c.pending, c.derived
	c.pending, c.derived, c.bytes = core.Batch{}, core.Batch{}, 0
	sent.Copied = true
	if err := c.to.Write(ctx, &sent); err != nil || derived.Len() == 0 {
		return err
	}
	derived.Copied = true
	derived.Derived = true
	return c.to.Write(ctx, &derived)
}

func (c *copier) copyAudit(ctx context.Context) error {
	err := c.from.DumpAudit(ctx, func(entry core.AuditEntry) error {
		c.pending.Audit = append(c.pending.Audit, entry)
		if len(c.pending.Audit) < writeRecords {
			return nil
		}
		return c.write(ctx)
	})
	if err != nil {
		return err
	}
	return c.write(ctx)
}

// copyDocuments writes each as a new one. One that an earlier try has copied loses its swap, and stays.
func (c *copier) copyDocuments(ctx context.Context) error {
	var documents []core.Document
	size := 0
	swap := func() error {
		_, err := c.to.SwapDocuments(ctx, documents)
		documents, size = nil, 0
		return err
	}
	err := core.WalkDocuments(ctx, c.from, core.DocumentFilter{AnyProject: true}, func(document core.Document) error {
		document.Revision = 0
		documents = append(documents, document)
		size += len(document.Body)
		if len(documents) < writeRecords && size < writeBytes {
			return nil
		}
		return swap()
	})
	if err != nil {
		return err
	}
	return swap()
}

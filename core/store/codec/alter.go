package codec

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
)

// Alter passes a trace's records through alter, and with them the users among its row's labels, since a
// row also names those of versions that are gone. It returns those users as they are afterwards, and
// whether anything differs.
func Alter(
	ctx context.Context, project string, batch *core.Batch, labels []core.Label,
	alter func(context.Context, *core.Batch) error,
) (subjects []core.Label, differs bool, err error) {
	carrier := core.LogRecord{Correlation: core.Correlation{Project: project}}
	for _, label := range core.LabelsOf(labels, core.LabelSubject) {
		carrier.OtherUserIDs = append(carrier.OtherUserIDs, label.Value)
	}
	carrier.AddTo(batch)
	before := digestsOf(batch)
	if err := alter(ctx, batch); err != nil {
		return nil, false, err
	}
	differs = !slices.Equal(before, digestsOf(batch))
	last := len(batch.Logs) - 1
	subjects, batch.Logs = batch.Logs[last].AppendLabels(nil), batch.Logs[:last]
	return subjects, differs, nil
}

// digestsOf hashes a batch a record at a time: written out, a run's replayed history may not fit in memory.
func digestsOf(batch *core.Batch) (digests []core.Digest) {
	var c Codec
	for record := range batch.Records() {
		c.Record(record)
		digests = append(digests, core.DigestOf(reuse.String(c.Out)))
		c.Out = c.Out[:0]
	}
	return digests
}

package export

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/files"
	"github.com/mcpd/mcpd/core/ingest"
)

// lineWriter writes a batch in the format that was asked for.
type lineWriter func(*route.Stream, *core.Batch) error

// keyedBatch names the keys behind its users' pseudonyms. A server that lacks one cannot erase
// those users, and must know.
type keyedBatch struct {
	*core.Batch
	PseudonymKeys []string `json:"pseudonym_keys,omitempty"`
}

func (s *Exporter) lineWriter(c *route.Call) (lineWriter, error) {
	if paramFormat.Of(c) == "otlp" {
		return writeOTLP, nil
	}
	keyIDs, err := s.Pipeline.KeyIDs(c)
	if err != nil {
		return nil, err
	}
	awaited, err := s.Pipeline.Awaited(c)
	keyIDs = append(keyIDs, awaited...)
	return func(out *route.Stream, batch *core.Batch) error {
		line := keyedBatch{Batch: batch}
		if hasPseudonymousUser(batch) {
			line.PseudonymKeys = keyIDs
		}
		return out.Encode(&line)
	}, err
}

func hasPseudonymousUser(batch *core.Batch) bool {
	var labels []core.Label
	for record := range batch.Records() {
		labels = record.AppendLabels(labels[:0])
		if slices.ContainsFunc(labels, isPseudonymousUser) {
			return true
		}
	}
	return false
}

func isPseudonymousUser(label core.Label) bool {
	return label.Key == core.LabelSubject && strings.HasPrefix(label.Value, ingest.PseudonymPrefix)
}

func writeOTLP(out *route.Stream, batch *core.Batch) error {
	for _, request := range files.AsOTLP(batch) {
		out.Out = append(append(out.Out, request.JSON...), '\n')
	}
	return out.Spill()
}

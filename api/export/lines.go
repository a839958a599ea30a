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

// keyedBatch names the keys behind its users' pseudonyms and its mentions. A server that lacks one
// cannot erase those users or find those addresses, and must know.
type keyedBatch struct {
	*core.Batch
	PseudonymKeys []string `json:"pseudonym_keys,omitempty"`
	MentionKeys   []string `json:"mention_keys,omitempty"`
}

func (s *Exporter) lineWriter(c *route.Call) (lineWriter, error) {
	if paramFormat.Of(c) == "otlp" {
		return writeOTLP, nil
	}
	userKeys, err := s.keyIDs(c, ingest.ForUsers)
	if err != nil {
		return nil, err
	}
	mentionKeys, err := s.keyIDs(c, ingest.ForMentions)
	return func(out *route.Stream, batch *core.Batch) error {
		line := keyedBatch{Batch: batch}
		if hasPseudonymousUser(batch) {
			line.PseudonymKeys = userKeys
		}
		if hasMentions(batch) {
			line.MentionKeys = mentionKeys
		}
		return out.Encode(&line)
	}, err
}

// keyIDs names every key that the store's records may have been hashed with.
func (s *Exporter) keyIDs(c *route.Call, use ingest.KeyUse) ([]string, error) {
	held, err := s.Pipeline.KeyIDs(c)
	if err != nil {
		return nil, err
	}
	awaited, err := s.Pipeline.Awaited(c, use)
	return append(held, awaited...), err
}

func hasMentions(batch *core.Batch) bool {
	return slices.ContainsFunc(batch.Spans, func(s core.Span) bool { return len(s.Mentions) > 0 }) ||
		slices.ContainsFunc(batch.Logs, func(l core.LogRecord) bool { return len(l.Mentions) > 0 })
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

package ingest

import (
	"cmp"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/otlp"
)

// transcribe reads one span's events in the order in which they were logged.
func transcribe(events []core.LogRecord) *otlp.Transcript {
	slices.SortStableFunc(events, func(a, b core.LogRecord) int {
		return cmp.Or(cmp.Compare(a.Timestamp, b.Timestamp), cmp.Compare(a.Ordinal, b.Ordinal), cmp.Compare(a.ReceivedAt, b.ReceivedAt))
	})
	var transcript otlp.Transcript
	for len(events) > 0 {
		size := 1
		for size < len(events) && events[size].Timestamp == events[0].Timestamp {
			size++
		}
		for _, event := range rejoin(events[:size]) {
			transcript.Add(event.EventName, event.Fields.JSON())
		}
		events = events[size:]
	}
	return &transcript
}

// rejoin mends a history that an exporter cut between two requests. JavaScript's clock gives all
// its messages one timestamp. The later ones then open their request, and the earlier ones close theirs.
func rejoin(events []core.LogRecord) []core.LogRecord {
	for i, event := range events {
		if event.Ordinal > i && i > 0 && events[i-1].Ordinal == i-1 {
			return slices.Concat(events[i:], events[:i])
		}
		if event.Ordinal != i {
			break
		}
	}
	return events
}

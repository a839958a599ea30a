package badgerstore

import (
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
)

// Some logs are part of a span: see transcript.IsPartOfSpan. A commit that adds such logs says so in the
// span stream: which chunks of the log stream it wrote, and for which spans. So an outline needs no log,
// and one span needs only the commits that have its own.

// loggedSpan says that a log arrived for a span.
type loggedSpan struct {
	id      core.SpanID
	arrival core.Time
}

func codeLoggedSpan(c *codec.Codec, h *head, s *loggedSpan) {
	c.Fixed(s.id[:])
	c.After(h.created, &s.arrival)
}

// sealLogged follows the chunks that a commit has added to the log stream.
func (f *partition) sealLogged(added chunkRange) {
	spans := slices.Compact(f.loggedSpans)
	if len(spans) == 0 {
		return
	}
	c := codec.Codec{Out: f.pending[spanStream]}
	c.Number(loggedEntry)
	codec.Integer(&c, &added.from, &added.to)
	c.Number(uint64(len(spans)))
	for i := range spans {
		codeLoggedSpan(&c, &f.head, &spans[i])
	}
	f.pending[spanStream] = c.Out
}

// logged reads the logs that are part of a partition's spans, only when asked.
type logged struct {
	bySpan map[core.SpanID]spanLogs
	// loaded has the logs that have been read, which take loadedBytes.
	loaded      map[chunkRange]map[core.SpanID][]core.LogRecord
	loadedBytes int
}

// spanLogs says where a span's logs are, and when the last arrived.
type spanLogs struct {
	places  []chunkRange
	arrival core.Time
}

func (l *logged) note(span loggedSpan, place chunkRange) {
	if l.bySpan == nil {
		l.bySpan = map[core.SpanID]spanLogs{}
	}
	logs := l.bySpan[span.id]
	logs.arrival = max(logs.arrival, span.arrival)
	if n := len(logs.places); n == 0 || logs.places[n-1] != place {
		logs.places = append(logs.places, place)
	}
	l.bySpan[span.id] = logs
}

// readEntry takes a commit's entry from the span stream.
func (l *logged) readEntry(c *codec.Codec, h *head) {
	var place chunkRange
	codec.Integer(c, &place.from, &place.to)
	for count := c.Number(0); count > 0 && !c.Failed; count-- {
		var span loggedSpan
		codeLoggedSpan(c, h, &span)
		l.note(span, place)
	}
}

// readAllLogged takes the place of the entries once a log has been replaced, since they list every version.
func (l *spanList) readAllLogged() error {
	whole := l.head.streams[logStream]
	l.logged = logged{}
	bySpan, err := l.loadLogs(whole)
	for id, logs := range bySpan {
		for i := range logs {
			l.logged.note(loggedSpan{id, logs[i].ReceivedAt}, whole)
		}
	}
	return err
}

// logsOf returns the logs that are part of a span.
func (l *spanList) logsOf(id core.SpanID) (logs []core.LogRecord, err error) {
	places := l.logged.bySpan[id].places
	for _, place := range places {
		bySpan, isLoaded := l.logged.loaded[place]
		if !isLoaded {
			l.logged.trim(places)
			if bySpan, err = l.loadLogs(place); err != nil {
				return nil, err
			}
		}
		for _, log := range bySpan[id] {
			if err := l.text.share.add(partBytes(log.Fields)); err != nil {
				return nil, err
			}
			logs = append(logs, log)
		}
	}
	return logs, nil
}

func partBytes(p core.Payload) (bytes int) {
	for _, part := range p.Parts() {
		bytes += len(part.JSON)
	}
	return bytes
}

// trim lets go of all but some places, once the logs take much room.
func (l *logged) trim(kept []chunkRange) {
	if l.loadedBytes <= keptTextBytes {
		return
	}
	l.loadedBytes = 0
	for place := range l.loaded {
		if !slices.Contains(kept, place) {
			delete(l.loaded, place)
		}
	}
}

func (l *spanList) loadLogs(place chunkRange) (map[core.SpanID][]core.LogRecord, error) {
	records, err := l.snapshot.recordsIn(l.head, logStream, place)
	if err != nil {
		return nil, err
	}
	bySpan := map[core.SpanID][]core.LogRecord{}
	for i := range records {
		if log := &records[i]; log.isPartOfSpan() {
			bySpan[log.SpanID] = append(bySpan[log.SpanID], *log.value.(*core.LogRecord))
		}
		l.logged.loadedBytes += len(records[i].body)
	}
	if l.logged.loaded == nil {
		l.logged.loaded = map[chunkRange]map[core.SpanID][]core.LogRecord{}
	}
	l.logged.loaded[place] = bySpan
	return bySpan, nil
}

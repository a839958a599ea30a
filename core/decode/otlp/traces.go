package otlp

import (
	"cmp"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

func (d *decoder) readSpan(message []byte) {
	spans := d.Batch.Spans
	s := &spans[:len(spans)+1][len(spans)] // there is room: the spans were counted
	if d.fillSpan(s, message) {
		d.Batch.Spans = spans[:len(spans)+1]
	} else {
		*s = core.Span{}
	}
}

func (d *decoder) fillSpan(s *core.Span, message []byte) bool {
	var status []byte
	var remote, hasExtras bool
	d.attrs.reset()
	f := fields{message: message}
	for f.next() {
		switch f.tag {
		case spanAttributes:
			d.attrs.add(readPair(f.bytes()))
		case spanTraceID:
			copyID(s.TraceID[:], f.bytes())
		case spanSpanID:
			copyID(s.SpanID[:], f.bytes())
		case spanParentID:
			if !copyID(s.ParentSpanID[:], f.bytes()) && len(f.bytes()) > 0 {
				d.note("a parent_span_id that is not 8 bytes (16 hexadecimal digits) was left out")
			}
		case spanName:
			s.Name = f.text()
		case spanStart:
			s.StartTime = f.time()
		case spanEnd:
			s.EndTime = f.time()
		case spanStatus:
			status = f.bytes()
		case spanFlags:
			remote = f.number()&remoteParent == remoteParent
		case spanEvents, spanLinks:
			hasExtras = true
		case spanDroppedAttributes:
			s.Dropped.Attributes = f.count()
		case spanDroppedEvents:
			s.Dropped.Events = f.count()
		case spanDroppedLinks:
			s.Dropped.Links = f.count()
		}
	}
	s.Correlation = d.group.correlation
	d.attrs.readMetadataFields()
	d.attrs.correlate(&s.Correlation)
	if !d.usable(s, f.broken()) {
		return false
	}
	d.repair(s)
	if remote {
		s.ExternalParentSpanID = s.ParentSpanID
	}
	var events spanEventsRead
	if hasExtras {
		d.readEvents(s, message, &events)
		d.readLinks(s, message)
	}
	d.attrs.failed = d.attrs.failed || lastNumber(status, statusCode) == statusError
	d.mapSpan(s, &events)
	d.attrs.setStatus(s, status, &events.exception)
	if d.attrs.hasScores {
		d.readScoreLists(s)
	}
	return true
}

func (d *decoder) usable(s *core.Span, broken bool) bool {
	switch {
	case broken:
		d.reject("a span is not valid protobuf")
	case s.TraceID.IsZero():
		d.reject("a span's trace_id must be 16 bytes (32 hexadecimal digits), not all zero")
	case s.SpanID.IsZero():
		d.reject("a span's span_id must be 8 bytes (16 hexadecimal digits), not all zero")
	default:
		return d.admit(s.Correlation.Project)
	}
	return false
}

func (d *decoder) repair(s *core.Span) {
	s.Name = cmp.Or(s.Name, "span")
	if s.ParentSpanID == s.SpanID {
		s.ParentSpanID = core.SpanID{}
	}
	if s.StartTime == 0 {
		s.StartTime = cmp.Or(s.EndTime, core.Now())
		d.note("a span had no usable start time, and was given its end or its arrival")
	}
	if d.attrs.surplus > 0 {
		s.Dropped.Attributes += d.attrs.surplus
		d.note("attributes past the limit of %d on one span were left out", limits.Attributes)
	}
}

func (d *decoder) readLinks(s *core.Span, span []byte) {
	for message := range each(span, spanLinks) {
		if d.extras++; d.extras > limits.Events {
			return
		}
		var link core.SpanLink
		for f := (fields{message: message}); f.next(); {
			switch f.tag {
			case linkTraceID:
				copyID(link.TraceID[:], f.bytes())
			case linkSpanID:
				copyID(link.SpanID[:], f.bytes())
			case linkDroppedAttributes:
				s.Dropped.Attributes += f.count()
			case linkAttributes:
				key, v := readPair(f.bytes())
				if key == "mcpd.link.kind" || key == "opentracing.ref_type" && link.Kind == "" {
					link.Kind = v.text()
				}
			}
		}
		if link.TraceID.IsZero() {
			s.Dropped.Links++
			continue
		}
		link.Attributes = core.SentPayload(d.object(message, linkAttributes))
		s.Links = append(s.Links, link)
	}
}

// settleExternalParents takes back the mark of a remote parent that came in the same request.
func (d *decoder) settleExternalParents() {
	type spanKey struct {
		trace core.TraceID
		span  core.SpanID
	}
	var present map[spanKey]bool
	spans := d.Batch.Spans
	for i := range spans {
		if spans[i].ExternalParentSpanID.IsZero() {
			continue
		}
		if present == nil {
			present = make(map[spanKey]bool, len(spans))
			for j := range spans {
				present[spanKey{spans[j].TraceID, spans[j].SpanID}] = true
			}
		}
		if present[spanKey{spans[i].TraceID, spans[i].ParentSpanID}] {
			spans[i].ExternalParentSpanID = core.SpanID{}
		}
	}
}

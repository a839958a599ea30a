// Package otlp turns OTLP export requests into mcpd's records.
//
// It reads protobuf in place, record by record, so that one odd span never costs its batch and no
// payload is copied. A JSON request is first rewritten as protobuf, so both encodings share one
// reader. What attributes mean is declared in package conventions.
package otlp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/decode/usage"
	"github.com/mcpd/mcpd/core/limits"
)

// Signal is one of OTLP's three kinds of request.
type Signal int

// The signals.
const (
	Traces Signal = iota
	Logs
	Metrics
)

// Options is what decoding needs besides the body.
type Options struct {
	// Project takes the records that name none.
	Project string
	// Admit returns why the sender may not write to a project, or nil. Nil admits all.
	Admit func(project string) error
	// Secret keys the ids of logs and metric points. They follow from content that is not yet
	// redacted, and without a key would let a reader confirm a guess at it.
	Secret []byte
	// Counting overrides, by instrumentation scope, how a sender's token counts are read.
	Counting map[string]usage.Counting
	// Keys gives the meanings of attributes. Nil is the conventions alone.
	Keys *conventions.Table
}

var conventionsAlone conventions.Table

// Result is a decoded request. Its strings alias the body, which must outlive it.
type Result struct {
	Batch core.Batch
	// Rejected counts the records that can never be stored.
	Rejected int
	notes    []string
	room     *room
}

// maxNotes keeps the reply to a request that is wrong throughout short.
const maxNotes = 8

// Message says why records were rejected and what was left out of others. It is empty if all is well.
func (r *Result) Message() string { return strings.Join(r.notes, "; ") }

func (r *Result) note(format string, args ...any) {
	if len(r.notes) == maxNotes {
		return
	}
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

func (r *Result) reject(format string, args ...any) {
	r.Rejected++
	r.note(format, args...)
}

// decoder holds what one request's records share.
type decoder struct {
	Options
	*Result
	*room
	group    group
	ids      identifier
	admitted string
	// counts are those of the span that is being read. setUsage leaves them empty for the next.
	counts counts
	// extras counts events and links, which take far more room in memory than on the wire.
	extras int
}

// Decode reads a protobuf export request. The error is core.ErrInvalid or core.ErrTooLarge.
func Decode(signal Signal, body []byte, options Options) (*Result, error) {
	count, err := countRecords(signal, body)
	if err != nil {
		return nil, err
	}
	if count > limits.Signals {
		return nil, core.Errorf(core.ErrTooLarge,
			"the request holds %d records, over the limit of %d: send smaller batches", count, limits.Signals)
	}
	room := rooms.Get().(*room)
	d := &decoder{Options: options, Result: &Result{room: room}, room: room, ids: identifier{secret: options.Secret}}
	d.attrs.keys = cmp.Or(options.Keys, &conventionsAlone).Reader()
	defer d.attrs.keys.Release()
	d.Batch.Spans, d.Batch.Logs = room.spans, room.logs
	read := d.readSpan
	switch signal {
	case Traces:
		d.Batch.Spans = slices.Grow(d.Batch.Spans, count)
	case Logs:
		d.Batch.Logs, read = slices.Grow(d.Batch.Logs, count), d.readLog
	case Metrics:
		d.Batch.Metrics, read = make([]core.MetricPoint, 0, count), d.readMetric
	}
	for resource := range each(body, requestResources) {
		d.readGroups(resource, read)
	}
	if d.extras > limits.Events {
		return nil, core.Errorf(core.ErrTooLarge,
			"the request holds more than the limit of %d events and links: send smaller batches", limits.Events)
	}
	d.settleExternalParents()
	room.spans, room.logs = d.Batch.Spans, d.Batch.Logs
	return d.Result, nil
}

func (d *decoder) readGroups(resource []byte, read func(record []byte)) {
	d.readResource(last(resource, groupHeader))
	for scopes := (fields{message: resource}); scopes.seek(groupMembers); {
		d.readScope(last(scopes.bytes(), groupHeader))
		for records := (fields{message: scopes.bytes()}); records.seek(groupMembers); {
			read(records.bytes())
		}
	}
}

// countRecords also checks the framing around the records, so that nothing is lost unnoticed later.
func countRecords(signal Signal, body []byte) (int, error) {
	count, intact := countBeneath(signal, body, 0)
	if !intact {
		return 0, core.Errorf(core.ErrInvalid, "the body is not an OTLP protobuf request: "+
			"it is cut short, or its Content-Type or Content-Encoding is wrong")
	}
	return count, nil
}

// nesting leads from a request through its resources and their scopes to the records.
var nesting = [...]tag{requestResources, groupMembers, groupMembers}

func countBeneath(signal Signal, message []byte, depth int) (count int, intact bool) {
	if depth == len(nesting) {
		return signal.weigh(message), true
	}
	f := fields{message: message}
	for f.next() {
		if !f.tag.isValid() {
			return 0, false
		}
		if f.tag == nesting[depth] {
			beneath, intact := countBeneath(signal, f.bytes(), depth+1)
			if !intact {
				return 0, false
			}
			count += beneath
		}
	}
	return count, !f.broken()
}

// weigh returns how many of mcpd's records one of OTLP's stands for.
func (s Signal) weigh(record []byte) int {
	if s == Metrics {
		return max(countPoints(record), 1)
	}
	return 1
}

// admit reports whether the sender may write to the project, and counts the record if not.
func (d *decoder) admit(project string) bool {
	if d.Admit == nil || project == d.admitted {
		return true
	}
	if err := d.Admit(project); err != nil {
		d.reject("%v", err)
		return false
	}
	d.admitted = project
	return true
}

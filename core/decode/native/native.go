// Package native reads mcpd's own JSON format, which is the form in which the API returns records.
package native

import (
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
)

// Rejection is a record that can never be stored.
type Rejection struct {
	Signal string `json:"signal" doc:"span, log, metric, score, feedback or aspect_note."`
	// Index counts from zero.
	Index   int    `json:"index" doc:"The record's place in its batch's list."`
	Message string `json:"message"`
}

// Request is a decoded body.
type Request struct {
	// Batches has one batch for each that has an ingest key, and one for each stretch of those without.
	Batches []core.Batch
	// Rejections holds the first few of Rejected.
	Rejections []Rejection
	Rejected   int
	// PseudonymKeys and MentionKeys have the ids of the keys that an export says it made those with.
	PseudonymKeys, MentionKeys map[string]bool
}

const maxRejections = 100

// Project returns the project of a record that names one or "", or why the sender may not write there.
type Project func(named string) (string, error)

// Decode reads a batch, an array of batches, or one batch per line. A record that is not of its kind's
// shape fails the whole request, with core.ErrInvalid: the sender has a bug, and should hear of it.
func Decode(body []byte, project Project) (*Request, error) {
	var r *reader
	err := jsonwalk.ReadLeniently(jsonwalk.WithoutBOM(body), func(in *jsontext.Decoder) error {
		r = newReader(in, project)
		return r.batches()
	})
	if _, worded := errors.AsType[*core.Error](err); err != nil && !worded {
		err = core.Errorf(core.ErrInvalid, "the body is not a batch of records: %v", err)
	}
	if err != nil {
		return nil, err
	}
	return &r.Request, nil
}

func (r *reader) batches() error {
	for {
		switch r.in.PeekKind() {
		case '{':
			if err := r.batch(); err != nil {
				return err
			}
		case '[', ']', 0:
			if _, err := r.in.ReadToken(); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
		default:
			return errors.New(`it must be an object such as {"spans":[...]}`)
		}
	}
}

func (r *reader) batch() error {
	var b core.Batch
	r.number++
	r.outOfReach = false
	known, unknown := false, false
	if _, err := r.in.ReadToken(); err != nil {
		return err
	}
	for r.in.PeekKind() != '}' {
		name, err := r.in.ReadToken()
		if err != nil {
			return err
		}
		isKnown, err := r.member(name.String(), &b)
		if err != nil {
			return err
		}
		known, unknown = known || isKnown, unknown || !isKnown
	}
	if unknown && !known {
		return fmt.Errorf("batch %d has none of spans, logs, metrics, scores and feedback (OTLP goes to /v1/traces)",
			r.number)
	}
	r.keep(b)
	_, err := r.in.ReadToken()
	return err
}

func (r *reader) member(name string, b *core.Batch) (known bool, err error) {
	switch name {
	case "spans":
		return true, readList(r, name, "span", &b.Spans, r.span)
	case "logs":
		return true, readList(r, name, "log", &b.Logs, r.log)
	case "metrics":
		return true, readList(r, name, "metric", &b.Metrics, r.point)
	case "scores":
		return true, readList(r, name, "score", &b.Scores, r.score)
	case "feedback":
		return true, readList(r, name, "feedback", &b.Feedback, r.feedback)
	case "aspect_notes":
		return true, readList(r, name, "aspect_note", new([]struct{}), func(*struct{}) (*core.Correlation, error) {
			return nil, errors.Join(r.in.SkipValue(), rejection("this server does not keep aspect notes"))
		})
	case "pseudonym_keys":
		return true, r.keyIDs(r.PseudonymKeys)
	case "mention_keys":
		return true, r.keyIDs(r.MentionKeys)
	case "ingest_key":
		return true, r.decode(&b.IngestKey)
	}
	return false, r.in.SkipValue()
}

func (r *reader) keyIDs(set map[string]bool) error {
	var ids []string
	err := r.decode(&ids)
	for _, id := range ids {
		set[id] = true
	}
	return err
}

func (r *reader) keep(b core.Batch) {
	if r.outOfReach {
		b.IngestKey = "" // sent again with a key that reaches further, the rest must not count as a replay
	}
	last := len(r.Batches) - 1
	switch {
	case b.Len() == 0:
	case b.IngestKey != "" || last < 0 || r.Batches[last].IngestKey != "":
		r.Batches = append(r.Batches, b)
	default:
		all := &r.Batches[last]
		all.Spans = append(all.Spans, b.Spans...)
		all.Logs = append(all.Logs, b.Logs...)
		all.Metrics = append(all.Metrics, b.Metrics...)
		all.Scores, all.Feedback = append(all.Scores, b.Scores...), append(all.Feedback, b.Feedback...)
	}
}

// rejection is why one record cannot be stored, where the others can.
type rejection string

func (r rejection) Error() string { return string(r) }

func readList[T any](r *reader, name, signal string, list *[]T, read func(*T) (*core.Correlation, error)) error {
	opening, err := r.in.ReadToken()
	if err != nil || opening.Kind() == 'n' {
		return err
	}
	if opening.Kind() != '[' {
		return fmt.Errorf("%s must be a list", name)
	}
	for index := 0; r.in.PeekKind() != ']'; index++ {
		if r.records++; r.records > limits.Signals {
			return core.Errorf(core.ErrTooLarge,
				"the request holds more than the limit of %d records: send smaller batches", limits.Signals)
		}
		*list = append(*list, *new(T))
		correlation, err := read(&(*list)[len(*list)-1])
		if err == nil {
			err = r.place(correlation)
		}
		if err != nil {
			*list = (*list)[:len(*list)-1]
			if err := r.refuse(err, signal, name, index); err != nil {
				return err
			}
		}
	}
	_, err = r.in.ReadToken()
	return err
}

func (r *reader) place(c *core.Correlation) (err error) {
	if c.Project, err = r.project(c.Project); err != nil {
		r.outOfReach = true
		return rejection(err.Error())
	}
	return nil
}

// refuse counts a rejection, and returns any other error with its place.
func (r *reader) refuse(err error, signal, name string, index int) error {
	if _, broken := errors.AsType[*jsontext.SyntacticError](err); broken {
		return err
	}
	if reason, ok := errors.AsType[rejection](err); ok {
		if r.Rejected++; len(r.Rejections) < maxRejections {
			r.Rejections = append(r.Rejections, Rejection{signal, index, string(reason)})
		}
		return nil
	}
	return core.Errorf(core.ErrInvalid, "batch %d, %s[%d]: %v", r.number, name, index, err)
}

package native

import (
	"bytes"
	"cmp"
	"encoding"
	"errors"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
)

// reader decodes one body.
type reader struct {
	Request
	in      *jsontext.Decoder
	project Project
	// number counts batches, and records counts their records.
	number, records int
	// extras counts events and links.
	extras     int
	outOfReach bool
	// badID is the first field of the current record that held a malformed id.
	badID   string
	options json.Options
}

func newReader(in *jsontext.Decoder, project Project) *reader {
	r := &reader{in: in, project: project}
	r.PseudonymKeys = map[string]bool{}
	r.MentionKeys = map[string]bool{}
	r.options = json.WithUnmarshalers(json.JoinUnmarshalers(
		json.UnmarshalFromFunc(func(in *jsontext.Decoder, id *core.TraceID) error { return r.readID(in, id) }),
		json.UnmarshalFromFunc(func(in *jsontext.Decoder, id *core.SpanID) error { return r.readID(in, id) }),
		json.UnmarshalFromFunc(func(*jsontext.Decoder, *core.SpanEvent) error { return r.countExtra() }),
		json.UnmarshalFromFunc(func(*jsontext.Decoder, *core.SpanLink) error { return r.countExtra() }),
		json.UnmarshalFromFunc(presetCost), json.UnmarshalFromFunc(readLabels),
		json.UnmarshalFunc(readTime), json.UnmarshalFunc(readCount),
	))
	return r
}

// readID leaves a malformed id absent, so that it costs at most its own record.
func (r *reader) readID(in *jsontext.Decoder, id encoding.TextUnmarshaler) error {
	raw, err := in.ReadValue()
	if err != nil || raw.Kind() == 'n' {
		return err
	}
	if raw.Kind() != '"' || id.UnmarshalText(raw[1:len(raw)-1]) != nil {
		_ = id.UnmarshalText(nil) // clears what was half read
		r.badID = cmp.Or(r.badID, in.StackPointer().LastToken())
	}
	return nil
}

// These return errors.ErrUnsupported to hand the value on to the ordinary decoder.

func (r *reader) countExtra() error {
	if r.extras++; r.extras > limits.Events {
		return core.Errorf(core.ErrTooLarge, "the request holds more than the limit of %d events and links",
			limits.Events)
	}
	return errors.ErrUnsupported
}

func presetCost(_ *jsontext.Decoder, cost *core.Cost) error {
	*cost = core.Cost{IsEstimated: true, TotalCost: math.NaN()}
	return errors.ErrUnsupported
}

// readTime also takes RFC 3339 as Python's str and strftime write it: with a space for the T, or
// without the colon in the offset.
func readTime(raw []byte, t *core.Time) error {
	if string(raw) == "null" {
		return nil
	}
	text := bytes.Trim(raw, `"`)
	if t.UnmarshalText(text) == nil {
		return nil
	}
	text = bytes.Replace(text, []byte(" "), []byte("T"), 1)
	if parsed, err := time.Parse("2006-01-02T15:04:05Z0700", string(text)); err == nil {
		text = parsed.AppendFormat(nil, time.RFC3339Nano)
	}
	return t.UnmarshalText(text)
}

// readCount also takes 1200.0 and "1200".
func readCount(raw []byte, count *int64) error {
	if string(raw) == "null" {
		return nil
	}
	number, err := strconv.ParseFloat(string(bytes.Trim(raw, `"`)), 64)
	if err != nil || number != math.Trunc(number) || math.Abs(number) >= math.MaxInt64 {
		return strconv.ErrSyntax
	}
	*count = int64(number)
	return nil
}

// readLabels takes numbers, booleans and all else as their JSON text.
func readLabels(in *jsontext.Decoder, labels *map[string]string) error {
	var sent map[string]core.Payload
	err := json.UnmarshalDecode(in, &sent)
	*labels = make(map[string]string, len(sent))
	for key, value := range sent {
		if text := value.JSON(); text[0] == '"' {
			(*labels)[key] = jsonwalk.Unquote(text)
		} else if !value.IsZero() {
			(*labels)[key] = text
		}
	}
	return err
}

// decode reads the next value. An error names the field, and never repeats what it held.
func (r *reader) decode(into any) error {
	r.badID = ""
	depth := r.in.StackDepth()
	err := json.UnmarshalDecode(r.in, into, r.options)
	wrong, ok := errors.AsType[*json.SemanticError](err)
	if _, broken := errors.AsType[*jsontext.SyntacticError](err); broken || !ok {
		return err
	}
	if errors.Is(wrong.Err, core.ErrTooLarge) {
		return wrong.Err
	}
	steps := strings.Split(string(wrong.JSONPointer), "/")
	field := strings.Join(steps[min(depth+1, len(steps)):], ".")
	return core.FieldErrorf(field, "%s must be %s", cmp.Or(field, "it"), describe(wrong.GoType))
}

func describe(t reflect.Type) string {
	switch {
	case t == nil:
		return "of another type"
	case t.Kind() == reflect.Pointer:
		return describe(t.Elem())
	case t == reflect.TypeFor[core.Time]():
		return "an RFC 3339 time such as 2026-01-31T09:30:00Z, between the years 1970 and 2262"
	}
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Float64:
		return "a finite number"
	case reflect.Slice:
		return "a list"
	}
	return "an object"
}

func (r *reader) span(s *core.Span) (*core.Correlation, error) {
	if err := r.decode(s); err != nil {
		return nil, err
	}
	return &s.Correlation, checkSpan(s)
}

func (r *reader) log(l *core.LogRecord) (*core.Correlation, error) {
	sent := struct {
		*core.LogRecord
		Message *string `json:"message"`
	}{LogRecord: l}
	if err := r.decode(&sent); err != nil {
		return nil, err
	}
	if sent.Message == nil {
		return nil, missing("message")
	}
	l.Message = *sent.Message
	return &l.Correlation, r.unlessBadID(checkLog(l))
}

func (r *reader) point(m *core.MetricPoint) (*core.Correlation, error) {
	sent := struct {
		*core.MetricPoint
		Value *float64 `json:"value"`
	}{MetricPoint: m}
	if err := r.decode(&sent); err != nil {
		return nil, err
	}
	if sent.Value == nil {
		return nil, missing("value")
	}
	m.Value = *sent.Value
	return &m.Correlation, r.unlessBadID(checkPoint(m))
}

func (r *reader) score(s *core.Score) (*core.Correlation, error) {
	s.Min, s.Max = new(0.0), new(1.0)
	sent := struct {
		*core.Score
		Value *float64 `json:"value"`
	}{Score: s}
	if err := r.decode(&sent); err != nil {
		return nil, err
	}
	if sent.Value == nil {
		return nil, missing("value")
	}
	s.Value = *sent.Value
	return &s.Correlation, r.unlessBadID(checkScore(s))
}

func (r *reader) feedback(f *core.Feedback) (*core.Correlation, error) {
	if err := r.decode(f); err != nil {
		return nil, err
	}
	return &f.Correlation, r.unlessBadID(checkFeedback(f))
}

// unlessBadID rejects a record that would otherwise be stored apart from the run that it is about.
func (r *reader) unlessBadID(err error) error {
	if err == nil && r.badID != "" {
		return rejection(r.badID + " is malformed: a trace id is 32 hexadecimal digits, and a span id 16")
	}
	return err
}

package native

import (
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// DecodeScore reads a body that is one score, and fills in its defaults but for the project. Unlike a
// score in a batch, it must name what it judges and lie within its own range.
func DecodeScore(body []byte) (*core.Score, error) {
	s, err := decodeOne(body, (*reader).score)
	switch {
	case err != nil:
		return nil, err
	case s.TraceID.IsZero() && s.SpanID.IsZero():
		return nil, errNoTarget
	case s.Min != nil && s.Value < *s.Min || s.Max != nil && s.Value > *s.Max:
		return nil, core.FieldErrorf("value",
			"value %g is outside the score's range, which is 0 to 1 unless min and max say otherwise", s.Value)
	}
	return s, nil
}

// DecodeFeedback reads a body that is one piece of feedback, and fills in its defaults but for the project.
func DecodeFeedback(body []byte) (*core.Feedback, error) {
	f, err := decodeOne(body, (*reader).feedback)
	if err == nil && f.TraceID.IsZero() && f.SpanID.IsZero() {
		return nil, errNoTarget
	}
	return f, err
}

var errNoTarget = core.Errorf(core.ErrInvalid, "trace_id or span_id must say which run or step this is about")

func decodeOne[T any](body []byte, read func(*reader, *T) (*core.Correlation, error)) (record *T, err error) {
	err = jsonwalk.ReadLeniently(jsonwalk.WithoutBOM(body), func(in *jsontext.Decoder) error {
		record = new(T)
		if _, err := read(newReader(in, nil), record); err != nil {
			return err
		}
		if _, err := in.ReadToken(); !errors.Is(err, io.EOF) {
			return errors.New("more follows the first value; POST /v1/ingest takes many records")
		}
		return nil
	})
	if reason, ok := errors.AsType[rejection](err); ok {
		field, _, _ := strings.Cut(string(reason), " ")
		return nil, core.FieldErrorf(field, "%v", reason)
	}
	if _, worded := errors.AsType[*core.Error](err); err != nil && !worded {
		return nil, core.Errorf(core.ErrInvalid, "the body is not one JSON object: %v", err)
	}
	return record, err
}

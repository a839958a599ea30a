package otlp

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/reuse"
)

// AppendProtobuf rewrites an OTLP JSON request as protobuf, for Decode. Several requests in a row, or
// in an array, become one. Within a record, a field of the wrong type is left out.
func AppendProtobuf(dst []byte, signal Signal, body []byte) ([]byte, error) {
	err := jsonwalk.ReadLeniently(body, func(in *jsontext.Decoder) error {
		t := transcoder{in: in, out: dst}
		if err := t.requests(signal); err != nil {
			return err
		}
		dst = t.out
		return nil
	})
	if err == nil {
		return dst, nil
	}
	if !bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		err = fmt.Errorf("%w; if it is protobuf or compressed, Content-Type and Content-Encoding must say so", err)
	}
	return nil, core.Errorf(core.ErrInvalid, "the body is not an OTLP JSON request: %v", err)
}

type transcoder struct {
	in  *jsontext.Decoder
	out []byte
}

// maxJSONDepth lies past maxValueDepth, since a level of a value takes up to four in OTLP JSON.
const maxJSONDepth = 4 * limits.Nesting

func (t *transcoder) requests(signal Signal) error {
	for {
		switch t.in.PeekKind() {
		case '{':
			known, unknown, err := t.members(requestSchemas[signal])
			if err != nil {
				return err
			}
			if known == 0 && unknown > 0 {
				return errors.New("it has no " + signal.Key())
			}
		case '[', ']', 0:
			if _, err := t.in.ReadToken(); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
		default:
			return errors.New("it must be an object with " + signal.Key())
		}
	}
}

// members rewrites an object's fields, and counts them.
func (t *transcoder) members(s schema) (known, unknown int, err error) {
	if _, err := t.in.ReadToken(); err != nil {
		return 0, 0, err
	}
	for t.in.PeekKind() != '}' {
		name, err := t.in.ReadValue()
		if err != nil {
			return 0, 0, err
		}
		if f := s.find(jsonwalk.Unquote(reuse.String(name))); f != nil {
			known, err = known+1, t.field(f)
		} else {
			unknown, err = unknown+1, t.in.SkipValue()
		}
		if err != nil {
			return 0, 0, err
		}
	}
	_, err = t.in.ReadToken()
	return known, unknown, err
}

func (t *transcoder) field(f *field) error {
	if !f.repeated || t.in.PeekKind() != '[' {
		return t.item(f)
	}
	if _, err := t.in.ReadToken(); err != nil {
		return err
	}
	for t.in.PeekKind() != ']' {
		if err := t.item(f); err != nil {
			return err
		}
	}
	_, err := t.in.ReadToken()
	return err
}

func (t *transcoder) item(f *field) error {
	kind := t.in.PeekKind()
	if f.scalar == nil && kind == '{' && t.in.StackDepth() < maxJSONDepth {
		start := len(t.out)
		t.out = open(t.out, f.tag)
		_, _, err := t.members(*f.message)
		seal(t.out[start:], f.tag)
		return err
	}
	raw, err := t.in.ReadValue()
	switch {
	case err != nil:
		return err
	case f.scalar != nil && kind != 'n' && kind != '{' && kind != '[':
		t.out = f.scalar(t.out, f.tag, reuse.String(raw))
	case f.isRecord && t.inList():
		t.out = appendBytes(t.out, f.tag, nil) // so that it is counted as rejected
	case (f.isRecord || f.holdsRecords) && kind != 'n':
		return errors.New(f.name + " must be a list of objects")
	case f.message == &valueSchema && kind != '{':
		t.out = appendBytes(t.out, f.tag, bareValue(reuse.String(raw)))
	}
	return nil
}

// bareValue takes a value that was written by hand, without the wrapper that names its type.
func bareValue(raw string) []byte {
	if raw == "null" {
		return nil
	}
	return asString(nil, stringValue, raw)
}

func (t *transcoder) inList() bool {
	kind, _ := t.in.StackIndex(t.in.StackDepth())
	return kind == '['
}

// lengthBytes is the room left for a length that is not known yet. A varint may be padded.
const lengthBytes = 5

func open(dst []byte, t tag) []byte {
	return append(protowire.AppendVarint(dst, uint64(t)), make([]byte, lengthBytes)...)
}

// seal writes the length of a field that open began.
func seal(field []byte, t tag) {
	field = field[protowire.SizeVarint(uint64(t)):]
	length := len(field) - lengthBytes
	for i := range lengthBytes {
		field[i] = byte(length>>(7*i)) | 0x80
	}
	field[lengthBytes-1] &^= 0x80
}

// A scalar appends a field from a JSON string, number or boolean, or nothing if it does not fit.
type scalar func(dst []byte, t tag, raw string) []byte

func unquoted(raw string) string {
	if raw[0] == '"' {
		return jsonwalk.Unquote(raw)
	}
	return raw
}

func appendNumber(dst []byte, t tag, number uint64) []byte {
	dst = protowire.AppendVarint(dst, uint64(t))
	switch t & 7 {
	case fixed64:
		return protowire.AppendFixed64(dst, number)
	case fixed32:
		return protowire.AppendFixed32(dst, uint32(number))
	}
	return protowire.AppendVarint(dst, number)
}

func appendBytes(dst []byte, t tag, b []byte) []byte {
	return protowire.AppendBytes(protowire.AppendVarint(dst, uint64(t)), b)
}

func asString(dst []byte, t tag, raw string) []byte {
	if raw[0] != '"' || strings.IndexByte(raw, '\\') < 0 {
		return appendBytes(dst, t, reuse.Bytes(unquoted(raw)))
	}
	start := len(dst)
	dst = jsonwalk.AppendUnquote(open(dst, t), raw)
	seal(dst[start:], t)
	return dst
}

func asBool(dst []byte, t tag, raw string) []byte {
	truth, err := strconv.ParseBool(unquoted(raw))
	if err != nil {
		return dst
	}
	return appendNumber(dst, t, protowire.EncodeBool(truth))
}

func parseInteger(text string) (int64, bool) {
	if number, err := strconv.ParseInt(text, 10, 64); err == nil {
		return number, true
	}
	number, err := strconv.ParseFloat(text, 64) // 1.7e18
	return int64(number), err == nil && number == math.Trunc(number) && math.Abs(number) < math.MaxInt64
}

func asInteger(dst []byte, t tag, raw string) []byte {
	if number, ok := parseInteger(unquoted(raw)); ok {
		return appendNumber(dst, t, uint64(number))
	}
	return dst
}

// asIntValue keeps, as a string, an attribute's value that 64 bits cannot hold.
func asIntValue(dst []byte, t tag, raw string) []byte {
	if _, ok := parseInteger(unquoted(raw)); !ok {
		return asString(dst, stringValue, raw)
	}
	return asInteger(dst, t, raw)
}

func asZigZag(dst []byte, t tag, raw string) []byte {
	if number, ok := parseInteger(unquoted(raw)); ok {
		return appendNumber(dst, t, protowire.EncodeZigZag(number))
	}
	return dst
}

func asDouble(dst []byte, t tag, raw string) []byte {
	number, err := strconv.ParseFloat(unquoted(raw), 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return dst
	}
	return appendNumber(dst, t, math.Float64bits(number))
}

// asEnum takes a number, or a name with or without the enum's prefix.
func asEnum(prefix string, numbers map[string]uint64) scalar {
	return func(dst []byte, t tag, raw string) []byte {
		if number, ok := numbers[strings.TrimPrefix(strings.ToUpper(unquoted(raw)), prefix)]; ok {
			return appendNumber(dst, t, number)
		}
		return asInteger(dst, t, raw)
	}
}

var urlAlphabet = strings.NewReplacer("-", "+", "_", "/")

func decodeBase64(text string) ([]byte, error) {
	return base64.RawStdEncoding.DecodeString(urlAlphabet.Replace(strings.TrimRight(text, "=")))
}

func asBytes(dst []byte, t tag, raw string) []byte {
	decoded, err := decodeBase64(unquoted(raw))
	if err != nil {
		return asString(dst, stringValue, raw)
	}
	return appendBytes(dst, t, decoded)
}

// asID takes hex, as OTLP says, or padded base64, as generic protobuf libraries write. Without its
// padding, base64 could not be told from hex of the wrong length.
func asID(size int) scalar {
	return func(dst []byte, t tag, raw string) []byte {
		var room [len(core.TraceID{})]byte
		text := unquoted(raw)
		var err error
		id := room[:0]
		if strings.HasSuffix(text, "=") {
			id, err = decodeBase64(text)
		} else {
			id, err = hex.AppendDecode(id, reuse.Bytes(text))
		}
		if err != nil {
			id = bytes.Repeat([]byte{0}, size+1) // refused for its length
		}
		return appendBytes(dst, t, id)
	}
}

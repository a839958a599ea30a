package otlp

import (
	"encoding/base64"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/reuse"
)

// value is an OTLP AnyValue. The zero value is the empty one.
type value struct {
	kind tag
	// raw is a string's text, or a list's still encoded items.
	raw  string
	bits uint64
}

// readValue and readPair run for every attribute, and so keep their place in registers, not in a fields.
func readValue(message []byte) (v value) {
	for at := 0; at < len(message); {
		t, start, end := fieldAt(message, at)
		if end < 0 {
			break
		}
		switch content := message[start:end]; t {
		case stringValue, arrayValue, objectValue:
			v = value{kind: t, raw: reuse.String(content)}
		case boolValue, intValue, doubleValue:
			v = value{kind: t, bits: numberOf(t, content)}
		case bytesValue:
			v = textValue(bytesAsText(content))
		}
		at = end
	}
	return v
}

// bytesAsText keeps as text what is text: in base64 it would slip past redaction.
func bytesAsText(content []byte) string {
	if utf8.Valid(content) {
		return reuse.String(content)
	}
	return base64.StdEncoding.EncodeToString(content)
}

func readPair(message []byte) (key string, v value) {
	for at := 0; at < len(message); {
		t, start, end := fieldAt(message, at)
		if end < 0 {
			break
		}
		switch t {
		case pairKey:
			key = reuse.String(message[start:end])
		case pairValue:
			v = readValue(message[start:end])
		}
		at = end
	}
	return key, v
}

// isEmpty is true of the empty string too, which some senders write for everything they do not know.
func (v value) isEmpty() bool { return v.kind == 0 || v.kind == stringValue && v.raw == "" }

// text returns a string as it is, and any other value as JSON.
func (v value) text() string {
	if v.kind == stringValue || v.kind == 0 {
		return v.raw
	}
	var w jsonWriter
	return reuse.String(w.value(nil, v))
}

// number reads a number, also from a string.
func (v value) number() (float64, bool) {
	switch v.kind {
	case intValue:
		return float64(int64(v.bits)), true
	case doubleValue:
		return math.Float64frombits(v.bits), true
	case stringValue:
		number, err := strconv.ParseFloat(strings.TrimSpace(v.raw), 64)
		return number, err == nil
	}
	return 0, false
}

// maxValueDepth leaves room for the brackets that the mapping puts around a value.
const maxValueDepth = limits.Nesting - 2*conventions.MaxPath

const tooDeep = "[too deeply nested]"

// jsonWriter writes values as JSON. What nests too deeply is replaced by a marker.
type jsonWriter struct{ depth int }

func (w *jsonWriter) value(dst []byte, v value) []byte {
	switch v.kind {
	case stringValue:
		return jsonwalk.AppendQuote(dst, v.raw)
	case boolValue:
		return strconv.AppendBool(dst, v.bits != 0)
	case intValue:
		return strconv.AppendInt(dst, int64(v.bits), 10)
	case doubleValue:
		return appendFloat(dst, math.Float64frombits(v.bits))
	case arrayValue, objectValue:
		if w.depth == maxValueDepth {
			return jsonwalk.AppendQuote(dst, tooDeep)
		}
		w.depth++
		if v.kind == arrayValue {
			dst = w.array(dst, reuse.Bytes(v.raw))
		} else {
			dst = w.object(dst, reuse.Bytes(v.raw), listValues)
		}
		w.depth--
		return dst
	}
	return append(dst, "null"...)
}

func (w *jsonWriter) array(dst, message []byte) []byte {
	dst = append(dst, '[')
	for f := (fields{message: message}); f.seek(listValues); {
		dst = w.value(jsonwalk.AppendComma(dst), readValue(f.bytes()))
	}
	return append(dst, ']')
}

// object writes the key-value pairs that a message holds under a tag.
func (w *jsonWriter) object(dst, message []byte, pairs tag) []byte {
	dst = append(dst, '{')
	for f := (fields{message: message}); f.seek(pairs); {
		key, v := readPair(f.bytes())
		dst = w.value(jsonwalk.AppendKey(dst, key), v)
	}
	return append(dst, '}')
}

// appendFloat writes NaN and the infinities, which JSON lacks, as strings.
func appendFloat(dst []byte, number float64) []byte {
	if finite(number) {
		return jsontext.AppendFloat(dst, number, 64)
	}
	return jsonwalk.AppendQuote(dst, jsontext.Float(number).String())
}

func finite(number float64) bool { return !math.IsNaN(number) && !math.IsInf(number, 0) }

// isObject is also true of an object's text.
func (v value) isObject() bool {
	return v.kind == objectValue || v.kind == stringValue && strings.HasPrefix(v.raw, "{")
}

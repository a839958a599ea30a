package clickhouse

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// A hash is a string of eight bytes, because the text index takes only strings.
var typeNames = map[sqlstore.Type]string{
	sqlstore.Bytes: "String", sqlstore.Integer: "Int64", sqlstore.Float: "Float64", sqlstore.Strings: "Array(String)",
	sqlstore.Integers: "Array(Int64)", sqlstore.Floats: "Array(Float64)", sqlstore.HashList: "Array(String)",
}

var little = binary.LittleEndian

// parameterBytes keeps a parameter under ClickHouse's http_max_field_value_size of 128 KiB.
const parameterBytes = 100 << 10

// bind names a statement's arguments and gives each to set, in ClickHouse's text form.
func bind(statement sql, set func(name, value string)) string {
	count := 0
	return statement.Bind(func(_ int, arg any) string {
		parameter := func(value string) string {
			count++
			set("p"+strconv.Itoa(count), value)
			return fmt.Sprintf("{p%d:%s}", count, typeNames[sqlstore.TypeOf(arg)])
		}
		switch value := arg.(type) {
		case string:
			return parameter(string(appendEscaped(nil, value)))
		case []string:
			return bindList(value, parameter)
		case sqlstore.Hashes:
			list := make([]string, len(value))
			for i, hash := range value {
				list[i] = string(appendInteger(nil, hash))
			}
			return bindList(list, parameter)
		}
		return parameter(fmt.Sprint(arg))
	})
}

// bindList spreads a long list over several parameters.
func bindList(list []string, parameter func(value string) string) string {
	var pieces []string
	var items []byte
	for i, item := range list {
		items = append(appendEscaped(append(items, '\''), item), '\'', ',')
		if len(items) > parameterBytes || i == len(list)-1 {
			pieces, items = append(pieces, parameter("["+string(items[:len(items)-1])+"]")), items[:0]
		}
	}
	switch len(pieces) {
	case 0:
		return parameter("[]")
	case 1:
		return pieces[0]
	}
	return "arrayConcat(" + strings.Join(pieces, ", ") + ")"
}

func appendEscaped(out []byte, text string) []byte {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '\\' || c == '\'' {
			out = fmt.Appendf(out, `\x%02X`, c)
		} else {
			out = append(out, c)
		}
	}
	return out
}

// appendValue writes a value in the RowBinary format.
func appendValue(out []byte, value any) []byte {
	switch v := value.(type) {
	case string:
		return appendString(out, v)
	case int64:
		return appendInteger(out, v)
	case float64:
		return appendFloat(out, v)
	case []string:
		return appendList(out, v, appendString)
	case []float64:
		return appendList(out, v, appendFloat)
	case sqlstore.Hashes:
		return appendList(out, v, func(out []byte, hash int64) []byte { return appendInteger(append(out, 8), hash) })
	}
	return appendList(out, value.([]int64), appendInteger)
}

func appendString(out []byte, v string) []byte {
	return append(binary.AppendUvarint(out, uint64(len(v))), v...)
}
func appendInteger(out []byte, v int64) []byte { return little.AppendUint64(out, uint64(v)) }
func appendFloat(out []byte, v float64) []byte { return little.AppendUint64(out, math.Float64bits(v)) }

func appendList[T any](out []byte, list []T, appendItem func([]byte, T) []byte) []byte {
	out = binary.AppendUvarint(out, uint64(len(list)))
	for _, item := range list {
		out = appendItem(out, item)
	}
	return out
}

// rowReader reads RowBinaryWithNamesAndTypes. After a fault it reads zeros, and err says so.
type rowReader struct {
	in  *bufio.Reader
	err error
}

// longest is far above any stored value, and keeps an answer that is not ClickHouse's from taking all memory.
const longest = 1 << 30

func (r *rowReader) length() int {
	if r.err != nil {
		return 0
	}
	n, err := binary.ReadUvarint(r.in)
	if r.err = err; err == nil && n > longest {
		r.err = errors.New("the answer is not in the format that was asked for")
	}
	if r.err != nil {
		return 0
	}
	return int(n)
}

// take returns bytes that are valid until the next read. n is at most the buffer's size.
func (r *rowReader) take(n int) []byte {
	taken, err := r.in.Peek(n)
	if err != nil {
		r.err = io.ErrUnexpectedEOF
		return make([]byte, n)
	}
	_, _ = r.in.Discard(n) // they are in the buffer
	return taken
}

func (r *rowReader) text() string {
	n := r.length()
	if n <= r.in.Size() {
		return string(r.take(n))
	}
	var text strings.Builder
	if _, err := io.CopyN(&text, r.in, int64(n)); err != nil {
		r.err = io.ErrUnexpectedEOF
	}
	return text.String()
}

func (r *rowReader) integer() int64 { return int64(little.Uint64(r.take(8))) }

func (r *rowReader) integers(prefix int) (list []int64) {
	for n := r.length(); n > 0 && r.err == nil; n-- {
		r.take(prefix)
		list = append(list, r.integer())
	}
	return list
}

func (r *rowReader) ended() bool {
	_, err := r.in.Peek(1)
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	return err != nil
}

// expect reads the header. Rows carry no types, so a wrong one would be read as a wrong value.
func (r *rowReader) expect(into []any) error {
	if n := r.length(); n != len(into) && r.err == nil {
		return fmt.Errorf("clickhouse: an answer has %d columns instead of %d", n, len(into))
	}
	for range into {
		r.text()
	}
	for i, target := range into {
		var fits bool
		found := r.text()
		switch target.(type) {
		case *string:
			fits = found == "String" || found == "LowCardinality(String)"
		case *int64:
			fits = found == "Int64" || found == "UInt64"
		case *float64:
			fits = found == "Float64"
		case *[]int64:
			fits = found == "Array(Int64)"
		case *sqlstore.Hashes:
			fits = found == "Array(String)"
		}
		if !fits && r.err == nil {
			return fmt.Errorf("clickhouse: column %d of an answer is %.40q, which a %T cannot hold", i+1, found, target)
		}
	}
	return nil
}

// scan reads the next row, and reports whether there was a whole one.
func (r *rowReader) scan(into []any) bool {
	if r.err != nil || r.ended() {
		return false
	}
	for _, target := range into {
		switch to := target.(type) {
		case *string:
			*to = r.text()
		case *int64:
			*to = r.integer()
		case *float64:
			*to = math.Float64frombits(uint64(r.integer()))
		case *[]int64:
			*to = r.integers(0)
		case *sqlstore.Hashes:
			*to = r.integers(1)
		}
	}
	return r.err == nil
}

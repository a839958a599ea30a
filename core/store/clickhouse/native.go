package clickhouse

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"
	"reflect"
	"slices"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// block is what one insert holds. It is sent in the Native format, column by column, straight from
// the rows: clickhouse-go's batch would copy all of it several times, and a transaction's text and
// terms are tens of megabytes. Being one block, it is stored whole or not at all.
type block struct {
	columns []sqlstore.Column
	groups  []rowGroup
}

// rowGroup is rows that have the same columns.
type rowGroup struct {
	count int
	// column returns how to get a column's value in each row, or nil if they all have its zero.
	column func(name string) func(row int) any
}

// nativeWriter leaves errors to Flush, as bufio does.
type nativeWriter struct{ *bufio.Writer }

func (w nativeWriter) length(n int) {
	_, _ = w.Write(binary.AppendUvarint(w.AvailableBuffer(), uint64(n)))
}

func (w nativeWriter) integer(n int64) {
	_, _ = w.Write(binary.LittleEndian.AppendUint64(w.AvailableBuffer(), uint64(n)))
}

func (w nativeWriter) text(text string) {
	w.length(len(text))
	_, _ = w.WriteString(text)
}

func (b *block) writeTo(to io.Writer) error {
	w := nativeWriter{bufio.NewWriterSize(to, 256<<10)}
	rows := 0
	for _, group := range b.groups {
		rows += group.count
	}
	w.length(len(b.columns))
	w.length(rows)
	for _, column := range b.columns {
		w.text(column.Name)
		w.text(typeNames[column.Type])
		switch column.Type {
		case sqlstore.Bytes:
			b.eachValue(column, "", w.value)
		case sqlstore.Integer, sqlstore.Float:
			b.eachValue(column, int64(0), w.value)
		default:
			// A column of lists is where each ends, and then all their items.
			end := 0
			b.eachValue(column, nil, func(list any) {
				end += lengthOf(list)
				w.integer(int64(end))
			})
			b.eachValue(column, nil, w.value)
		}
	}
	return w.Flush()
}

func (b *block) eachValue(column sqlstore.Column, zero any, visit func(any)) {
	for _, group := range b.groups {
		valueIn := group.column(column.Name)
		for row := range group.count {
			if valueIn == nil {
				visit(zero)
			} else {
				visit(valueIn(row))
			}
		}
	}
}

func lengthOf(list any) int {
	switch typed := list.(type) {
	case nil:
		return 0
	case sqlstore.Terms:
		return typed.Len()
	}
	return reflect.ValueOf(list).Len()
}

// value writes a list as its items.
func (w nativeWriter) value(value any) {
	switch v := value.(type) {
	case string:
		w.text(v)
	case int64:
		w.integer(v)
	case float64:
		w.integer(int64(math.Float64bits(v)))
	case []string:
		for _, item := range v {
			w.text(item)
		}
	case []int64:
		for _, item := range v {
			w.integer(item)
		}
	case []float64:
		for _, item := range v {
			w.integer(int64(math.Float64bits(item)))
		}
	case sqlstore.Terms:
		for term := range v.All {
			_, _ = w.Write(term.AppendTo(append(w.AvailableBuffer(), sqlstore.TermBytes)))
		}
	case sqlstore.Hashes:
		for _, hash := range v {
			_, _ = w.Write(binary.LittleEndian.AppendUint64(append(w.AvailableBuffer(), hashBytes), uint64(hash)))
		}
	}
}

// blockOf makes a block of rows that each have a value for every column.
func blockOf(columns []sqlstore.Column, rows [][]any) *block {
	column := func(name string) func(int) any {
		place := placeOf(columns, name)
		return func(row int) any { return rows[row][place] }
	}
	return &block{columns, []rowGroup{{len(rows), column}}}
}

func placeOf(columns []sqlstore.Column, name string) int {
	return slices.IndexFunc(columns, func(column sqlstore.Column) bool { return column.Name == name })
}

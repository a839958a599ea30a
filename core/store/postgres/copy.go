package postgres

import (
	"context"
	"encoding/binary"
	"io"
	"math"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

var network = binary.BigEndian

// copyInto sends rows in COPY's binary format. pgx can write it too, but it plans the encoding of each
// element of each array.
func copyInto(ctx context.Context, conn *pgx.Conn, table string, count int, row func(out []byte, i int) []byte) error {
	const header, trailer = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00", "\xff\xff"
	data := io.MultiReader(strings.NewReader(header), &copyData{count: count, row: row}, strings.NewReader(trailer))
	_, err := conn.PgConn().CopyFrom(ctx, data, "COPY "+table+" FROM STDIN (FORMAT binary)")
	return err
}

// copyData encodes rows as they are read.
type copyData struct {
	count, next int
	row         func(out []byte, i int) []byte
	// pending is the end of room that has not been read.
	room, pending []byte
}

func (c *copyData) Read(into []byte) (int, error) {
	if len(c.pending) == 0 {
		for c.room = c.room[:0]; c.next < c.count && len(c.room) < len(into)/2+1; c.next++ {
			c.room = c.row(c.room, c.next)
		}
		c.pending = c.room
	}
	if len(c.pending) == 0 {
		return 0, io.EOF
	}
	size := copy(into, c.pending)
	c.pending = c.pending[size:]
	return size, nil
}

func appendRow(out []byte, groups ...[]any) []byte {
	count := 0
	for _, values := range groups {
		count += len(values)
	}
	out = network.AppendUint16(out, uint16(count))
	for _, values := range groups {
		for _, value := range values {
			out = appendValue(out, value)
		}
	}
	return out
}

func appendValue(out []byte, value any) []byte {
	switch v := value.(type) {
	case nil:
		return network.AppendUint32(out, math.MaxUint32)
	case string:
		return appendBytes(out, v)
	case []byte:
		return appendBytes(out, v)
	case sqlstore.Terms:
		return appendBytes(out, v)
	case int64:
		return appendInteger(out, v)
	case float64:
		return appendFloat(out, v)
	case []string:
		return appendArray(out, pgtype.ByteaOID, v, appendBytes)
	case []float64:
		return appendArray(out, pgtype.Float8OID, v, appendFloat)
	case sqlstore.Hashes:
		return appendArray(out, pgtype.Int8OID, v, appendInteger)
	}
	return appendArray(out, pgtype.Int8OID, value.([]int64), appendInteger)
}

func appendBytes[T ~string | ~[]byte](out []byte, v T) []byte {
	return append(network.AppendUint32(out, uint32(len(v))), v...)
}

func appendInteger(out []byte, v int64) []byte {
	return network.AppendUint64(network.AppendUint32(out, 8), uint64(v))
}

func appendFloat(out []byte, v float64) []byte { return appendInteger(out, int64(math.Float64bits(v))) }

func appendArray[T any](out []byte, elementType uint32, list []T, appendElement func([]byte, T) []byte) []byte {
	const sizeToCome, dimensions, hasNulls, firstIndex = 0, 1, 0, 1
	start := len(out)
	for _, field := range [...]uint32{sizeToCome, dimensions, hasNulls, elementType, uint32(len(list)), firstIndex} {
		out = network.AppendUint32(out, field)
	}
	for _, element := range list {
		out = appendElement(out, element)
	}
	network.PutUint32(out[start:], uint32(len(out)-start-4))
	return out
}

package postgres

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

var network = binary.BigEndian

// copyData gives rows in COPY's binary format, one at a time. pgx can write it too, but it plans the
// encoding of each element of each array, and a passage has thousands.
type copyData struct {
	project string
	rows    []sqlstore.Row
	version core.Time
	pending bytes.Buffer
	room    []byte
}

func newCopyData(project string, rows []sqlstore.Row, version core.Time) io.Reader {
	const header, trailer = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00", "\xff\xff"
	data := &copyData{project: project, rows: rows, version: version}
	return io.MultiReader(strings.NewReader(header), data, strings.NewReader(trailer))
}

func (c *copyData) Read(into []byte) (int, error) {
	for ; len(c.rows) > 0 && c.pending.Len() < len(into); c.rows = c.rows[1:] {
		c.room = c.appendRow(c.room[:0], c.rows[0])
		c.pending.Write(c.room)
	}
	return c.pending.Read(into)
}

func (c *copyData) appendRow(out []byte, row sqlstore.Row) []byte {
	const keyColumns = 4
	out = network.AppendUint16(out, uint16(keyColumns+len(row.Values)))
	out = appendInteger(appendBytes(appendBytes(appendBytes(out, c.project), row.Trace), row.ID), int64(c.version))
	for _, value := range row.Values {
		out = appendValue(out, value)
	}
	return out
}

func appendValue(out []byte, value any) []byte {
	switch v := value.(type) {
	case string:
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

func appendBytes(out []byte, v string) []byte {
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

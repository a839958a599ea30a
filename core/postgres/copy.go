package postgres

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/sqlstore"
)

var network = binary.BigEndian

// copyData writes rows in COPY's binary format. pgx can too, but it plans the encoding of each
// element of each array, and a passage has thousands.
func copyData(rows []sqlstore.Row, version core.Time) io.Reader {
	const keyColumns = 4
	out := append(make([]byte, 0, 512*len(rows)), "PGCOPY\n\xff\r\n\x00"+"\x00\x00\x00\x00"+"\x00\x00\x00\x00"...)
	for _, row := range rows {
		out = network.AppendUint16(out, uint16(keyColumns+len(row.Values)))
		out = appendInteger(appendBytes(appendBytes(appendBytes(out, row.Project), row.Trace), row.ID), int64(version))
		for _, value := range row.Values {
			out = appendValue(out, value)
		}
	}
	return bytes.NewReader(network.AppendUint16(out, math.MaxUint16))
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

package clickhouse

import (
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// A hash is a string of eight bytes, because the text index takes only strings.
var typeNames = map[sqlstore.Type]string{
	sqlstore.Bytes: "String", sqlstore.Integer: "Int64", sqlstore.Float: "Float64", sqlstore.Strings: "Array(String)",
	sqlstore.Integers: "Array(Int64)", sqlstore.Floats: "Array(Float64)", sqlstore.HashList: "Array(String)",
}

const hashBytes = 8

func stringsOf(hashes sqlstore.Hashes) []string {
	all := make([]byte, 0, hashBytes*len(hashes))
	for _, hash := range hashes {
		all = binary.LittleEndian.AppendUint64(all, uint64(hash))
	}
	text := string(all)
	list := make([]string, len(hashes))
	for i := range list {
		list[i] = text[hashBytes*i:][:hashBytes]
	}
	return list
}

func hashesOf(list []string) sqlstore.Hashes {
	hashes := make(sqlstore.Hashes, len(list))
	for i, item := range list {
		var raw [hashBytes]byte
		copy(raw[:], item)
		hashes[i] = int64(binary.LittleEndian.Uint64(raw[:]))
	}
	return hashes
}

// bind writes a statement's arguments into it. clickhouse-go would send parameters in the URL, which
// is short and is logged by proxies, and its own literals do not state their types.
func bind(statement sql) string {
	return statement.Bind(func(_ int, arg any) string {
		switch value := arg.(type) {
		case string:
			return quote(value)
		case int64:
			return "toInt64(" + integerText(value) + ")"
		case float64:
			return "toFloat64(" + strconv.FormatFloat(value, 'e', -1, 64) + ")"
		case []string:
			return listText(value, quote, "String")
		case sqlstore.Hashes:
			return listText(stringsOf(value), quote, "String")
		}
		return "CAST(" + listText(arg.([]int64), integerText, "Int64") + ", 'Array(Int64)')"
	})
}

func integerText(value int64) string { return strconv.FormatInt(value, 10) }

func listText[T any](list []T, text func(T) string, itemType string) string {
	if len(list) == 0 {
		return "emptyArray" + itemType + "()"
	}
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = text(item)
	}
	return "[" + strings.Join(items, ",") + "]"
}

// quote leaves only letters and digits as they are, so nothing in a value can mean anything else.
func quote(text string) string {
	out := append(make([]byte, 0, len(text)+2), '\'')
	for _, c := range []byte(text) {
		if c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' {
			out = append(out, c)
		} else {
			out = hex.AppendEncode(append(out, `\x`...), []byte{c})
		}
	}
	return string(append(out, '\''))
}

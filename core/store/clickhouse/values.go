package clickhouse

import (
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// Hashes and terms are strings of their bytes, because the text index takes only strings.
var typeNames = map[sqlstore.Type]string{
	sqlstore.Bytes: "String", sqlstore.Integer: "Int64", sqlstore.Float: "Float64", sqlstore.Strings: "Array(String)",
	sqlstore.Integers: "Array(Int64)", sqlstore.Floats: "Array(Float64)", sqlstore.HashList: "Array(String)",
	sqlstore.TermList: "Array(String)",
}

const hashBytes = 8

func hashText(hash int64) string {
	return quote(string(binary.LittleEndian.AppendUint64(nil, uint64(hash))))
}

func termText(term sqlstore.Term) string { return quote(string(term.AppendTo(nil))) }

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
			return listText(value, hashText, "String")
		case []sqlstore.Term:
			return listText(value, termText, "String")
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

package wire_test

import (
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

var tableRow = regexp.MustCompile(`(?m)^\| (\w+) \| ([\w ]+) \| ([\w ]+) \|`)

func typeName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Slice:
		return "list of " + typeName(t.Elem())
	case reflect.Struct:
		return t.Name()
	case reflect.String:
		return "text"
	default:
		return strings.TrimSuffix(t.Kind().String(), "64")
	}
}

// tagOf sets one field of a record and sees what is written.
func tagOf(record reflect.Type, field int) string {
	value := reflect.New(record)
	empty := wire.Append(nil, value.Interface().(wire.Record))
	target := value.Elem()
	if record.Kind() == reflect.Struct {
		target = target.Field(field)
	}
	switch target.Kind() {
	case reflect.Slice:
		target.Set(reflect.MakeSlice(target.Type(), 1, 1))
	case reflect.Struct:
		target.Field(0).SetString("x")
		if len(empty) > 0 { // this record is written even when it is empty
			return strconv.Itoa(int(empty[0]))
		}
	case reflect.String:
		target.SetString("x")
	case reflect.Bool:
		target.SetBool(true)
	default:
		target.Set(reflect.ValueOf(1).Convert(target.Type()))
	}
	return strconv.Itoa(int(wire.Append(nil, value.Interface().(wire.Record))[len(empty)]))
}

func TestTheABIDocumentHasEveryFieldWithItsTagAndType(t *testing.T) {
	page, err := os.ReadFile("../../docs/plugin-abi.md")
	require.NoError(t, err)
	documented, table := map[string][][]string{}, ""
	for _, row := range tableRow.FindAllStringSubmatch(string(page), -1) {
		if row[2] == "Field" {
			table = row[1]
		} else {
			documented[table] = append(documented[table], row[1:])
		}
	}
	for _, record := range []any{
		wire.Manifest{},
		wire.Rule{},
		wire.Hits{},
		wire.Hit{},
		wire.Verdict{},
		wire.Edit{},
		wire.Scorer{},
		wire.ScoreRequest{},
		wire.Scores{},
		wire.Score{},
		wire.Facet{},
		wire.FacetValues{},
		wire.Run{},
		wire.Step{},
		wire.ToolCall{},
		wire.Attribute{},
		wire.Turn{},
		wire.Prompts{},
		wire.Prompt{},
		wire.Reply{},
	} {
		kind := reflect.TypeOf(record)
		rows := documented[kind.Name()]
		if kind.Kind() == reflect.Slice {
			require.Equal(t, [][]string{{tagOf(kind, 0), rows[0][1], typeName(kind)}}, rows)
			continue
		}
		require.Len(t, rows, kind.NumField(), kind.Name())
		for i, row := range rows {
			field := kind.Field(i)
			require.Equal(t, []string{tagOf(kind, i), strings.ToLower(field.Name), typeName(field.Type)},
				[]string{row[0], strings.ReplaceAll(row[1], " ", ""), row[2]}, kind.Name())
		}
	}
}

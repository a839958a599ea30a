package files

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core/jsonwalk"
)

// Langfuse's CSV has the rows of its JSON exports. A cell holds a string as it is and any other value
// as JSON, and an empty one stands for null. Until March 2026, strings were written as JSON too.

// longestHeader leaves room for a column for each of a project's scores.
const longestHeader = 64 << 10

// isTable reports whether a file starts with the header of one of Langfuse's tables.
func isTable(file *bufio.Reader) bool {
	start, _ := file.Peek(longestHeader) // a short file gives what it has
	header, err := csv.NewReader(bytes.NewReader(start)).Read()
	hasTime := slices.ContainsFunc(header, func(name string) bool {
		return spelled(name) == "timestamp" || spelled(name) == "starttime"
	})
	return err == nil && hasTime && slices.Contains(header, "id")
}

func readTable(file io.Reader, visit func(Document) error) error {
	table := csv.NewReader(file)
	header, err := table.Read()
	for err == nil {
		row, failure := table.Read()
		if broken, ok := errors.AsType[*csv.ParseError](failure); ok {
			err = visit(Document{Line: broken.StartLine, Err: broken.Err})
			continue
		}
		if errors.Is(failure, io.EOF) {
			return nil
		}
		if failure != nil {
			return failure
		}
		line, _ := table.FieldPos(0)
		err = visit(Document{Text: rowAsJSON(header, row), Line: line})
	}
	return err
}

// valueColumns hold no strings. What other columns hold is a string here, which payloadOf opens if it is JSON.
var valueColumns = []string{"tags", "tracetags", "value", "promptversion"}

func rowAsJSON(header, row []string) string {
	quotesStrings := strings.HasPrefix(row[slices.Index(header, "id")], `"`)
	doc := []byte{'{'}
	for i, cell := range row {
		switch {
		case cell == "" || quotesStrings && cell == `""`:
		case quotesStrings || slices.Contains(valueColumns, spelled(header[i])):
			doc = append(jsonwalk.AppendKey(doc, header[i]), jsonwalk.Normalize(cell)...)
		case strings.Contains(spelled(header[i]), "time"): // a date is no string to Langfuse, and so has its quotes
			doc = jsonwalk.AppendQuote(jsonwalk.AppendKey(doc, header[i]), strings.Trim(cell, `"`))
		default:
			doc = jsonwalk.AppendQuote(jsonwalk.AppendKey(doc, header[i]), cell)
		}
	}
	return string(append(doc, '}'))
}

// Package cases reads a dataset's cases from a file: JSON Lines, a JSON array, or a table as a
// spreadsheet saves it.
package cases

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcpd/mcpd/core"
)

var columns = []string{"id", "input", "expected", "metadata", "trace_id"}

// fenced is a file copied from a chat with its Markdown fence. The first line break stays, for the line numbers.
var fenced = regexp.MustCompile("(?s)^```\\w*(.*)```\\s*$")

// Read returns all of a file's cases, or an error that names the first line at fault.
func Read(file io.Reader) ([]core.Case, error) {
	text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return nil, errors.New("this is a workbook or an archive: save the sheet as CSV UTF-8")
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("the file is not UTF-8: save it as CSV UTF-8")
	}
	text = fenced.ReplaceAll(text, []byte("$1"))
	found := reader{lineOfID: map[string]int{}}
	if start := bytes.TrimSpace(text); len(start) > 0 && (start[0] == '{' || start[0] == '[') {
		err = found.readJSON(text, start[0] == '[')
	} else {
		err = found.readTable(string(text))
	}
	if err == nil && len(found.cases) == 0 {
		err = errors.New("the file holds no case")
	}
	return found.cases, err
}

type reader struct {
	cases    []core.Case
	lineOfID map[string]int
}

// columnOf returns the column that a heading or a key stands for, in any letter case.
func columnOf(heading string) (string, error) {
	column := strings.Join(strings.Fields(strings.ToLower(heading)), "_")
	if !slices.Contains(columns, column) {
		return column, fmt.Errorf("%q is not one of %s: rename it, or put it inside metadata",
			core.Cut(heading, 60), strings.Join(columns, ", "))
	}
	return column, nil
}

// add takes a case's values, each as JSON, by their columns.
func (r *reader) add(line int, values map[string]core.Payload) error {
	textOf := func(column string) (text string) {
		doc := values[column].JSON()
		if json.Unmarshal([]byte(doc), &text) != nil {
			text = doc // a number, as spreadsheets make of ids
		}
		return strings.TrimSpace(text)
	}
	c := core.Case{ID: textOf("id"), Input: values["input"], Expected: values["expected"], Metadata: values["metadata"]}
	if id := textOf("trace_id"); id != "" {
		if err := c.TraceID.UnmarshalText([]byte(id)); err != nil {
			return fmt.Errorf("line %d: trace_id: %w", line, err)
		}
	}
	switch earlier := r.lineOfID[c.ID]; {
	case textOf("input") == "":
		return fmt.Errorf("line %d has no input", line)
	case !c.Metadata.IsZero() && c.Metadata.JSON()[0] != '{':
		return fmt.Errorf(`line %d: metadata is a JSON object, such as {"topic": "refund"}`, line)
	case c.ID != "" && earlier != 0:
		return fmt.Errorf("line %d has the same id as line %d", line, earlier)
	}
	r.cases, r.lineOfID[c.ID] = append(r.cases, c), line
	return nil
}

func (r *reader) readJSON(text []byte, isArray bool) error {
	decoder := jsontext.NewDecoder(bytes.NewReader(text))
	line, counted := 1, int64(0)
	lineAt := func(offset int64) int {
		line += bytes.Count(text[counted:max(counted, offset)], []byte("\n"))
		counted = max(counted, offset)
		return line
	}
	if isArray {
		_, _ = decoder.ReadToken() // it is the bracket that the caller saw
	}
	for {
		if decoder.PeekKind() == ']' {
			_, _ = decoder.ReadToken() // as above
		}
		doc, err := decoder.ReadValue()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if broken, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return fmt.Errorf("line %d is not JSON: %w", lineAt(broken.ByteOffset), broken.Err)
		}
		if err != nil {
			return err
		}
		if err := r.addObject(lineAt(decoder.InputOffset()-int64(len(doc))), doc); err != nil {
			return err
		}
	}
}

func (r *reader) addObject(line int, doc jsontext.Value) error {
	var members map[string]core.Payload
	if json.Unmarshal(doc, &members) != nil {
		return fmt.Errorf("line %d is not a JSON object", line)
	}
	values := map[string]core.Payload{}
	for key, value := range members {
		column, err := columnOf(key)
		if err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
		values[column] = value
	}
	return r.add(line, values)
}

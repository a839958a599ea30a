package cases

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
)

const (
	separators = ",;\t|"
	// titleLines is how far down the headings may be, under a title or Excel's "sep=;".
	titleLines = 20
)

func tableOf(text string, separator rune) *csv.Reader {
	table := csv.NewReader(strings.NewReader(text))
	table.Comma, table.FieldsPerRecord, table.TrimLeadingSpace = separator, -1, separator != '\t'
	return table
}

// findHeadings returns the first line in which some separator sets off a cell that says "input".
func findHeadings(lines []string) (at int, separator rune, err error) {
	for at, line := range lines[:min(len(lines), titleLines)] {
		for _, separator := range separators {
			cells, _ := tableOf(line, separator).Read() // a line that is no row has no cells
			if slices.ContainsFunc(cells,
				func(cell string) bool { return strings.EqualFold(strings.TrimSpace(cell), "input") }) {
				return at, separator, nil
			}
		}
	}
	return 0, 0, errors.New("no line has the heading input. The headings are " + strings.Join(columns, ", "))
}

func (r *reader) readTable(text string) error {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	lines := strings.SplitAfterN(text, "\n", titleLines+1)
	above, separator, err := findHeadings(lines)
	if err != nil {
		return err
	}
	table := tableOf(strings.Join(lines[above:], ""), separator)
	var headings []string
	for {
		cells, err := table.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf(`line %d: %w. A cell with a " in it stands in quotes, with that " doubled`,
				above+broken.StartLine, broken.Err)
		}
		line, _ := table.FieldPos(0)
		if headings == nil {
			headings, err = headingsOf(cells)
		} else {
			err = r.addRow(above+line, headings, cells)
		}
		if err != nil {
			return err
		}
	}
}

func headingsOf(cells []string) (headings []string, err error) {
	headings = make([]string, len(cells))
	for i, cell := range cells {
		if strings.TrimSpace(cell) == "" {
			continue
		}
		if headings[i], err = columnOf(cell); err != nil {
			return nil, fmt.Errorf("the heading %w", err)
		}
		if slices.Contains(headings[:i], headings[i]) {
			return nil, fmt.Errorf("the heading %s comes twice", headings[i])
		}
	}
	return headings, nil
}

// addRow takes every cell as text, but for metadata. Spaces around a cell cannot be seen in a
// spreadsheet, and would fail an exact match, so they go.
func (r *reader) addRow(line int, headings, cells []string) error {
	values := map[string]core.Payload{}
	for i, cell := range cells {
		cell = strings.TrimSpace(cell)
		switch {
		case cell == "":
		case i >= len(headings) || headings[i] == "":
			return fmt.Errorf("line %d has text in column %d, which has no heading. A cell with a separator in it stands in quotes", line, i+1)
		case headings[i] == "metadata":
			values[headings[i]] = core.SentPayload(cell)
		default:
			values[headings[i]] = core.TextPayload(cell)
		}
	}
	isHeadings := slices.EqualFunc(headings, cells,
		func(heading, cell string) bool { return strings.EqualFold(heading, strings.TrimSpace(cell)) })
	if len(values) == 0 || isHeadings {
		return nil
	}
	return r.add(line, values)
}

package files

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcpd/mcpd/core/jsonwalk"
)

// Document is one JSON object of a file, or text in its place that is not one.
type Document struct {
	Text string
	Line int
	// Err is set, in place of Text, for a row of a table that cannot be read.
	Err error
}

// Read takes JSON Lines and CSV a line at a time, so that a file may be of any size and a broken
// line costs only itself. A JSON file whose first line is not whole JSON is read at once.
func Read(file io.Reader, visit func(Document) error) error {
	raw := bufio.NewReader(file)
	file = raw
	if magic, _ := raw.Peek(2); bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		inflated, err := gzip.NewReader(raw)
		if err != nil {
			return err
		}
		file = inflated
	}
	lines := bufio.NewReaderSize(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), 1<<20)
	if isTable(lines) {
		return readTable(lines, visit)
	}
	for number, isFirst := 1, true; ; number++ {
		line, err := lines.ReadString('\n')
		if text := strings.TrimSpace(line); isFirst && text != "" && err == nil {
			if isFirst = false; strings.IndexByte("[{", text[0]) >= 0 && jsonwalk.End(text, 0, math.MaxInt) < 0 {
				var rest strings.Builder
				rest.WriteString(line)
				if _, err := io.Copy(&rest, lines); err != nil {
					return err
				}
				line = rest.String()
			}
		}
		if failure := visitEach(line, number, visit); failure != nil {
			return failure
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// visitEach takes objects in a row, or an array of them.
func visitEach(text string, line int, visit func(Document) error) error {
	for {
		rest := strings.TrimLeft(text, " \t\r\n[],")
		if line += strings.Count(text[:len(text)-len(rest)], "\n"); rest == "" {
			return nil
		}
		end := jsonwalk.End(rest, 0, math.MaxInt)
		if end < 0 || rest[0] != '{' {
			end = len(rest)
		}
		if err := visit(Document{Text: rest[:end], Line: line}); err != nil {
			return err
		}
		text, line = rest[end:], line+strings.Count(rest[:end], "\n")
	}
}

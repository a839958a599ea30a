// Package render writes runs as text, for a terminal or for a coding agent. Whatever a sender
// supplied goes through Line or Text first, so that it cannot move the cursor or reorder a line.
package render

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/mcpd/mcpd/core"
)

// Printer writes to Out and drops its errors: a broken pipe ends the process by itself.
type Printer struct {
	Out    io.Writer
	Colour bool
	// Width is how many columns a line may take.
	Width int
	// UTC writes times in RFC 3339, and not by the local clock.
	UTC bool

	// marks paints the texts of a step that a search has marked. It may be nil.
	marks *strings.Replacer
}

// IsUnsafe reports the characters that a terminal obeys, apart from line feeds and tabs.
func IsUnsafe(r rune) bool {
	return r != '\n' && r != '\t' &&
		(unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp))
}

// Text makes text safe to print, and keeps its lines.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case !IsUnsafe(r):
			return r
		case unicode.IsSpace(r):
			return '\n'
		case unicode.IsControl(r):
			return unicode.ReplacementChar
		}
		return -1
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

var oneLine = strings.NewReplacer("\n", " ", "\t", " ")

// Line makes text safe to print on one line.
func Line(text string) string { return oneLine.Replace(Text(text)) }

// JSON writes a document as one line, with unsafe characters as the escapes that mean the same.
func (p *Printer) JSON(doc []byte) {
	var line strings.Builder
	for _, r := range strings.TrimSpace(string(doc)) {
		if IsUnsafe(r) {
			fmt.Fprintf(&line, `\u%04x`, r)
		} else {
			line.WriteRune(r)
		}
	}
	p.println(line.String())
}

// cut makes text one safe line of at most width columns.
func cut(text string, width int) string {
	if text = Line(text); uniseg.StringWidth(text) <= width {
		return text
	}
	graphemes := uniseg.NewGraphemes(text)
	for used := 0; used < width && graphemes.Next(); {
		used += graphemes.Width()
	}
	end, _ := graphemes.Positions()
	return text[:end] + "…"
}

// fit makes text one safe line of exactly width columns.
func fit(text string, width int) string {
	text = cut(text, width)
	return text + strings.Repeat(" ", max(0, width-uniseg.StringWidth(text)))
}

// style is the parameters of an ANSI colour sequence.
type style string

const (
	plain     style = ""
	bold      style = "1"
	faint     style = "2"
	red       style = "31"
	blue      style = "34"
	highlight style = "1;30;43"
)

func (p *Printer) paint(s style, text string) string {
	if !p.Colour || s == plain {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func (p *Printer) println(columns ...string) {
	_, _ = fmt.Fprintln(p.Out, strings.TrimRight(strings.Join(columns, "  "), " "))
}

// block writes text of many lines, indented so that it cannot pass for a heading.
func (p *Printer) block(text string) {
	text = Text(text)
	if p.marks != nil {
		text = p.marks.Replace(text)
	}
	for line := range strings.Lines(text) {
		p.println("", strings.TrimSuffix(line, "\n"))
	}
}

func (p *Printer) time(t core.Time) string {
	if p.UTC {
		return t.Go().Format(time.RFC3339)
	}
	return t.Go().Local().Format(time.DateTime)
}

func statusStyle(status core.Status) style {
	if status == core.StatusError {
		return red
	}
	return plain
}

func duration(ns *int64) string {
	switch d := time.Duration(core.OrZero(ns)); {
	case ns == nil:
		return "-"
	case d < time.Millisecond:
		return fmt.Sprintf("%dµs", d.Microseconds())
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.2fs", d.Seconds())
	default:
		return d.Round(time.Second).String()
	}
}

// cost never shows what has no price, or a very low one, as nothing. A plus marks a partial total.
func cost(c *core.Cost) string {
	if c == nil {
		return "-"
	}
	amount := strconv.FormatFloat(c.TotalCost, 'f', 4, 64)
	if c.Currency == core.USD {
		amount = "$" + amount
	} else {
		amount += " " + Line(c.Currency)
	}
	if amount == "$0.0000" && c.TotalCost > 0 {
		amount = "<$0.0001"
	}
	if c.IsPartial {
		amount += "+"
	}
	return amount
}

func tokens(usage *core.Usage) string {
	if usage == nil {
		return ""
	}
	input, output := usage.Tokens()
	return fmt.Sprintf("%d in, %d out", input, output)
}

package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core/query/like"
	"github.com/mcpd/mcpd/core/query/match"
	"github.com/mcpd/mcpd/core/query/search"
)

// RunList writes runs under a heading, and under a title for each way in which they were found.
type RunList struct {
	printer *Printer
	groups  []search.Group
	started bool
	last    match.FoundBy
}

// RunList starts a list. groups are those of its first page, if it has any.
func (p *Printer) RunList(groups []search.Group) *RunList {
	return &RunList{printer: p, groups: groups}
}

var groupTitles = map[match.FoundBy]string{
	match.ByPhrase: "Word for word", match.ByWords: "All the words", match.ByLike: "Closest",
}

// Add writes one run.
func (l *RunList) Add(run *types.Trace) {
	p := l.printer
	if !l.started {
		l.started = true
		p.runHeading()
	}
	if m := run.Match; m != nil && m.FoundBy != l.last {
		l.last = m.FoundBy
		p.println(p.paint(bold, groupTitles[m.FoundBy]+l.countOf(m.FoundBy)))
	}
	p.Run(run)
}

func (l *RunList) countOf(foundBy match.FoundBy) string {
	for _, group := range l.groups {
		switch {
		case group.FoundBy != foundBy || group.Count == 0:
		case group.More:
			return fmt.Sprintf(" (over %d)", group.Count)
		default:
			return fmt.Sprintf(" (%d)", group.Count)
		}
	}
	return ""
}

var closenesses = map[like.Closeness]string{
	like.Exact: "a stretch is word for word", like.Close: "close", like.Weak: "weak: probably not it",
}

func (p *Printer) match(m *match.Match) {
	speaker := Line(cmp.Or(string(m.Role), string(m.Field)))
	place := fmt.Sprintf("%s %s, %s:", m.SpanID, cut(m.SpanName, 2*shortestName), speaker)
	p.println("", p.paint(faint, place), p.highlighted(m.Snippet, m.Ranges, Line))
	var notes []string
	if m.Closeness != "" {
		notes = append(notes, closenesses[m.Closeness])
	}
	for _, d := range m.Differences {
		switch {
		case d.Typed == "":
			notes = append(notes, fmt.Sprintf("it adds “%s”", d.Said))
		case d.Said == "":
			notes = append(notes, fmt.Sprintf("it lacks “%s”", d.Typed))
		default:
			notes = append(notes, fmt.Sprintf("“%s” for “%s”", d.Said, d.Typed))
		}
	}
	if notes != nil {
		p.println("", p.paint(faint, cut(strings.Join(notes, "; "), p.Width-2)))
	}
}

// highlighted paints ranges of a text, which safe makes safe to print.
func (p *Printer) highlighted(text string, ranges []match.Range, safe func(string) string) string {
	var painted strings.Builder
	points, done := []rune(text), 0
	for _, r := range ranges {
		start := min(max(r.Start, done), len(points))
		end := min(max(r.End, start), len(points))
		painted.WriteString(safe(string(points[done:start])) + p.paint(highlight, safe(string(points[start:end]))))
		done = end
	}
	return painted.String() + safe(string(points[done:]))
}

// marking returns a Printer whose blocks show marks.
func (p *Printer) marking(marks []match.Marks) *Printer {
	if !p.Colour || marks == nil {
		return p
	}
	var pairs []string
	for _, m := range marks {
		pairs = append(pairs, Text(m.Text), p.highlighted(m.Text, m.Ranges, Text))
	}
	marking := *p
	marking.marks = strings.NewReplacer(pairs...)
	return &marking
}

// Miss says why a search found nothing, or only weak rows. miss may be nil.
func Miss(miss *match.Miss) string {
	said := "no run matches"
	if miss == nil {
		return said
	}
	if miss.OutsideWindow {
		said += "; some do outside the time window"
	} else if miss.OtherFilters {
		said += "; some do without the other filters"
	}
	if len(miss.AbsentWords) > 0 {
		said += "; found nowhere: " + strings.Join(miss.AbsentWords, " ")
	}
	if len(miss.ApartWords) > 0 {
		said += "; never in one step with the rest: " + strings.Join(miss.ApartWords, " ")
	}
	if miss.Suggestion != "" {
		said += "; try: " + miss.Suggestion
	}
	return Line(said)
}

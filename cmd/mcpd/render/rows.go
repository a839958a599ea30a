package render

import (
	"fmt"
	"strings"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

// Columns have fixed widths, so that rows line up however many pages or polls they come in.
const (
	statusWidth  = len("cancelled")
	figureColumn = "%8s"
	// runColumns is the width of a run's row before its name.
	runColumns   = 93
	shortestName = 24
)

func figure(text string) string { return fmt.Sprintf(figureColumn, text) }

func (p *Printer) status(status core.Status, finished bool) string {
	if !finished && status != core.StatusError {
		status = "open"
	}
	return p.paint(statusStyle(status), fit(string(status), statusWidth))
}

func (p *Printer) name(name string) string {
	return p.paint(bold, cut(name, max(p.Width-runColumns, shortestName)))
}

func (p *Printer) runHeading() {
	p.println(p.paint(faint, strings.Join([]string{
		fit("RUN", len(core.TraceID{}.String())), fit("STARTED", len(p.time(0))), fit("STATUS", statusWidth),
		figure("TOOK"), "STEPS", figure("COST"), "NAME",
	}, "  ")))
}

// Run writes a list row and, beneath it, where the words were said or else what was asked.
func (p *Printer) Run(run *types.Trace) {
	p.println(p.paint(blue, run.TraceID.String()), p.time(run.StartTime), p.status(run.Status, run.IsComplete),
		figure(duration(run.DurationNS)), fmt.Sprintf("%5d", run.SpanCount), figure(cost(run.Cost)), p.name(run.Name))
	if run.Match != nil {
		p.match(run.Match)
	} else if run.InputPreview != "" {
		p.println("", p.paint(faint, cut(run.InputPreview, p.Width-2)))
	}
}

// Span writes a row of the span list.
func (p *Printer) Span(span *types.ListedSpan) {
	p.println(p.paint(blue, span.TraceID.String()+" "+span.SpanID.String()), p.time(span.StartTime),
		p.status(span.Status, span.EndTime != 0 || span.IsEvent), figure(duration(span.DurationNS)), p.name(span.Name))
	if span.Match != nil {
		p.match(span.Match)
	}
}

// Log writes a log record.
func (p *Printer) Log(log *core.LogRecord) {
	level, run := fit(string(log.Level), len("error")), ""
	if log.Level.Rank() >= core.LogLevel("error").Rank() {
		level = p.paint(red, level)
	}
	if !log.TraceID.IsZero() {
		run = p.paint(blue, log.TraceID.String())
	}
	p.println(p.time(log.Timestamp), level, Line(log.Message), run)
}

// Warnings writes the server's warnings.
func (p *Printer) Warnings(warnings []string) {
	for _, warning := range warnings {
		p.println("warning: " + Line(warning))
	}
}

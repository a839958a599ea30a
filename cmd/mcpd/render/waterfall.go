package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

const (
	barWidth = 20
	// stepColumns is about the width of a step's row without its name.
	stepColumns = 70
	// deepestIndent keeps a long chain of steps from pushing their names out of the column.
	deepestIndent = 8
)

// Waterfall writes a run: what is known of it, then its steps as a tree along a time line.
func (p *Printer) Waterfall(detail *types.TraceDetail) {
	run := &detail.Trace
	p.println(p.paint(bold, Line(run.Name)), p.paint(blue, run.TraceID.String()))
	p.println(strings.TrimSpace(p.status(run.Status, run.IsComplete)), p.time(run.StartTime), duration(run.DurationNS),
		cost(run.Cost), tokens(run.Usage))
	p.labels(&run.Run)
	p.println()

	steps, nameWidth := inTreeOrder(detail.Spans), 0
	for _, step := range steps {
		nameWidth = max(nameWidth, uniseg.StringWidth(step.title))
	}
	nameWidth = min(nameWidth, max(p.Width-stepColumns, 2*shortestName))
	for _, step := range steps {
		name := fit(step.title, nameWidth)
		var notes []string
		if slices.Contains(detail.MatchingSpans, step.SpanID) {
			name, notes = p.paint(bold, name), append(notes, p.paint(highlight, "match"))
		}
		notes = append(notes, highlightsOf(step.SpanID, detail)...)
		if step.Status == core.StatusError || step.Status == core.StatusCancelled {
			notes = append(notes, p.paint(statusStyle(step.Status), string(step.Status)))
		}
		if step.IsBilled {
			notes = append(notes, cost(step.Cost), tokens(step.Usage))
		}
		p.println(p.paint(blue, step.SpanID.String()), name,
			p.paint(statusStyle(step.Status), bar(step.Span, &run.Run)),
			figure(duration(step.DurationNS)), strings.Join(notes, "  "))
		if step.Error != nil {
			p.println(fit("", len(step.SpanID.String())), "", p.paint(red, cut(step.Error.Message, p.Width-barWidth)))
		}
	}
	p.judgements(detail)
	if run.Match != nil {
		p.println("\nFirst said in")
		p.match(run.Match)
	}
}

// highlightsOf says in which ways a step stands out. In a run of one step that says nothing.
func highlightsOf(id core.SpanID, detail *types.TraceDetail) (notes []string) {
	h := detail.Highlights
	names := [...]string{"answer", "slowest", "costliest", "largest without a price"}
	for i, highlighted := range [...]core.SpanID{h.Answer, h.Slowest, h.Costliest, h.Unpriced} {
		if highlighted == id && len(detail.Spans) > 1 {
			notes = append(notes, names[i])
		}
	}
	return notes
}

func (p *Printer) labels(run *core.Run) {
	var labels []string
	for i, value := range run.Correlation.Fields() {
		if *value != "" {
			labels = append(labels, core.CorrelationKeys[i]+"="+*value)
		}
	}
	for _, tag := range run.Tags {
		labels = append(labels, "tag="+tag)
	}
	for _, name := range slices.Sorted(maps.Keys(run.Facets)) {
		labels = append(labels, core.FacetPrefix+name+"="+strings.Join(run.Facets[name], ","))
	}
	if labels != nil {
		p.println(p.paint(faint, Line(strings.Join(labels, "  "))))
	}
}

func (p *Printer) judgements(detail *types.TraceDetail) {
	if len(detail.Scores)+len(detail.Feedback) > 0 {
		p.println()
	}
	for _, s := range detail.Scores {
		p.println(cut(fmt.Sprintf("score     %s %.3g  %s", s.ScorerID, s.Value, cmp.Or(s.Reason, s.Label)), p.Width))
	}
	for _, f := range detail.Feedback {
		p.println(cut(fmt.Sprintf("feedback  %s %s  %s", f.Kind, f.Value.JSON(), f.Comment), p.Width))
	}
	if len(detail.Logs) > 0 {
		p.println()
	}
	for i := range detail.Logs {
		log := detail.Logs[i]
		log.TraceID = core.TraceID{}
		p.Log(&log)
	}
}

type step struct {
	*core.Span
	title string
}

// inTreeOrder puts each span after its parent. One whose parent is missing, or its own descendant,
// stands at the top.
func inTreeOrder(spans []core.Span) (steps []step) {
	children, pending := map[core.SpanID][]*core.Span{}, map[core.SpanID]bool{}
	for i := range spans {
		s := &spans[i]
		children[s.ParentSpanID], pending[s.SpanID] = append(children[s.ParentSpanID], s), true
	}
	var visit func(s *core.Span, depth int)
	visit = func(s *core.Span, depth int) {
		if pending[s.SpanID] {
			pending[s.SpanID] = false
			steps = append(steps, step{s, strings.Repeat("  ", min(depth, deepestIndent)) + Line(s.Name)})
			for _, child := range children[s.SpanID] {
				visit(child, depth+1)
			}
		}
	}
	for i := range spans {
		if _, hasParent := pending[spans[i].ParentSpanID]; !hasParent {
			visit(&spans[i], 0)
		}
	}
	for i := range spans {
		visit(&spans[i], 0)
	}
	return steps
}

// bar draws a step's share of its run. One that has not ended is drawn lighter, up to the run's end.
func bar(span *core.Span, run *core.Run) string {
	length := float64(max(run.EndTime-run.StartTime, 1))
	column := func(t core.Time) int {
		return int(min(max(float64(t-run.StartTime)/length, 0), 1) * barWidth)
	}
	start, end, ink := min(column(span.StartTime), barWidth-1), column(span.EndTime), "█"
	if span.EndTime == 0 && !span.IsEvent {
		end, ink = barWidth, "░"
	}
	end = max(end, start+1)
	return strings.Repeat("·", start) + strings.Repeat(ink, end-start) + strings.Repeat("·", barWidth-end)
}

package steps

import (
	"context"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/query/match"
	"github.com/mcpd/mcpd/core/words"
)

const (
	// fewSteps are read whole, since that costs less than asking for some of them one by one.
	fewSteps = 16
	// mostTried bounds the calls at each end of a longer run that are read in search of some text.
	mostTried = 8
)

// Ends returns a run's spans, of which at least those are whole that conversation.Question and
// conversation.Answer need. outline, if it is not nil, is the run's, and saves reading that.
func Ends(ctx context.Context, store core.Reader, run *core.Run, outline []core.Span) (spans []core.Span, err error) {
	project := run.Correlation.Project
	if run.SpanCount <= fewSteps {
		_, spans, err = store.Run(ctx, project, run.TraceID, core.Whole)
		return spans, err
	}
	if spans = slices.Clone(outline); spans == nil {
		if _, spans, err = store.Run(ctx, project, run.TraceID, core.Outline); err != nil {
			return nil, err
		}
	}
	var root []*core.Span
	for i := range spans {
		if spans[i].SpanID == run.RootSpanID {
			root = append(root, &spans[i])
		}
	}
	// fill reads spans until enough says so of one, and reports whether it did.
	fill := func(some []*core.Span, enough func(*core.Span) bool) bool {
		for _, span := range some[:min(len(some), mostTried)] {
			if err != nil {
				return true
			}
			var whole []core.Span
			filter := core.SpanFilter{Project: project, TraceIDs: []core.TraceID{run.TraceID}, SpanID: span.SpanID}
			whole, err = store.Spans(ctx, filter, core.Page{Sort: core.SortTime, Limit: 1}, core.Whole)
			if len(whole) == 1 {
				*span = whole[0]
			}
			if enough(span) {
				return true
			}
		}
		return false
	}
	isAsked := func(span *core.Span) bool { return conversation.Question(&core.Run{}, []core.Span{*span}) != "" }
	hasQuestion, hasAnswer := fill(root, isAsked), false
	for _, speakers := range conversation.Speakers(run, spans) {
		hasQuestion = hasQuestion || fill(speakers, isAsked)
		slices.Reverse(speakers)
		hasAnswer = hasAnswer || fill(speakers, conversation.IsLastWord)
	}
	return spans, err
}

// answerBytes is how much of an answer is enough to know it by.
const answerBytes = 200

// answering returns the step whose output first had the run's answer.
func answering(run *core.Run, spans []core.Span) core.SpanID {
	answer := conversation.Answer(run, spans)
	if answer == "" {
		return core.SpanID{}
	}
	hasOutput := func(span core.Span) bool { return !span.Output.IsZero() }
	if first := slices.IndexFunc(spans, hasOutput); first >= 0 && !slices.ContainsFunc(spans[first+1:], hasOutput) {
		return spans[first].SpanID
	}
	results := slices.Clone(spans)
	for i := range results {
		result := &results[i]
		result.Name, result.RunName = "", ""
		result.Input, result.Error = core.Payload{}, nil
	}
	// The last word may have been cut.
	start := core.Cut(answer, answerBytes)
	if space := strings.LastIndexByte(start, ' '); len(start) < len(answer) && space > 0 {
		start = start[:space]
	}
	if quote, err := words.ParseWithPhrase("", start); quote != nil && err == nil {
		if id := match.NewFinder(quote, 0).FirstID(results); !id.IsZero() {
			return id
		}
	}
	// An answer that is JSON or has no word cannot be quoted.
	for i := range slices.Backward(spans) {
		if conversation.Answer(run, spans[i:i+1]) == answer {
			return spans[i].SpanID
		}
	}
	return core.SpanID{}
}

package enrich

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/query/steps"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// Subject is a run with its spans, as Store.Run returns them.
type Subject struct {
	Run   core.Run
	Spans []core.Span
	// History is the session's earlier turns, oldest first, if they were needed.
	History []Turn
	// Expected is the right answer, redacted, if the caller gave one.
	Expected string
	// Stored says that the run is in the store, so that a model's answers can be kept with it.
	Stored bool
	// Live says that nobody asked for this, so that a model which failed on the run is not paid again.
	Live bool
}

// Turn is what another run of the session was asked, and replied.
type Turn struct{ Question, Answer string }

// Read returns a run as plugins are given it.
func (s *Service) Read(ctx context.Context, project string, id core.TraceID, needs Needs) (*Subject, error) {
	detail := core.Outline
	if needs.Texts {
		detail = core.Whole
	}
	run, spans, err := s.config.Store.Run(ctx, project, id, detail)
	subject := &Subject{Run: run, Spans: spans, Stored: true}
	if err == nil && needs.History && run.Correlation.SessionID != "" {
		subject.History, err = s.historyOf(ctx, &run)
	}
	return subject, err
}

func (s *Service) historyOf(ctx context.Context, run *core.Run) (turns []Turn, err error) {
	session := core.RunFilter{
		Project:    run.Correlation.Project,
		Conditions: []core.Condition{core.Where(core.LabelSession, run.Correlation.SessionID)},
	}
	page := core.Page{Sort: core.SortTime, After: new(run.Position(core.SortTime)), Limit: limits.HistoryTurns}
	earlier, err := s.config.Store.Runs(ctx, session, page)
	if err != nil {
		return nil, err
	}
	for _, row := range slices.Backward(earlier) {
		spans, err := steps.Ends(ctx, s.config.Store, &row, nil)
		if errors.Is(err, core.ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		turns = append(turns, Turn{conversation.Question(&row, spans), conversation.Answer(&row, spans)})
	}
	return turns, nil
}

// Expect gives a subject its right answer, which may be zero. It is redacted as the run's own was,
// or the two could never be equal.
func (s *Service) Expect(ctx context.Context, subject *Subject, expected core.Payload) error {
	if expected.IsZero() {
		return nil
	}
	batch := core.Batch{Spans: []core.Span{{Output: expected}}}
	if err := s.config.Pipeline.Redact(ctx, &batch); err != nil {
		return err
	}
	subject.Expected = batch.Spans[0].Output.JSON()
	if strings.HasPrefix(subject.Expected, `"`) {
		subject.Expected = jsonwalk.Unquote(subject.Expected)
	}
	return nil
}

// SubjectOf makes a Subject of one trace's spans that have not been stored. There must be at least one.
func SubjectOf(spans []core.Span) *Subject {
	for i := range spans {
		spans[i].Derive()
	}
	slices.SortStableFunc(spans, func(a, b core.Span) int {
		return cmp.Or(cmp.Compare(a.StartTime, b.StartTime), slices.Compare(a.SpanID[:], b.SpanID[:]))
	})
	row, _ := rollup.Of(spans[0].Correlation.Project, spans[0].TraceID, spans).Row()
	return &Subject{Run: row, Spans: spans}
}

// Exchange makes the one span of a run that was asked a question and gave an answer, for trying a
// plugin on a text.
func Exchange(project, question, answer string) core.Span {
	now := core.Now()
	return core.Span{
		TraceID: core.TraceID{15: 1}, SpanID: core.SpanID{7: 1},
		Name: "dry run", Kind: core.KindAgentRun, Status: core.StatusOK,
		StartTime: now, EndTime: now, Input: core.TextPayload(question), Output: core.TextPayload(answer),
		Correlation: core.Correlation{Project: project},
	}
}

// Texts returns a JSON array of the run's names, errors and payloads, with each message once, for
// trying a redactor on.
func (s *Subject) Texts() string {
	var texts []string
	seen := map[string]bool{`""`: true}
	add := func(doc string) {
		if !seen[doc] {
			seen[doc] = true
			texts = append(texts, strings.ReplaceAll(doc, core.Hole, "null"))
		}
	}
	for i := range s.Spans {
		span := &s.Spans[i]
		add(jsonwalk.Quote(span.Name))
		add(jsonwalk.Quote(core.OrZero(span.Error).Message))
		for _, payload := range span.Payloads() {
			for _, part := range payload.Parts() {
				add(part.JSON)
			}
		}
	}
	return "[" + strings.Join(texts, ",") + "]"
}

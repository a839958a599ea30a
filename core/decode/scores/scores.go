// Package scores turns other tools' evaluations into scores.
package scores

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
)

// EventName is OpenTelemetry's event for an evaluation, on a span or as a log.
const EventName = "gen_ai.evaluation.result"

// Evaluation is one judgement, in any tool's words.
type Evaluation struct {
	ID, Name string
	// Value is nil if there is only a label or an explanation.
	Value              *float64
	Label, Explanation string
	ByHand             bool
	AuthorID           string
	Metadata           string
	// IsYesOrNo says that Value is 1 or 0.
	IsYesOrNo bool
	// Feedback, if set, says that Label is feedback of this kind, whatever its words.
	Feedback core.FeedbackKind

	TraceID core.TraceID
	SpanID  core.SpanID
	// JudgedIn is the judge's own run, if it has one.
	JudgedIn    core.TraceID
	Time        core.Time
	Correlation core.Correlation
}

// FromEvent reads the attributes of an EventName event, as a compact JSON object.
func FromEvent(attributes string) (e Evaluation) {
	for key, doc := range jsonwalk.Members(attributes) {
		if field, ok := strings.CutPrefix(key, "gen_ai.evaluation."); ok {
			e.set(strings.TrimPrefix(field, "score."), doc)
		}
	}
	return e
}

// FromFields reads one of OpenInference's evaluations or annotations, as a compact JSON object.
func FromFields(object string) (e Evaluation) {
	for key, doc := range jsonwalk.Members(object) {
		e.set(key, doc)
	}
	return e
}

func (e *Evaluation) set(field, doc string) {
	text := doc
	if doc[0] == '"' {
		text = jsonwalk.Unquote(doc)
	} else if doc == "null" {
		return
	}
	switch field {
	case "name":
		e.Name = text
	case "score", "value":
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			e.Value = &number
		} else {
			e.Label = cmp.Or(e.Label, text)
		}
	case "label":
		e.Label = text
	case "explanation":
		e.Explanation = text
	case "identifier":
		e.ID = text
	case "annotator_kind":
		e.ByHand = text == "HUMAN"
	case "metadata":
		e.Metadata = text
	}
}

// passes gives a value to the labels that say yes or no to whatever the evaluation asks.
var passes = map[string]float64{
	"true": 1, "yes": 1, "pass": 1, "passed": 1, "correct": 1,
	"false": 0, "no": 0, "fail": 0, "failed": 0, "incorrect": 0,
}

// AddTo adds the evaluation to a batch. No number is made up: one that has only another label
// becomes feedback with the tag NAME:LABEL, and one with only an explanation a comment.
func (e *Evaluation) AddTo(batch *core.Batch) error {
	score := core.Score{
		ScoreID: e.ID, TraceID: e.TraceID, SpanID: e.SpanID, ScorerID: e.Name, Source: core.SourceLive,
		Label: e.Label, Reason: e.Explanation, ScoreTraceID: e.JudgedIn, Metadata: core.SentPayload(e.Metadata),
		Timestamp: e.Time, Correlation: e.Correlation,
	}
	if e.ByHand {
		score.Source = core.SourceManual
	}
	if passed, ok := passes[strings.ToLower(e.Label)]; ok && e.Value == nil && e.Feedback == "" {
		e.Value, e.IsYesOrNo = &passed, true
	}
	if e.IsYesOrNo {
		score.Min, score.Max = new(0.0), new(1.0)
	}
	switch {
	case strings.TrimSpace(e.Name) == "":
		return errors.New("it has no name")
	case e.Value == nil && e.Label == "" && e.Explanation == "":
		return errors.New("it has no value, label or explanation")
	case e.Value == nil:
		batch.Feedback = append(batch.Feedback, e.feedback())
	case !(math.Abs(*e.Value) <= limits.Value):
		return errors.New("its value is not finite, or beyond the limit")
	default:
		score.Value = *e.Value
		batch.Scores = append(batch.Scores, score)
	}
	return nil
}

func (e *Evaluation) feedback() core.Feedback {
	f := core.Feedback{
		FeedbackID: e.ID, TraceID: e.TraceID, SpanID: e.SpanID, Kind: cmp.Or(e.Feedback, core.FeedbackTag),
		Comment: e.Explanation, AuthorID: e.AuthorID, Metadata: core.SentPayload(e.Metadata),
		Timestamp: e.Time, Correlation: e.Correlation,
	}
	switch {
	case e.Label == "":
		f.Kind, f.Value = "comment", core.TextPayload(e.Name)
	case f.Kind == core.FeedbackTag:
		f.Value = core.TextPayload(e.Name + ":" + e.Label)
	case f.Kind == "comment":
		f.Value = core.TextPayload(e.Name + ": " + e.Label)
	default:
		f.Value = core.TextPayload(e.Label)
	}
	return f
}

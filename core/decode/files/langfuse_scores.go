package files

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// langfuseScores returns a batch of mcpd's own. A category or a text has no number to chart, so it
// becomes feedback rather than a score of zero.
func langfuseScores(rows ...object) (requests []Request, first error) {
	var batch core.Batch
	for _, o := range rows {
		if len(o) == 0 {
			continue // a list of traces has only the scores' ids
		}
		first = cmp.Or(first, addScore(&batch, o))
	}
	if batch.Len() > 0 {
		requests = []Request{{Native, marshal(&batch)}}
	}
	return requests, first
}

func addScore(batch *core.Batch, o object) error {
	at, err := readTime(o.text("timestamp"))
	if err != nil {
		return err
	}
	trace, step := traceID(o.text("traceid")), spanID(o.text("observationid"))
	owner := core.Correlation{Environment: o.text("environment"), SessionID: o.text("sessionid")}
	name, said := o.text("name"), o.text("stringvalue", "value")
	feedback := core.Feedback{
		FeedbackID: o.text("id"), TraceID: trace, SpanID: step, Timestamp: core.Time(at), Correlation: owner,
		Comment: o.text("comment"), AuthorID: o.text("authoruserid"),
	}
	dataType := strings.ToUpper(o.text("datatype"))
	switch dataType {
	case "CATEGORICAL":
		feedback.Kind, feedback.Value = core.FeedbackTag, core.TextPayload(name+":"+said)
	case "TEXT":
		feedback.Kind, feedback.Value = "comment", core.TextPayload(name+": "+said)
	case "CORRECTION":
		feedback.Kind, feedback.Value = "correction", core.TextPayload(
			o.text("longstringvalue", "stringvalue", "value"),
		)
	}
	if feedback.Kind != "" {
		feedback.AddTo(batch)
		return nil
	}
	score := core.Score{
		ScoreID: o.text("id"), TraceID: trace, SpanID: step, Timestamp: core.Time(at), Correlation: owner,
		ScorerID: name, Reason: o.text("comment"), Label: o.text("stringvalue"), Source: core.SourceManual,
	}
	if o.text("source") == "EVAL" {
		score.Source = core.SourceLive
	}
	if dataType == "BOOLEAN" {
		score.Min, score.Max = new(0.0), new(1.0)
	}
	number := cmp.Or(map[string]string{"true": "1", "false": "0"}[o["value"]], o["value"])
	if score.Value, err = strconv.ParseFloat(number, 64); err != nil {
		return errors.New("a numeric score has no number as its value")
	}
	score.AddTo(batch)
	return nil
}

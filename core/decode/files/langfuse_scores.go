package files

import (
	"cmp"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/scores"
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
	e := scores.Evaluation{
		ID: o.text("id"), Name: o.text("name"), Label: o.text("stringvalue"), Explanation: o.text("comment"),
		ByHand: o.text("source") != "EVAL", AuthorID: o.text("authoruserid"),
		TraceID: traceID(o.text("traceid")), SpanID: spanID(o.text("observationid")), Time: core.Time(at),
		Correlation: core.Correlation{Environment: o.text("environment"), SessionID: o.text("sessionid")},
	}
	words := o.text("longstringvalue", "stringvalue", "value")
	if err := e.SetLangfuseValue(o.text("datatype"), o["value"], words); err != nil {
		return err
	}
	return e.AddTo(batch)
}

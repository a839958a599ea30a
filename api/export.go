package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"

	"github.com/mcpd/mcpd/core"
)

const (
	mediaJSONLines = "application/x-ndjson"
	mediaCSV       = "text/csv; charset=utf-8"

	// exportRows is how many rows are read at once.
	exportRows = 200
	// A line ends once its payloads reach lineBytes, so that each stays far below what ingest takes.
	lineBytes = 4 << 20
)

var (
	exportSignals = signalParams{
		{signalTraces, slices.Concat(runFilters, []Parameter{paramRunSort})},
		{signalSpans, slices.Concat(spanFilters, []Parameter{paramSpanSort})},
		{signalLogs, logFilters},
		{signalScores, scoreFilters},
		{signalFeedback, feedbackFilters},
	}
	paramFormat      = Choice("format", "JSON Lines, or CSV.", "jsonl", "csv").Default("jsonl")
	paramExportLimit = Count("limit", "The most rows to export. Without it, all of them.")
)

func (s *Server) exportRoutes() []Route {
	return []Route{{
		Method: http.MethodGet, Path: "/v1/api/export", ID: "export", Scope: ScopeRead, Audit: "export", Unhurried: true,
		Summary: "Stream a whole list",
		Doc: "Each line of `jsonl` is a batch that `POST /v1/ingest` takes back; a run comes with its steps, logs, scores and feedback. " +
			"`csv` has one row for each of the list's. A failure part-way breaks the connection, so a reply that ends well is whole.",
		Params:  exportSignals.vocabulary(paramOrder, paramExportLimit, paramFormat),
		Handler: Raw(s.export).Gives(mediaJSONLines, nil).Gives(mediaCSV, nil),
	}}
}

func (s *Server) export(c *Call) error {
	chosen, err := exportSignals.check(c)
	if err != nil {
		return err
	}
	switch chosen {
	case signalTraces:
		return export(c, c.runFilter, s.Store.Runs, runColumns, s.exportRun)
	case signalSpans:
		whole := func(ctx context.Context, filter core.SpanFilter, page core.Page) ([]core.Span, error) {
			return s.Store.Spans(ctx, filter, page, core.Whole)
		}
		return export(c, c.spanFilter, whole, spanColumns, alone(spanLine))
	case signalLogs:
		return export(c, c.logFilter, s.Store.Logs, logColumns, alone(logLine))
	case signalScores:
		return export(c, c.scoreFilter, s.Store.Scores, scoreColumns, alone(scoreLine))
	}
	return export(c, c.feedbackFilter, s.Store.Feedback, feedbackColumns, alone(feedbackLine))
}

func spanLine(rows ...core.Span) *core.Batch         { return &core.Batch{Spans: rows} }
func logLine(rows ...core.LogRecord) *core.Batch     { return &core.Batch{Logs: rows} }
func scoreLine(rows ...core.Score) *core.Batch       { return &core.Batch{Scores: rows} }
func feedbackLine(rows ...core.Feedback) *core.Batch { return &core.Batch{Feedback: rows} }

// alone writes each row as a batch of its own.
func alone[T any](line func(...T) *core.Batch) func(*reply, *T) error {
	return func(out *reply, row *T) error { return out.encode(line(*row)) }
}

// promptly gives each of an unhurried call's reads the usual deadline.
func promptly[F, T any](c *Call, filter F, read func(context.Context, F, core.Page) ([]T, error)) func(core.Page) ([]T, error) {
	return func(page core.Page) ([]T, error) {
		defer c.within(c.server.Timeout)()
		return read(c, filter, page)
	}
}

func export[F, T any, R core.Row[T]](
	c *Call, filterOf func() (F, error), read func(context.Context, F, core.Page) ([]T, error),
	columns []column[T], writeLines func(*reply, *T) error,
) error {
	filter, err := filterOf()
	if err != nil {
		return err
	}
	format, write := paramFormat.Of(c), writeLines
	out := c.beginReply(http.StatusOK, mediaJSONLines)
	defer out.release()
	out.filename = fmt.Sprintf("mcpd-%s.%s", paramSignal.Of(c), format)
	if format == "csv" {
		out.media, out.out, write = mediaCSV, appendHeading(out.out, columns), func(out *reply, row *T) error {
			out.out = appendRow(out.out, columns, row)
			return out.spill()
		}
	}
	left, written := cmp.Or(paramExportLimit.Of(c), math.MaxInt64), 0
	defer func() { c.touchedRows(written) }()
	page := core.Page{Sort: cmp.Or(paramRunSort.Of(c), core.SortTime), Ascending: paramOrder.Of(c) == ascending, Limit: int(min(left, exportRows))}
	for rows, err := range core.Walk[T, R](page, promptly(c, filter, read)) {
		for i := 0; err == nil && i < len(rows) && left > 0; i++ {
			err, left, written = write(out, &rows[i]), left-1, written+1
		}
		if err != nil {
			return err
		}
		if left == 0 {
			break
		}
	}
	return out.finish()
}

// exportRun writes a run and all that is attached to it: on one line, unless it is large.
func (s *Server) exportRun(out *reply, run *core.Run) error {
	c := out.call
	release := c.within(s.Timeout)
	_, spans, err := s.Store.Run(c, c.Project, run.TraceID, core.Whole)
	if release(); errors.Is(err, core.ErrNotFound) {
		return nil // deleted since it was listed
	} else if err != nil {
		return err
	}
	line, size := &core.Batch{}, 0
	added := func(bytes int) error {
		if size += bytes; size < lineBytes && line.Len() < 10*exportRows {
			return nil
		}
		defer func() { *line, size = core.Batch{}, 0 }()
		return out.encode(line)
	}
	for i := range spans {
		payloads := spans[i].Payloads()
		if line.Spans = append(line.Spans, spans[i]); err == nil {
			err = added(sizeOf(payloads[:]...))
		}
	}
	target := core.Target{Project: c.Project, TraceID: run.TraceID}
	if err == nil {
		err = each(promptly(c, core.LogFilter{Target: target}, s.Store.Logs), func(log core.LogRecord) error {
			line.Logs = append(line.Logs, log)
			return added(len(log.Message) + sizeOf(&log.Fields))
		})
	}
	if err == nil && len(run.ScoreSummary) > 0 {
		err = each(promptly(c, core.ScoreFilter{Target: target}, s.Store.Scores), func(score core.Score) error {
			line.Scores = append(line.Scores, score)
			return added(len(score.Reason) + sizeOf(&score.Metadata))
		})
	}
	if err == nil && len(run.FeedbackSummary) > 0 {
		err = each(promptly(c, core.FeedbackFilter{Target: target}, s.Store.Feedback), func(feedback core.Feedback) error {
			line.Feedback = append(line.Feedback, feedback)
			return added(len(feedback.Comment) + sizeOf(&feedback.Value, &feedback.Metadata))
		})
	}
	if err != nil || line.Len() == 0 {
		return err
	}
	return out.encode(line)
}

// each visits a whole list, oldest first.
func each[T any, R core.Row[T]](read func(core.Page) ([]T, error), visit func(T) error) error {
	for rows, err := range core.Walk[T, R](core.Page{Sort: core.SortTime, Ascending: true, Limit: exportRows}, read) {
		for i := 0; err == nil && i < len(rows); i++ {
			err = visit(rows[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func sizeOf(payloads ...*core.Payload) (bytes int) {
	for _, payload := range payloads {
		for _, part := range payload.Parts() {
			bytes += len(part.JSON)
		}
	}
	return bytes
}

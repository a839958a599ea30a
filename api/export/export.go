// Package export streams a whole list as a file.
package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest"
)

const (
	mediaCSV = "text/csv; charset=utf-8"

	// exportRows is how many rows are read at once.
	exportRows = 200
	// A line ends once its payloads reach lineBytes, so that each stays far below what ingest takes.
	lineBytes = 4 << 20
)

var (
	exportSignals = route.SignalParams{
		{Signal: route.SignalTraces, Params: slices.Concat(filters.RunParams, []route.Parameter{filters.ParamRunSort})},
		{
			Signal: route.SignalSpans,
			Params: slices.Concat(filters.SpanParams, []route.Parameter{filters.ParamSpanSort}),
		},
		{Signal: route.SignalLogs, Params: filters.LogParams},
		{Signal: route.SignalScores, Params: filters.ScoreParams},
		{Signal: route.SignalFeedback, Params: filters.FeedbackParams},
	}
	paramFormat = route.Choice("format", "JSON Lines of mcpd's own batches, CSV, or JSON Lines of OTLP.", "jsonl",
		"csv", "otlp").Default("jsonl")
	paramExportLimit = route.Count("limit", "The most rows to export. Without it, all of them.")
)

// Exporter serves exports.
type Exporter struct {
	Store    core.Store
	Filters  *filters.Reader
	Pipeline *ingest.Pipeline
}

// Routes lists its one route.
func (s *Exporter) Routes() []route.Route {
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/export", ID: "export", Scope: route.ScopeRead, Audit: "export", Unhurried: true,
		Summary: "Stream a whole list",
		Doc: "Each line of `jsonl` is a batch that `POST /v1/ingest` takes back; a run comes with its steps, logs, scores and feedback. " +
			"Each line of `otlp` is a request of spans or of logs, among which are scores and feedback as events. " +
			"`csv` has one row for each of the list's. A failure part-way breaks the connection, so a reply that ends well is whole.",
		Params:  exportSignals.Vocabulary(route.ParamOrder, paramExportLimit, paramFormat),
		Handler: route.Raw(s.export).Gives(route.MediaJSONLines, nil).Gives(mediaCSV, nil),
	}}
}

func (s *Exporter) export(c *route.Call) error {
	chosen, err := exportSignals.Check(c)
	if err != nil {
		return err
	}
	write, err := s.lineWriter(c)
	if err != nil {
		return err
	}
	switch chosen {
	case route.SignalTraces:
		return export(c, s.Filters.Runs, s.Store.Runs, runColumns, func(out *route.Stream, run *core.Run) error {
			return s.exportRun(c, run, func(line *core.Batch) error { return write(out, line) })
		})
	case route.SignalSpans:
		whole := func(ctx context.Context, filter core.SpanFilter, page core.Page) ([]core.Span, error) {
			return s.Store.Spans(ctx, filter, page, core.Whole)
		}
		return export(c, s.Filters.Spans, whole, spanColumns, alone(write, spanLine))
	case route.SignalLogs:
		return export(c, s.Filters.Logs, s.Store.Logs, logColumns, alone(write, logLine))
	case route.SignalScores:
		return export(c, s.Filters.Scores, s.Store.Scores, scoreColumns, alone(write, scoreLine))
	}
	return export(c, s.Filters.Feedback, s.Store.Feedback, feedbackColumns, alone(write, feedbackLine))
}

func spanLine(rows ...core.Span) *core.Batch         { return &core.Batch{Spans: rows} }
func logLine(rows ...core.LogRecord) *core.Batch     { return &core.Batch{Logs: rows} }
func scoreLine(rows ...core.Score) *core.Batch       { return &core.Batch{Scores: rows} }
func feedbackLine(rows ...core.Feedback) *core.Batch { return &core.Batch{Feedback: rows} }

// alone writes each row as a batch of its own.
func alone[T any](write lineWriter, line func(...T) *core.Batch) func(*route.Stream, *T) error {
	return func(out *route.Stream, row *T) error { return write(out, line(*row)) }
}

// promptly gives each of an unhurried call's reads the usual deadline.
func promptly[F, T any](
	c *route.Call, filter F, read func(context.Context, F, core.Page) ([]T, error),
) func(core.Page) ([]T, error) {
	return func(page core.Page) ([]T, error) {
		bounded, cancel := c.Bounded()
		defer cancel()
		return read(bounded, filter, page)
	}
}

func export[F, T any, R core.Row[T]](
	c *route.Call, filterOf func(*route.Call) (F, error), read func(context.Context, F, core.Page) ([]T, error),
	columns []column[T], writeLines func(*route.Stream, *T) error,
) error {
	chosen, err := filterOf(c)
	if err != nil {
		return err
	}
	format, write := paramFormat.Of(c), writeLines
	media, extension := route.MediaJSONLines, "jsonl"
	if format == "csv" {
		media, extension = mediaCSV, "csv"
	}
	out := c.BeginReply(http.StatusOK, media)
	defer out.Release()
	out.Filename = fmt.Sprintf("mcpd-%s.%s", route.ParamSignal.Of(c), extension)
	if format == "csv" {
		out.Out = appendHeading(out.Out, columns)
		write = func(out *route.Stream, row *T) error {
			out.Out = appendRow(out.Out, columns, row)
			return out.Spill()
		}
	}
	left, written := cmp.Or(paramExportLimit.Of(c), math.MaxInt64), 0
	defer func() { c.TouchedRows(written) }()
	page := core.Page{
		Sort:      cmp.Or(filters.ParamRunSort.Of(c), core.SortTime),
		Ascending: route.ParamOrder.Of(c) == route.Ascending, Limit: int(min(left, exportRows)),
	}
	for rows, err := range core.Walk[T, R](page, promptly(c, chosen, read)) {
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
	return out.Finish()
}

// exportRun writes a run and all that is attached to it: on one line, unless it is large.
func (s *Exporter) exportRun(c *route.Call, run *core.Run, write func(*core.Batch) error) error {
	bounded, cancel := c.Bounded()
	_, spans, err := s.Store.Run(bounded, c.Project, run.TraceID, core.Whole)
	cancel()
	if errors.Is(err, core.ErrNotFound) {
		return nil // deleted since it was listed
	} else if err != nil {
		return err
	}
	spans[0].OtherUserIDs = slices.Concat(spans[0].OtherUserIDs, run.FormerSubjects(spans))
	line, size := &core.Batch{}, 0
	added := func(bytes int) error {
		if size += bytes; size < lineBytes && line.Len() < 10*exportRows {
			return nil
		}
		defer func() { *line, size = core.Batch{}, 0 }()
		return write(line)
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
		err = each(promptly(c, core.FeedbackFilter{Target: target}, s.Store.Feedback),
			func(feedback core.Feedback) error {
				line.Feedback = append(line.Feedback, feedback)
				return added(len(feedback.Comment) + sizeOf(&feedback.Value, &feedback.Metadata))
			})
	}
	if err != nil || line.Len() == 0 {
		return err
	}
	return write(line)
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

package export

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// column is one column of a CSV export. appendCell says what its values may be.
type column[T any] struct {
	name  string
	value func(*T) any
}

var runColumns = append([]column[core.Run]{
	{"trace_id", func(r *core.Run) any { return r.TraceID }},
	{"name", func(r *core.Run) any { return r.Name }},
	{"kind", func(r *core.Run) any { return r.Kind }},
	{"status", func(r *core.Run) any { return r.Status }},
	{"start_time", func(r *core.Run) any { return r.StartTime }},
	{"duration_ms", func(r *core.Run) any { return milliseconds(r.DurationNS) }},
	{"span_count", func(r *core.Run) any { return r.SpanCount }},
	{"error_count", func(r *core.Run) any { return r.ErrorCount }},
	{"input_tokens", func(r *core.Run) any { return core.OrZero(r.Usage).InputTokens }},
	{"output_tokens", func(r *core.Run) any { return core.OrZero(r.Usage).OutputTokens }},
	{"cost_usd", func(r *core.Run) any { return dollars(r.Cost) }},
	{"cost_is_partial", func(r *core.Run) any { return r.Unpriced > 0 }},
	{"is_complete", func(r *core.Run) any { return r.IsComplete }},
	{"tags", func(r *core.Run) any { return strings.Join(r.Tags, ", ") }},
	{"scores", func(r *core.Run) any { return r.ScoreSummary }},
	{"feedback", func(r *core.Run) any { return r.FeedbackSummary }},
	{"facets", func(r *core.Run) any { return r.Facets }},
}, correlationColumns()...)

func correlationColumns() (columns []column[core.Run]) {
	for i, key := range core.CorrelationKeys {
		columns = append(columns, column[core.Run]{key, func(r *core.Run) any { return *r.Correlation.Fields()[i] }})
	}
	return columns
}

var spanColumns = []column[core.Span]{
	{"trace_id", func(s *core.Span) any { return s.TraceID }},
	{"span_id", func(s *core.Span) any { return s.SpanID }},
	{"parent_span_id", func(s *core.Span) any { return s.ParentSpanID }},
	{"name", func(s *core.Span) any { return s.Name }},
	{"kind", func(s *core.Span) any { return s.Kind }},
	{"status", func(s *core.Span) any { return s.Status }},
	{"start_time", func(s *core.Span) any { return s.StartTime }},
	{"duration_ms", func(s *core.Span) any { return milliseconds(s.DurationNS) }},
	{"model", func(s *core.Span) any { return s.Model }},
	{"provider", func(s *core.Span) any { return s.Provider }},
	{"input_tokens", func(s *core.Span) any { return core.OrZero(s.Usage).InputTokens }},
	{"output_tokens", func(s *core.Span) any { return core.OrZero(s.Usage).OutputTokens }},
	{"cost_usd", func(s *core.Span) any { return dollars(s.Cost) }},
	{"is_billed", func(s *core.Span) any { return s.IsBilled }},
	{"error", func(s *core.Span) any { return core.OrZero(s.Error).Message }},
	{"input", func(s *core.Span) any { return s.Input }},
	{"output", func(s *core.Span) any { return s.Output }},
}

var logColumns = []column[core.LogRecord]{
	{"log_id", func(l *core.LogRecord) any { return l.LogID }},
	{"timestamp", func(l *core.LogRecord) any { return l.Timestamp }},
	{"level", func(l *core.LogRecord) any { return l.Level }},
	{"message", func(l *core.LogRecord) any { return l.Message }},
	{"fields", func(l *core.LogRecord) any { return l.Fields }},
	{"logger", func(l *core.LogRecord) any { return l.Logger }},
	{"service_name", func(l *core.LogRecord) any { return l.Correlation.ServiceName }},
	{"trace_id", func(l *core.LogRecord) any { return l.TraceID }},
	{"span_id", func(l *core.LogRecord) any { return l.SpanID }},
}

var scoreColumns = []column[core.Score]{
	{"score_id", func(s *core.Score) any { return s.ScoreID }},
	{"timestamp", func(s *core.Score) any { return s.Timestamp }},
	{"scorer_id", func(s *core.Score) any { return s.ScorerID }},
	{"source", func(s *core.Score) any { return s.Source }},
	{"value", func(s *core.Score) any { return s.Value }},
	{"min", func(s *core.Score) any { return s.Min }},
	{"max", func(s *core.Score) any { return s.Max }},
	{"label", func(s *core.Score) any { return s.Label }},
	{"reason", func(s *core.Score) any { return s.Reason }},
	{"trace_id", func(s *core.Score) any { return s.TraceID }},
	{"span_id", func(s *core.Score) any { return s.SpanID }},
}

var feedbackColumns = []column[core.Feedback]{
	{"feedback_id", func(f *core.Feedback) any { return f.FeedbackID }},
	{"timestamp", func(f *core.Feedback) any { return f.Timestamp }},
	{"kind", func(f *core.Feedback) any { return f.Kind }},
	{"value", func(f *core.Feedback) any { return f.Value }},
	{"comment", func(f *core.Feedback) any { return f.Comment }},
	{"author_id", func(f *core.Feedback) any { return f.AuthorID }},
	{"author_kind", func(f *core.Feedback) any { return f.AuthorKind }},
	{"trace_id", func(f *core.Feedback) any { return f.TraceID }},
	{"span_id", func(f *core.Feedback) any { return f.SpanID }},
}

func milliseconds(ns *int64) any {
	if ns == nil {
		return nil
	}
	return float64(*ns) / 1e6
}

func dollars(cost *core.Cost) any {
	if total, priced := cost.Dollars(); priced {
		return total
	}
	return nil
}

// appendHeading starts with a byte order mark, without which Excel does not read UTF-8.
func appendHeading[T any](out []byte, columns []column[T]) []byte {
	names := make([]string, len(columns))
	for i := range columns {
		names[i] = columns[i].name
	}
	return append(out, "\uFEFF"+strings.Join(names, ",")+"\r\n"...)
}

func appendRow[T any](out []byte, columns []column[T], row *T) []byte {
	for i := range columns {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendCell(out, columns[i].value(row))
	}
	return append(out, "\r\n"...)
}

// appendCell takes text, a number, a flag, an id, a time, a payload or a map. What is absent leaves the cell empty.
func appendCell(out []byte, value any) []byte {
	if absent, ok := value.(interface{ IsZero() bool }); value == nil || ok && absent.IsZero() {
		return out
	}
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return out
		}
		return appendCell(out, v.Elem().Interface())
	case reflect.String:
		return appendText(out, v.String())
	case reflect.Float64:
		return strconv.AppendFloat(out, v.Float(), 'f', -1, 64)
	case reflect.Map:
		if v.Len() == 0 {
			return out
		}
		doc, _ := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // rows hold finite numbers
		return appendText(out, string(doc))
	case reflect.Struct:
		doc := value.(core.Payload).JSON()
		if doc[0] == '"' {
			doc = jsonwalk.Unquote(doc)
		}
		return appendText(out, doc)
	}
	return fmt.Append(out, value)
}

const (
	// cellBytes keeps a cell within the 32,767 characters that Excel holds; more would spill into the next rows.
	cellBytes = 32_000
	// formulaStarts has the full-width forms too, which spreadsheets in Japanese and Chinese accept.
	formulaStarts = "=+-@＝＋－＠"
)

// appendText always quotes, unlike encoding/csv, so that a semicolon or a tab starts no new cell
// where that is the separator. A leading apostrophe keeps a spreadsheet from running the text.
func appendText(out []byte, text string) []byte {
	if text == "" {
		return out
	}
	if cut := core.Cut(text, cellBytes); len(cut) < len(text) {
		text = cut + "… [cut: the jsonl export has all of it]"
	}
	out = append(out, '"')
	visible := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	if strings.IndexAny(visible, formulaStarts) == 0 || strings.IndexAny(text, "\t\r\n") == 0 {
		out = append(out, '\'')
	}
	return append(append(out, strings.ReplaceAll(text, `"`, `""`)...), '"')
}

package otlp

import (
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/core/jsonwalk"
)

var rejectedKeys = [...]string{Traces: "rejectedSpans", Logs: "rejectedLogRecords", Metrics: "rejectedDataPoints"}

// Protobuf returns the export response. On full success it is empty, as OTLP asks.
func (r *Result) Protobuf() []byte {
	const partialSuccess, rejected, errorMessage = 1<<3 | sized, 1<<3 | varint, 2<<3 | sized
	if len(r.notes) == 0 {
		return nil
	}
	message := []byte(strings.ToValidUTF8(r.Message(), "\uFFFD"))
	return appendBytes(nil, partialSuccess, appendBytes(appendNumber(nil, rejected, uint64(r.Rejected)), errorMessage, message))
}

// JSON returns the export response of a signal as OTLP JSON.
func (r *Result) JSON(signal Signal) []byte {
	if len(r.notes) == 0 {
		return []byte("{}")
	}
	doc := strconv.AppendInt(appendKey([]byte(`{"partialSuccess":{`), rejectedKeys[signal]), int64(r.Rejected), 10)
	return append(jsonwalk.AppendQuote(appendKey(doc, "errorMessage"), r.Message()), "}}"...)
}

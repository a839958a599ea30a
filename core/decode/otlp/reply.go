package otlp

import (
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/core/jsonwalk"
)

const partialSuccess, rejectedCount, rejectedReason = 1<<3 | sized, 1<<3 | varint, 2<<3 | sized

// ReadResponse reads what Result.Protobuf wrote.
func ReadResponse(body []byte) (rejected int, message string) {
	partial := last(body, partialSuccess)
	return int(lastNumber(partial, rejectedCount)), string(last(partial, rejectedReason))
}

var rejectedKeys = [...]string{Traces: "rejectedSpans", Logs: "rejectedLogRecords", Metrics: "rejectedDataPoints"}

// Protobuf returns the export response. On full success it is empty, as OTLP asks.
func (r *Result) Protobuf() []byte {
	if len(r.notes) == 0 {
		return nil
	}
	message := []byte(strings.ToValidUTF8(r.Message(), "\uFFFD"))
	partial := appendNumber(nil, rejectedCount, uint64(r.Rejected))
	return appendBytes(nil, partialSuccess, appendBytes(partial, rejectedReason, message))
}

// JSON returns the export response of a signal as OTLP JSON.
func (r *Result) JSON(signal Signal) []byte {
	if len(r.notes) == 0 {
		return []byte("{}")
	}
	doc := jsonwalk.AppendKey([]byte(`{"partialSuccess":{`), rejectedKeys[signal])
	doc = strconv.AppendInt(doc, int64(r.Rejected), 10)
	return append(jsonwalk.AppendQuote(jsonwalk.AppendKey(doc, "errorMessage"), r.Message()), "}}"...)
}

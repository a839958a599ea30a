package demo

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	json "github.com/go-json-experiment/json/v1"
)

// object is a JSON object, and a set of attributes before keyValues has encoded it.
type object = map[string]any

func keyValues(attributes object) []object {
	var list []object
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		list = append(list, object{"key": key, "value": anyValue(attributes[key])})
	}
	return list
}

func anyValue(value any) object {
	switch value := value.(type) {
	case int:
		return object{"intValue": strconv.Itoa(value)}
	case float64:
		return object{"doubleValue": value}
	case []string:
		var values []object
		for _, item := range value {
			values = append(values, anyValue(item))
		}
		return object{"arrayValue": object{"values": values}}
	}
	return object{"stringValue": fmt.Sprint(value)}
}

func nanos(t time.Time) string { return strconv.FormatInt(t.UnixNano(), 10) }

// jsonText encodes values that this package made, all of which can be encoded.
func jsonText(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// signal names the lists of one kind of OTLP request.
type signal struct{ path, resources, scopes, records string }

var (
	traces  = signal{"/v1/traces", "resourceSpans", "scopeSpans", "spans"}
	logs    = signal{"/v1/logs", "resourceLogs", "scopeLogs", "logRecords"}
	metrics = signal{"/v1/metrics", "resourceMetrics", "scopeMetrics", "metrics"}
)

// request exports the records that pick takes from each session.
func (s signal) request(sessions []*session, pick func(*session) []object) Request {
	var resources []object
	for _, session := range sessions {
		resources = append(resources, object{
			"resource": object{"attributes": keyValues(session.resource)},
			s.scopes:   []object{{"scope": object{"name": "larch-and-loom"}, s.records: pick(session)}},
		})
	}
	return Request{s.path, object{s.resources: resources}}
}

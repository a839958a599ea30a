package otlp

import "strings"

// field says how one key of OTLP JSON is written as protobuf.
type field struct {
	name     string
	tag      tag
	scalar   scalar
	message  *schema
	repeated bool
	// holdsRecords and isRecord mark lists whose items must not vanish unnoticed.
	holdsRecords, isRecord bool
}

type schema []field

// find takes a field's name in lowerCamelCase or snake_case.
func (s schema) find(name string) *field {
	for i := range s {
		if s[i].name == name {
			return &s[i]
		}
	}
	if strings.Contains(name, "_") {
		name = strings.ReplaceAll(name, "_", "")
		for i := range s {
			if strings.EqualFold(s[i].name, name) {
				return &s[i]
			}
		}
	}
	return nil
}

func one(name string, t tag, as scalar) field { return field{name: name, tag: t, scalar: as} }

func many(name string, t tag, as scalar) field {
	return field{name: name, tag: t, scalar: as, repeated: true}
}

func object(name string, t tag, fields ...field) field {
	return field{name: name, tag: t, message: (*schema)(&fields)}
}

func objects(name string, t tag, fields ...field) field {
	return field{name: name, tag: t, message: (*schema)(&fields), repeated: true}
}

func records(name string, t tag, fields ...field) field {
	return field{name: name, tag: t, message: (*schema)(&fields), repeated: true, isRecord: true}
}

func groups(name string, t tag, fields ...field) field {
	return field{name: name, tag: t, message: (*schema)(&fields), repeated: true, holdsRecords: true}
}

func pairs(name string, t tag) field {
	return objects(name, t, one("key", pairKey, asString), field{name: "value", tag: pairValue, message: &valueSchema})
}

// valueSchema refers to itself, so it cannot be filled where it is declared.
var valueSchema schema

func init() {
	valueSchema = schema{
		one("stringValue", stringValue, asString), one("intValue", intValue, asIntValue),
		one("doubleValue", doubleValue, asDouble), one("boolValue", boolValue, asBool),
		one("bytesValue", bytesValue, asBytes),
		object("arrayValue", arrayValue, field{name: "values", tag: listValues, message: &valueSchema, repeated: true}),
		object("kvlistValue", objectValue, pairs("values", listValues)),
	}
}

// Key is the name of a JSON request's one field.
func (s Signal) Key() string { return requestSchemas[s][0].name }

var requestSchemas = [...]schema{
	Traces:  request("Spans", records("spans", groupMembers, spanSchema...)),
	Logs:    request("Logs", records("logRecords", groupMembers, logSchema...)),
	Metrics: request("Metrics", records("metrics", groupMembers, metricSchema...)),
}

func request(suffix string, list field) schema {
	scope := []field{
		one("name", scopeName, asString), one("version", scopeVersion, asString), pairs("attributes", scopeAttributes),
	}
	return schema{groups("resource"+suffix, requestResources,
		object("resource", groupHeader, pairs("attributes", resourceAttributes)),
		groups("scope"+suffix, groupMembers, object("scope", groupHeader, scope...), list),
		// The name that scopes had before OTLP 0.15.
		groups("instrumentationLibrary"+suffix, groupMembers, object("instrumentationLibrary", groupHeader, scope...),
			list),
	)}
}

var asTraceID, asSpanID = asID(16), asID(8)

var spanSchema = schema{
	one("traceId", spanTraceID, asTraceID), one("spanId", spanSpanID, asSpanID),
	one("parentSpanId", spanParentID, asSpanID),
	one("name", spanName, asString), one("flags", spanFlags, asInteger), pairs("attributes", spanAttributes),
	one("startTimeUnixNano", spanStart, asInteger), one("endTimeUnixNano", spanEnd, asInteger),
	object("status", spanStatus, one("message", statusMessage, asString),
		one("code", statusCode, asEnum("STATUS_CODE_", map[string]uint64{"OK": statusOK, "ERROR": statusError}))),
	objects("events", spanEvents, one("timeUnixNano", eventTime, asInteger), one("name", eventName, asString),
		pairs("attributes", eventAttributes), one("droppedAttributesCount", eventDroppedAttributes, asInteger)),
	objects("links", spanLinks, one("traceId", linkTraceID, asTraceID), one("spanId", linkSpanID, asSpanID),
		pairs("attributes", linkAttributes), one("droppedAttributesCount", linkDroppedAttributes, asInteger)),
	one("droppedAttributesCount", spanDroppedAttributes, asInteger),
	one("droppedEventsCount", spanDroppedEvents, asInteger), one("droppedLinksCount", spanDroppedLinks, asInteger),
}

var logSchema = schema{
	one("timeUnixNano", logTime, asInteger), one("observedTimeUnixNano", logObservedTime, asInteger),
	one("severityNumber", logSeverity, asEnum("SEVERITY_NUMBER_", severities)),
	one("severityText", logSeverityText, asString),
	{name: "body", tag: logBody, message: &valueSchema},
	pairs("attributes", logAttributes),
	one("traceId", logTraceID, asTraceID), one("spanId", logSpanID, asSpanID), one("eventName", logEventName, asString),
}

var numberSchema = schema{
	one("asDouble", numberDouble, asDouble), one("asInt", numberInt, asInteger),
	pairs("attributes", numberAttributes), one("flags", numberFlags, asInteger), exemplars(numberExemplars),
}

var metricSchema = schema{
	one("name", metricName, asString), one("unit", metricUnit, asString),
	data("gauge", metricGauge, numberSchema...),
	data("sum", metricSum, numberSchema...),
	data("histogram", metricHistogram, one("count", pointCount, asInteger), one("sum", pointSum, asDouble),
		many("bucketCounts", histogramCounts, asInteger), many("explicitBounds", histogramBounds, asDouble),
		pairs("attributes", histogramAttributes), one("flags", histogramFlags, asInteger),
		exemplars(histogramExemplars)),
	data("exponentialHistogram", metricExponential, one("count", pointCount, asInteger), one("sum", pointSum, asDouble),
		one("scale", exponentialScale, asZigZag), one("zeroCount", exponentialZeros, asInteger),
		exponentialBuckets("positive", exponentialPositive), exponentialBuckets("negative", exponentialNegative),
		pairs("attributes", exponentialAttributes), one("flags", exponentialFlags, asInteger),
		exemplars(exponentialExemplars)),
	data("summary", metricSummary, one("count", pointCount, asInteger), one("sum", pointSum, asDouble),
		pairs("attributes", numberAttributes), one("flags", numberFlags, asInteger)),
}

func data(name string, t tag, point ...field) field {
	times := schema{one("startTimeUnixNano", pointStart, asInteger), one("timeUnixNano", pointTime, asInteger)}
	temporalities := map[string]uint64{"DELTA": temporalityDelta, "CUMULATIVE": temporalityCumulative}
	return object(name, t, records("dataPoints", dataPoints, append(times, point...)...),
		one("isMonotonic", dataMonotonic, asBool),
		one("aggregationTemporality", dataTemporality, asEnum("AGGREGATION_TEMPORALITY_", temporalities)))
}

func exemplars(t tag) field {
	return objects("exemplars", t, one("traceId", exemplarTraceID, asTraceID), one("spanId", exemplarSpanID, asSpanID))
}

func exponentialBuckets(name string, t tag) field {
	return object(name, t, one("offset", bucketsOffset, asZigZag), many("bucketCounts", bucketsCounts, asInteger))
}

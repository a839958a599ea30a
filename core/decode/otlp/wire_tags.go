package otlp

// The fields of opentelemetry-proto that mcpd reads. All three signals nest alike: a request holds
// resource groups, these hold scope groups, and those hold records.
const (
	requestResources = 1<<3 | sized
	groupHeader      = 1<<3 | sized
	groupMembers     = 2<<3 | sized

	resourceAttributes = 1<<3 | sized
	scopeName          = 1<<3 | sized
	scopeVersion       = 2<<3 | sized
	scopeAttributes    = 3<<3 | sized

	pairKey     = 1<<3 | sized
	pairValue   = 2<<3 | sized
	listValues  = 1<<3 | sized
	stringValue = 1<<3 | sized
	boolValue   = 2<<3 | varint
	intValue    = 3<<3 | varint
	doubleValue = 4<<3 | fixed64
	arrayValue  = 5<<3 | sized
	objectValue = 6<<3 | sized
	bytesValue  = 7<<3 | sized
)

const (
	spanTraceID           = 1<<3 | sized
	spanSpanID            = 2<<3 | sized
	spanParentID          = 4<<3 | sized
	spanName              = 5<<3 | sized
	spanStart             = 7<<3 | fixed64
	spanEnd               = 8<<3 | fixed64
	spanAttributes        = 9<<3 | sized
	spanDroppedAttributes = 10<<3 | varint
	spanEvents            = 11<<3 | sized
	spanDroppedEvents     = 12<<3 | varint
	spanLinks             = 13<<3 | sized
	spanDroppedLinks      = 14<<3 | varint
	spanStatus            = 15<<3 | sized
	spanFlags             = 16<<3 | fixed32

	eventTime              = 1<<3 | fixed64
	eventName              = 2<<3 | sized
	eventAttributes        = 3<<3 | sized
	eventDroppedAttributes = 4<<3 | varint

	linkTraceID           = 1<<3 | sized
	linkSpanID            = 2<<3 | sized
	linkAttributes        = 4<<3 | sized
	linkDroppedAttributes = 5<<3 | varint

	statusMessage = 2<<3 | sized
	statusCode    = 3<<3 | varint

	statusOK    = 1
	statusError = 2
	// remoteParent is the two flags that say it is known whether the parent is remote, and that it is.
	remoteParent = 0x300
)

const (
	logTime         = 1<<3 | fixed64
	logSeverity     = 2<<3 | varint
	logSeverityText = 3<<3 | sized
	logBody         = 5<<3 | sized
	logAttributes   = 6<<3 | sized
	logTraceID      = 9<<3 | sized
	logSpanID       = 10<<3 | sized
	logObservedTime = 11<<3 | fixed64
	logEventName    = 12<<3 | sized
)

const (
	metricName        = 1<<3 | sized
	metricUnit        = 3<<3 | sized
	metricGauge       = 5<<3 | sized
	metricSum         = 7<<3 | sized
	metricHistogram   = 9<<3 | sized
	metricExponential = 10<<3 | sized
	metricSummary     = 11<<3 | sized

	dataPoints      = 1<<3 | sized
	dataTemporality = 2<<3 | varint
	dataMonotonic   = 3<<3 | varint

	pointStart = 2<<3 | fixed64
	pointTime  = 3<<3 | fixed64
	pointCount = 4<<3 | fixed64
	pointSum   = 5<<3 | fixed64

	numberDouble     = 4<<3 | fixed64
	numberExemplars  = 5<<3 | sized
	numberInt        = 6<<3 | fixed64
	numberAttributes = 7<<3 | sized
	numberFlags      = 8<<3 | varint

	histogramCounts     = 6<<3 | fixed64
	histogramBounds     = 7<<3 | fixed64
	histogramExemplars  = 8<<3 | sized
	histogramAttributes = 9<<3 | sized
	histogramFlags      = 10<<3 | varint

	exponentialAttributes = 1<<3 | sized
	exponentialScale      = 6<<3 | varint
	exponentialZeros      = 7<<3 | fixed64
	exponentialPositive   = 8<<3 | sized
	exponentialNegative   = 9<<3 | sized
	exponentialFlags      = 10<<3 | varint
	exponentialExemplars  = 11<<3 | sized
	bucketsOffset         = 1<<3 | varint
	bucketsCounts         = 2<<3 | varint

	exemplarSpanID  = 4<<3 | sized
	exemplarTraceID = 5<<3 | sized

	temporalityDelta      = 1
	temporalityCumulative = 2
	noRecordedValue       = 1
)

package otlp

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/reuse"
)

// pointShape says where one type of metric keeps the fields of its points.
type pointShape struct {
	kind                         core.MetricKind
	attributes, flags, exemplars tag
	buckets                      func(point []byte) *core.Buckets
}

var pointShapes = map[tag]pointShape{
	metricGauge:     {core.MetricGauge, numberAttributes, numberFlags, numberExemplars, nil},
	metricSum:       {core.MetricCounter, numberAttributes, numberFlags, numberExemplars, nil},
	metricHistogram: {core.MetricHistogram, histogramAttributes, histogramFlags, histogramExemplars, explicitBuckets},
	metricExponential: {
		core.MetricHistogram, exponentialAttributes, exponentialFlags, exponentialExemplars, scaledBuckets,
	},
	// A summary's quantiles cannot be combined with others, so only its count and sum are kept.
	metricSummary: {core.MetricHistogram, numberAttributes, numberFlags, 0, noBuckets},
}

func noBuckets([]byte) *core.Buckets { return &core.Buckets{} }

func metricData(metric []byte) (dataType tag, data []byte) {
	for f := (fields{message: metric}); f.next(); {
		if _, ok := pointShapes[f.tag]; ok {
			dataType, data = f.tag, f.bytes()
		}
	}
	return dataType, data
}

func countPoints(metric []byte) (count int) {
	_, data := metricData(metric)
	for range each(data, dataPoints) {
		count++
	}
	return count
}

func (d *decoder) readMetric(metric []byte) {
	dataType, data := metricData(metric)
	if dataType == 0 || !wellFormed(metric) || !wellFormed(data) {
		d.Rejected += max(countPoints(metric)-1, 0)
		d.reject("a metric is malformed or of an unknown type")
		return
	}
	shape := pointShapes[dataType]
	cumulative := dataType == metricSummary ||
		dataType != metricGauge && lastNumber(data, dataTemporality) == temporalityCumulative
	if dataType == metricSum && cumulative && lastNumber(data, dataMonotonic) == 0 {
		// A running sum that can fall, such as a queue's length, is a level and not a count.
		shape.kind, cumulative = core.MetricGauge, false
	}
	name, unit := reuse.String(last(metric, metricName)), reuse.String(last(metric, metricUnit))
	template := core.MetricPoint{Name: name, Unit: unit, Kind: shape.kind}
	for point := range each(data, dataPoints) {
		if lastNumber(point, shape.flags)&noRecordedValue == 0 {
			d.readPoint(template, point, &shape, cumulative)
		}
	}
}

func (d *decoder) readPoint(m core.MetricPoint, point []byte, shape *pointShape, cumulative bool) {
	var start core.Time
	m.Value = math.NaN()
	if shape.buckets != nil {
		m.Value, m.Buckets = 0, shape.buckets(point)
	}
	f := fields{message: point}
	for f.next() {
		switch {
		case f.tag == pointStart:
			start = f.time()
		case f.tag == pointTime:
			m.Timestamp = f.time()
		case m.Buckets != nil && f.tag == pointCount:
			m.Buckets.Count = boundedCount(f.number())
		case m.Buckets != nil && f.tag == pointSum, m.Buckets == nil && f.tag == numberDouble:
			m.Value = f.float()
		case m.Buckets == nil && f.tag == numberInt:
			m.Value = float64(int64(f.number()))
		case f.tag == shape.exemplars && m.TraceID.IsZero():
			copyID(m.TraceID[:], last(f.bytes(), exemplarTraceID))
			copyID(m.SpanID[:], last(f.bytes(), exemplarSpanID))
		}
	}
	d.attrs.read(point, shape.attributes)
	m.Correlation = d.group.correlation
	d.attrs.correlate(&m.Correlation)
	switch {
	case f.broken() || m.Name == "":
		d.reject("a data point is malformed, or its metric has no name")
		return
	case !(math.Abs(m.Value) <= limits.Value):
		d.reject("a data point's value is missing, not finite, or beyond the limit of %g", limits.Value)
		return
	case !d.admit(m.Correlation.Project):
		return
	}
	m.Timestamp = cmp.Or(m.Timestamp, start, core.Now())
	series := d.label(&m)
	m.MetricID = d.ids.next(m.Timestamp, series...)
	if cumulative {
		m.Stream = d.ids.name(start, series...)
	}
	m.Tidy()
	d.Batch.Metrics = append(d.Batch.Metrics, m)
}

// label sets the point's labels, and returns all that tells its series from others.
func (d *decoder) label(m *core.MetricPoint) []string {
	m.Labels = make(map[string]string, len(d.attrs.all))
	for i := range d.attrs.all {
		m.Labels[d.attrs.all[i].key] = d.attrs.all[i].text()
	}
	resource, scope := d.origin()
	series := []string{core.Cut(m.Name, limits.NameBytes), string(m.Kind), resource, scope}
	for _, key := range slices.Sorted(maps.Keys(m.Labels)) {
		series = append(series, key, m.Labels[key])
	}
	return series
}

func boundedCount(count uint64) int64 { return int64(min(count, limits.Observations)) }

// numbers reads a repeated numeric field, packed or not. It stops one past the limit on buckets.
func numbers(message []byte, want tag) (found []uint64) {
	consume := protowire.ConsumeVarint
	if want&7 == fixed64 {
		consume = protowire.ConsumeFixed64
	}
	for f := (fields{message: message}); f.next() && len(found) <= limits.Buckets; {
		if f.tag == want {
			found = append(found, f.number())
		}
		for packed := f.bytes(); f.tag == want&^7|sized && len(packed) > 0 && len(found) <= limits.Buckets; {
			number, size := consume(packed)
			if size < 0 {
				return nil
			}
			found, packed = append(found, number), packed[size:]
		}
	}
	return found
}

func explicitBuckets(point []byte) *core.Buckets {
	b := &core.Buckets{}
	for _, bound := range numbers(point, histogramBounds) {
		b.Bounds = append(b.Bounds, math.Float64frombits(bound))
	}
	for _, count := range numbers(point, histogramCounts) {
		b.Counts = append(b.Counts, boundedCount(count))
	}
	return b
}

// scaledBuckets spells out the bounds of an exponential histogram. Values up to zero share a bucket.
func scaledBuckets(point []byte) *core.Buckets {
	positive := last(point, exponentialPositive)
	width := math.Exp2(-float64(protowire.DecodeZigZag(lastNumber(point, exponentialScale))))
	offset := float64(protowire.DecodeZigZag(lastNumber(positive, bucketsOffset)))
	b := &core.Buckets{
		Bounds: []float64{0, math.Exp2(offset * width)},
		Counts: []int64{boundedCount(lastNumber(point, exponentialZeros)), 0},
	}
	for _, count := range numbers(last(point, exponentialNegative), bucketsCounts) {
		b.Counts[0] = boundedCount(uint64(b.Counts[0] + boundedCount(count)))
	}
	for i, count := range numbers(positive, bucketsCounts) {
		b.Bounds = append(b.Bounds, math.Exp2((offset+float64(i+1))*width))
		b.Counts = append(b.Counts, boundedCount(count))
	}
	b.Counts = append(b.Counts, 0)
	return b
}

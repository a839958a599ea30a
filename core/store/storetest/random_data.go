package storetest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// dice draws records and questions from small sets, so that rewrites, ties and matches are common.
type dice struct{ *rand.Rand }

const (
	randomTraces = 14
	randomSpans  = 6
)

var (
	vocabulary = []string{
		"refund", "Refunds", "Leeds", "depot", "résumé", "INV-40122", "40122", "退款还没到", "款",
		"مرحبا", "step",
	}
	searches = append([]string{"resume", "退款", "depot-leeds", "absent", "*", "content"}, vocabulary...)
	// labelValues holds what records carry and what filters ask for.
	labelValues = map[string][]string{
		"name": {"step", "agent", "Leeds depot"}, "kind": {"agent_run", "model_generation", "tool_call", "generic"},
		"status": {"ok", "ok", "error", "cancelled", "unset"}, "tag": {"vip", "eu", "beta", "t0", "t71"},
		"mentions": {strings.Repeat("a", 32), strings.Repeat("b", 32)},
		"model":    {"gpt-4o", "gpt-4o-2024-08-06", "house"}, "provider": {
			"openai",
			"local",
		}, "entity_name": {"triage", "lookup"},
		"service_name": {"shop", "ship"}, "environment": {"live", "test"}, "session_id": {"s1", "s2", "s3"},
		"user_id": {"u1", "u2", "u3", "u4", "u5", "u6"}, "release": {"1.0", "1.1"},
		"scorer_id": {"tone", "facts"}, "facet.tier": {"gold", "free"}, "experiment_id": {"e1", "e2"},
		"meta.tenant": {"acme", "globex", "lex"}, "meta.flags.fast": {"true", "false"}, "meta_key": {
			"tenant",
			"flags.fast",
		},
		"feedback": {"up", "down"}, "feedback_tag": {"up", "late"}, "agent": {"triage", "agent"},
		"billed_model": {"gpt-4o", "house"}, "root_service": {"shop", "ship"},
	}
	spanKeys = []string{"name", "kind", "status", "model", "provider", "entity_name", "tag", "service_name"}
	runKeys  = append([]string{
		"environment", "session_id", "user_id", "release", "scorer_id", "facet.tier", "experiment_id", "meta.tenant",
		"meta.flags.fast", "meta_key", "feedback", "feedback_tag", "agent", "billed_model", "root_service", "mentions",
	}, spanKeys...)
)

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

// maybe returns value once in n times, and otherwise nothing.
func maybe[T any](d dice, n int, value T) (nothing T) {
	if d.oneIn(n) {
		return value
	}
	return nothing
}

func (d dice) oneIn(n int) bool        { return d.IntN(n) == 0 }
func (d dice) trace() int              { return 1 + d.IntN(randomTraces) }
func (d dice) moment() int             { return 500 * d.IntN(10) }
func (d dice) label(key string) string { return pick(d, labelValues[key]...) }

// fraction is exact in binary, so sums of it do not depend on their order.
func (d dice) fraction() float64 { return float64(d.IntN(5)) / 4 }

func (d dice) spanOf(trace int) int { return 10*trace + 1 + d.IntN(randomSpans) }

func (d dice) phrase(from []string, most int) string {
	picked := make([]string, 1+d.IntN(most))
	for i := range picked {
		picked[i] = pick(d, from...)
	}
	return strings.Join(picked, " ")
}

func (d dice) payload() core.Payload {
	text := d.phrase(vocabulary, 2)
	return core.SentPayload(pick(d, "", text, `{"content":`+jsonwalk.Quote(`{"depot":`+jsonwalk.Quote(text)+`}`)+`}`,
		conversation(strings.Fields(d.phrase(vocabulary, 4))...)))
}

func (d dice) correlation() (c core.Correlation) {
	for i, key := range core.CorrelationKeys {
		if labelValues[key] != nil {
			*c.Fields()[i] = maybe(d, 3, d.label(key))
		}
	}
	return c
}

func (d dice) span() core.Span {
	trace, start := d.trace(), d.moment()
	s := span(trace, d.spanOf(trace), pick(d, 0, d.spanOf(trace), d.spanOf(trace), d.spanOf(trace)),
		during(start,
			start+d.moment()), named(d.label("name")), by(maybe(d, 2, d.label("model"))), within(d.correlation()))
	if d.oneIn(2) {
		uses(d.Int64N(4), d.Int64N(4))(&s)
		if !d.oneIn(4) {
			costs(d.fraction())(&s)
			s.Cost.Currency = pick(d, core.USD, core.USD, core.USD, "EUR")
		}
	}
	s.Kind, s.Status, s.IsEvent = core.SpanKind(d.label("kind")), core.Status(d.label("status")), d.oneIn(15)
	s.Provider, s.EntityName = maybe(d, 3, d.label("provider")), maybe(d, 3, d.label("entity_name"))
	s.Tags = maybe(d, 3, []string{d.label("tag")})
	s.Input, s.Output, s.Attributes = d.payload(), d.payload(), maybe(d, 4, d.payload())
	s.Metadata = core.SentPayload(pick(d, "", "", `{"tenant":"`+d.label("meta.tenant")+`"}`,
		`{"flags":{"fast":`+d.label("meta.flags.fast")+`}}`))
	s.OtherUserIDs = maybe(d, 12, []string{d.label("user_id")})
	if d.oneIn(2) {
		says(d.phrase(vocabulary, 2) + " " + d.uniqueWord())(&s)
	}
	if d.oneIn(5) {
		running(&s)
	}
	d.addRarer(&s)
	return s
}

// addRarer gives a span what stores treat apart: more labels than a head keeps, a long prompt that
// other runs have too, or the response id of another span.
func (d dice) addRarer(s *core.Span) {
	s.Mentions, s.RunName = maybe(d, 4, []string{d.label("mentions")}), maybe(d, 5, d.label("name"))
	s.ResponseID = maybe(d, 3, pick(d, "a", "b"))
	s.Error = maybe(d, 5, &core.SpanError{Message: maybe(d, 2, d.phrase(vocabulary, 2))})
	if d.oneIn(6) {
		first := d.IntN(3)
		for i := range 70 {
			s.Tags = append(s.Tags, fmt.Sprint("t", first+i))
		}
	}
	if d.oneIn(6) {
		prompt := strings.Repeat(pick(d, vocabulary[:3]...)+" ", 200)
		s.Input = core.SentPayload(conversation(prompt, pick(d, vocabulary...)))
	}
}

// record draws a span, or one of the other signals with any kind of target.
func (d dice) record() any {
	id, ms, c := d.recordID(), d.moment(), d.correlation()
	c.RequestID = d.nonce()
	trace := pick(d, 0, d.trace(), d.trace())
	target := maybe(d, 2, spanID(d.spanOf(d.trace())))
	switch d.IntN(11) {
	case 0:
		return logLine(id, trace, ms, d.phrase(vocabulary, 2), func(l *core.LogRecord) {
			l.SpanID, l.Correlation, l.Level, l.Fields = target, c, d.level(), d.payload()
			l.Mentions = maybe(d, 3, []string{d.label("mentions")})
		})
	case 1:
		return score(id, trace, d.label("scorer_id"), d.fraction(),
			func(s *core.Score) { s.SpanID, s.Correlation, s.Timestamp = target, c, at(ms) })
	case 2:
		return thumbs(id, trace, func(f *core.Feedback) {
			f.SpanID, f.Correlation, f.Timestamp, f.Kind, f.AuthorID = target, c, at(ms), d.feedbackKind(), maybe(d, 3,
				d.label("user_id"))
			f.Value = core.TextPayload(pick(d, "up", "down", "late"))
		})
	case 3:
		m := d.point()
		m.SpanID, m.Correlation = target, c
		return m
	case 4:
		// Its id is its own, since a sender never moves a message from one span to another.
		run := d.trace()
		return message(fmt.Sprint(d.Uint64()), run, d.spanOf(run), d.phrase(vocabulary, 2)+" "+d.uniqueWord(),
			func(l *core.LogRecord) {
				l.Timestamp, l.Correlation.UserID = at(ms), maybe(d, 4, d.label("user_id"))
			})
	}
	return d.span()
}

// nonce keeps a signal from repeating its stored version exactly. Whether such a repeat puts off
// its run's expiry is left to the store.
func (d dice) nonce() string { return d.uniqueWord() }

func (d dice) recordID() string { return fmt.Sprint(d.IntN(6)) }

// derived draws what plugins say of runs.
func (d dice) derived() []any {
	set := facets(d.trace(), pick(d, "a", "b"), "tier", d.label("facet.tier"))
	set.Values["nonce"] = []string{d.nonce()}
	return []any{set, score("live", d.trace(), "tone", d.fraction(), func(s *core.Score) { s.Reason = d.nonce() })}
}

func (d dice) level() core.LogLevel { return pick[core.LogLevel](d, "debug", "info", "error") }
func (d dice) feedbackKind() core.FeedbackKind {
	return pick[core.FeedbackKind](d, "thumbs", "thumbs", "tag")
}

// point draws from four series, each with its own labels and one point at a moment, as senders do.
func (d dice) point() core.MetricPoint {
	series, ms := d.IntN(4), d.moment()
	shape := []func(*core.MetricPoint){
		counting(""), counting("a"), observing("", d.Int64N(3), d.Int64N(3)),
		observing("b", d.Int64N(3), d.Int64N(3)),
	}[series]
	return point(fmt.Sprint(series, "@", ms), ms, float64(d.IntN(20)), shape, func(m *core.MetricPoint) {
		m.TraceID, m.Labels = traceID((series+ms/500)%3), map[string]string{
			"host":  fmt.Sprint(series % 2),
			"shape": fmt.Sprint(series / 2),
		}
	})
}

func (d dice) search() string { return maybe(d, 2, d.phrase(searches, 3)) }

func (d dice) window() core.Window {
	from := d.moment()
	return core.Window{From: maybe(d, 4, at(from)), To: maybe(d, 4, at(from+500+d.moment()))}
}

func (d dice) traceIDs() []core.TraceID {
	return maybe(d, 8, []core.TraceID{traceID(d.trace()), traceID(d.trace())})
}

func (d dice) target() core.Target {
	return core.Target{
		TraceID: maybe(d, 4, traceID(d.trace())), SpanID: maybe(d, 10, spanID(d.spanOf(d.trace()))),
		Window: d.window(),
	}
}

func (d dice) conditions(keys []string) (conditions []core.Condition) {
	for d.oneIn(3) {
		key := pick(d, keys...)
		conditions = append(conditions, core.Where(key, d.label(key), d.label(key)))
	}
	return conditions
}

// runFilter draws a filter with all but its project and its query.
func (d dice) runFilter() core.RunFilter {
	return core.RunFilter{
		TraceIDs: d.traceIDs(), Window: d.window(), HasFeedback: maybe(d, 8, new(d.oneIn(2))),
		Conditions: append(d.conditions(runKeys), maybe(d, 6, []core.Condition{core.Without(pick(d, runKeys...))})...),
		Ranges:     d.ranges(core.SortDuration, core.SortCost, core.SortTokens),
		Scorer:     maybe(d, 6, d.label("scorer_id")),
		ScoreBelow: maybe(d, 3, new(d.fraction())), ScoreAbove: maybe(d, 3, new(d.fraction())),
	}
}

func (d dice) ranges(sorts ...core.Sort) []core.Range {
	sort := pick(d, sorts...)
	bound := map[core.Sort]int64{
		core.SortDuration: int64(d.moment()) * int64(time.Millisecond), core.SortCost: core.FloatKey(d.fraction()), core.SortTokens: d.Int64N(8),
	}[sort]
	return maybe(d, 5, []core.Range{pick(d, core.Range{Sort: sort, Low: bound, High: math.MaxInt64},
		core.Range{Sort: sort, High: bound})})
}

func (d dice) page(sorts ...core.Sort) core.Page {
	return core.Page{Sort: pick(d, sorts...), Ascending: d.oneIn(2), Limit: pick(d, 3, 8, 100)}
}

func (d dice) grouping(keys []string, measures ...string) core.Grouping {
	by := core.Grouping{
		Bucket: pick(d, 0, time.Second, 7*time.Second), Measure: pick(d, append(measures, "")...),
		Quantiles: d.oneIn(2),
	}
	if by.Bucket == 0 {
		by.Starts = maybe(d, 3, []core.Time{at(500), at(1700), at(4000)})
	}
	by.ByRunStart, by.Top, by.TopByCost = d.oneIn(2), maybe(d, 4, 2), d.oneIn(2)
	for _, i := range d.Perm(len(keys))[:d.IntN(min(len(keys), 2)+1)] {
		by.By = append(by.By, keys[i])
	}
	return by
}

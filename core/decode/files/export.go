package files

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// AsOTLP returns a batch's spans as one request and its other records as another, of logs. What mcpd
// read from a span goes under the names that most tools know, and under its own where there are none.
func AsOTLP(batch *core.Batch) (requests []Request) {
	var spans []span
	for i := range batch.Spans {
		spans = append(spans, exportedSpan(&batch.Spans[i]))
	}
	var logs []logRecord
	for i := range batch.Logs {
		logs = append(logs, exportedLog(&batch.Logs[i]))
	}
	for i := range batch.Scores {
		logs = append(logs, exportedScore(&batch.Scores[i]))
	}
	for i := range batch.Feedback {
		logs = append(logs, exportedFeedback(&batch.Feedback[i]))
	}
	if spans != nil {
		requests = append(requests, tracesRequest(spans))
	}
	if logs != nil {
		requests = append(requests, logsRequest(logs))
	}
	return requests
}

func jsonOf(p core.Payload) string {
	if p.IsZero() {
		return ""
	}
	return p.JSON()
}

func exportedSpan(s *core.Span) span {
	out := span{
		TraceID: s.TraceID, SpanID: s.SpanID, ParentID: s.ParentSpanID, Name: s.Name,
		Start: int64(s.StartTime), End: int64(s.EndTime),
	}
	if s.IsEvent {
		out.End = out.Start
	}
	out.origin.resource = resourceOf(&s.Correlation)
	out.origin.resource.setMembers(jsonOf(s.Resource))
	scope := objectOf(jsonOf(s.Scope))
	out.origin.scope.Name, out.origin.scope.Version = scope.text("name"), scope.text("version")
	out.origin.scope.Attributes.setMembers(scope["attributes"])

	a := &out.Attributes
	a.setText("mcpd.span.kind", string(s.Kind))
	a.setText("mcpd.run_name", s.RunName)
	a.setText("input.value", textOf(jsonOf(s.Input)))
	a.setText("output.value", textOf(jsonOf(s.Output)))
	a.setText("mcpd.metadata", jsonOf(s.Metadata))
	a.setText("mcpd.entity.kind", string(s.EntityKind))
	a.setText("mcpd.entity.id", s.EntityID)
	a.setText("mcpd.entity.name", s.EntityName)
	if len(s.Tags) > 0 {
		a.set("mcpd.tags", marshal(s.Tags))
	}
	a.setCorrelation(&s.Correlation)
	a.setCall(s)
	if s.Status == core.StatusOK {
		out.Status.Code = statusOK
	}
	if s.Status == core.StatusError {
		failure := core.OrZero(s.Error)
		out.Status = status{statusError, failure.Message}
		a.setText("error.type", failure.Kind)
		a.setText("exception.stacktrace", failure.Stack)
	}
	a.setMembers(jsonOf(s.Attributes))
	a.drop("mcpd.project")
	out.origin.resource.drop("mcpd.project")

	for _, e := range s.Events {
		exported := event{Name: e.Name, Time: int64(e.Time)}
		exported.Attributes.setMembers(jsonOf(e.Attributes))
		out.Events = append(out.Events, exported)
	}
	for _, l := range s.Links {
		exported := link{TraceID: l.TraceID, SpanID: l.SpanID}
		exported.Attributes.setText("mcpd.link.kind", l.Kind)
		exported.Attributes.setMembers(jsonOf(l.Attributes))
		out.Links = append(out.Links, exported)
	}
	return out
}

func (a *attributes) drop(key string) {
	*a = slices.DeleteFunc(*a, func(one attribute) bool { return one.Key == key })
}

func resourceOf(c *core.Correlation) (resource attributes) {
	resource.setText("service.name", c.ServiceName)
	resource.setText("service.version", c.ServiceVersion)
	resource.setText("deployment.environment.name", c.Environment)
	return resource
}

func (a *attributes) setCorrelation(c *core.Correlation) {
	a.setText("session.id", c.SessionID)
	a.setText("user.id", c.UserID)
	for i, field := range c.Fields() {
		// The stored attributes may name a user under another key, and masked: mcpd's own overrule that.
		if key := core.CorrelationKeys[i]; !strings.HasPrefix(key, "service_") {
			a.setText("mcpd."+key, *field)
		}
	}
}

func (a *attributes) setCall(s *core.Span) {
	a.setText("gen_ai.provider.name", s.Provider)
	a.setText("gen_ai.request.model", cmp.Or(s.RequestModel, s.Model))
	a.setText("gen_ai.response.model", s.Model)
	a.setText("gen_ai.response.id", s.ResponseID)
	a.setText("llm.invocation_parameters", jsonOf(s.ModelParameters))
	if dollars, isPriced := s.Cost.Dollars(); isPriced {
		a.set("mcpd.cost", strconv.FormatFloat(dollars, 'e', -1, 64))
	}
	u := s.Usage
	if u == nil {
		return
	}
	for _, count := range [...]struct {
		standard, own string
		tokens        *int64
	}{
		{"input_tokens", "input_tokens", u.InputTokens},
		{"output_tokens", "output_tokens", u.OutputTokens},
		{"total_tokens", "total_tokens", u.TotalTokens},
		{"cache_read.input_tokens", "cache_read_tokens", u.InputDetails.CacheRead},
		{"cache_creation.input_tokens", "cache_write_tokens", u.InputDetails.CacheWrite},
		{"reasoning.output_tokens", "reasoning_tokens", u.OutputDetails.Reasoning},
	} {
		if count.tokens != nil {
			a.set("gen_ai.usage."+count.standard, strconv.FormatInt(*count.tokens, 10))
			a.set("mcpd.usage."+count.own, strconv.FormatInt(*count.tokens, 10))
		}
	}
}

func logAbout(ref core.Ref, c *core.Correlation, eventName string) logRecord {
	out := logRecord{TraceID: ref.TraceID, SpanID: ref.SpanID, Time: int64(ref.Time), EventName: eventName}
	out.origin.resource = resourceOf(c)
	out.Attributes.setCorrelation(c)
	return out
}

var severities = map[core.LogLevel]int{"trace": 1, "debug": 5, "info": 9, "warn": 13, "error": 17, "fatal": 21}

func exportedLog(l *core.LogRecord) logRecord {
	out := logAbout(l.Ref(), &l.Correlation, l.EventName)
	out.origin.scope.Name = l.Logger
	out.Severity, out.SeverityText = severities[l.Level], strings.ToUpper(string(l.Level))
	out.Body = appendValue(nil, jsonwalk.Quote(l.Message))
	out.Attributes.setMembers(jsonOf(l.Fields))
	out.Attributes.drop("mcpd.project")
	return out
}

func exportedScore(s *core.Score) logRecord {
	const prefix = "gen_ai.evaluation."
	out := logAbout(s.Ref(), &s.Correlation, prefix+"result")
	out.Attributes.setText(prefix+"name", s.ScorerID)
	out.Attributes.set(prefix+"score.value", strconv.FormatFloat(s.Value, 'e', -1, 64))
	out.Attributes.setText(prefix+"score.label", s.Label)
	out.Attributes.setText(prefix+"explanation", s.Reason)
	return out
}

func exportedFeedback(f *core.Feedback) logRecord {
	const prefix = "mcpd.feedback"
	out := logAbout(f.Ref(), &f.Correlation, prefix)
	out.Body = appendValue(nil, jsonwalk.Quote(f.Comment))
	out.Attributes.setText(prefix+".kind", string(f.Kind))
	out.Attributes.set(prefix+".value", jsonOf(f.Value))
	out.Attributes.setText("enduser.id", f.AuthorID)
	return out
}

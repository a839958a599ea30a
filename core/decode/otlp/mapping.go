package otlp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
)

// mapSpan fills in what the span's attributes and events say. A kind that is already set stays.
func (d *decoder) mapSpan(s *core.Span, events *spanEventsRead) {
	a := &d.attrs
	isRepeat := s.Kind == "" && (d.group.repeatsLogs || conventions.IsRepeat(s.Name))
	counts := &d.counts
	if isRepeat {
		s.Kind = core.KindGeneric
	} else if a.hasCounts {
		a.readCounts(counts)
	}
	a.readTranscript(&events.transcript)
	if s.Kind == "" {
		s.Kind = a.declaredKind()
	}
	isUntold := s.Kind == "" && a.implied == ""
	if counts.any() && (isUntold || s.Kind.IsModel()) {
		a.takeModelFromMetadata()
	}
	if s.Kind == "" {
		s.Kind = a.impliedKind(counts, events)
	}
	in, out := a.content(s.Kind, events, !isRepeat)
	s.Input, s.Output = core.SentPayload(in), core.SentPayload(out)
	if s.Kind.IsModel() || s.Kind == core.KindRAGEmbedding {
		a.readExchange(in, out, counts)
		s.ResponseID = a.name(conventions.ResponseID)
	} else if isUntold && s.Kind == core.KindGeneric && a.holdsExchange(in, out, counts) {
		s.Kind, s.ResponseID = core.KindModelGeneration, a.name(conventions.ResponseID)
	}
	a.setModel(s)
	a.setEntity(s)
	d.setUsage(s, counts)
	a.failed = a.failed || s.Kind.IsTool() && isErrorResult(out)

	s.Name, s.RunName = cmp.Or(a.name(conventions.Name), s.Name), a.name(conventions.RunName)
	s.OtherUserIDs = d.otherUsers(s.Correlation.UserID)
	s.Tags = a.tags()
	if len(s.Tags) > limits.Tags {
		s.Tags = s.Tags[:limits.Tags]
		d.note("tags past the limit of %d on one span were left out", limits.Tags)
	}
	s.Metadata = core.SentPayload(d.metadata())
	s.ModelParameters = core.SentPayload(d.modelParameters())
	s.Attributes = core.SentPayload(d.keepObject(append(appendMembers(append(d.scratch, '{'), a.all), '}')))
	s.Resource, s.Scope = core.SentPayload(d.group.resource), core.SentPayload(d.group.scope)
}

// interfaceSuffixes follow a provider's name to say which of its interfaces was called.
var interfaceSuffixes = []string{
	"chat", "responses", "messages", "completion", "completions", "embedding", "embeddings", "generative-ai",
}

// providers are written with capitals by some libraries. Other names keep their case, since
// redaction could not recognise a secret that had lost it.
var providers = []string{
	"openai", "anthropic", "azure", "aws", "google", "vertexai", "mistralai", "deepseek", "cohere", "groq",
	"ollama", "openrouter",
}

// setModel takes a plain name, such as "model", only on a call: elsewhere it may mean anything.
func (a *attributes) setModel(s *core.Span) {
	if !a.hasAny(conventions.ResponseModel, conventions.Provider) {
		return
	}
	isCall := s.Kind.IsModel() || s.Kind == core.KindRAGEmbedding
	name := func(field conventions.Field) string {
		if isCall || a.isListed(field) {
			return a.name(field)
		}
		return ""
	}
	requested := name(conventions.RequestModel)
	s.Model = cmp.Or(name(conventions.ResponseModel), requested)
	if s.Model != requested {
		s.RequestModel = requested
	}
	// Several libraries call an embedding a generation.
	if s.Kind == core.KindModelGeneration && strings.Contains(s.Model, "embed") {
		s.Kind = core.KindRAGEmbedding
	}
	provider := name(conventions.Provider)
	if provider == "" || !conventions.IsProvider(provider) {
		return
	}
	if dot := strings.LastIndexByte(provider, '.'); dot > 0 && slices.Contains(interfaceSuffixes, provider[dot+1:]) {
		provider = provider[:dot]
	}
	if i := slices.IndexFunc(providers, func(known string) bool { return strings.EqualFold(known, provider) }); i >= 0 {
		provider = providers[i]
	}
	s.Provider = provider
}

// declaredKind goes by the most trusted attribute whose value its convention knows.
func (a *attributes) declaredKind() (found core.SpanKind) {
	if !a.has(conventions.Kind) {
		return ""
	}
	if !a.contested.Has(conventions.Kind) {
		return a.get(conventions.Kind).kindNamed()
	}
	var rank uint16
	for i := range a.all {
		at := &a.all[i]
		if at.field != conventions.Kind || found != "" && at.meaning.Rank >= rank {
			continue
		}
		if kind := at.kindNamed(); kind != "" {
			found, rank = kind, at.meaning.Rank
		}
	}
	return found
}

func (at *attribute) kindNamed() core.SpanKind {
	if kind := at.meaning.KindOf(at.raw); kind != "" {
		return kind
	}
	return at.meaning.KindOf(strings.ToLower(strings.Trim(at.text(), `" `)))
}

// impliedKind tells from what a span has. Proxies copy a model's name onto every span of a request,
// so a model call must show more than that.
func (a *attributes) impliedKind(counts *counts, events *spanEventsRead) core.SpanKind {
	namesModel := a.namesModel() || a.isListed(conventions.Provider)
	switch {
	case a.implied != "":
		return a.implied
	case a.isListed(conventions.ToolName):
		return core.KindToolCall
	case namesModel && counts.any():
		return core.KindModelGeneration
	case a.has(conventions.ToolName):
		return core.KindToolCall
	case namesModel && a.namesContent(events) && !a.has(conventions.Database):
		return core.KindModelGeneration
	case a.has(conventions.HTTPMethod):
		return core.KindHTTPRequest
	case namesModel && !a.has(conventions.Database) && a.showsRequest():
		return core.KindModelGeneration
	}
	return core.KindGeneric
}

// showsRequest recognises a call that has no counts and no content, as a failed one may not.
func (a *attributes) showsRequest() bool {
	if !a.isListed(conventions.RequestModel) && !a.isListed(conventions.ResponseModel) {
		return false
	}
	return a.failed || a.has(conventions.ErrorKind) || a.has(conventions.ResponseID) ||
		a.has(conventions.Temperature) || a.has(conventions.MaxTokens) || a.has(conventions.Parameters)
}

func (a *attributes) setEntity(s *core.Span) {
	s.EntityID = a.name(conventions.EntityID)
	tool, agent := a.name(conventions.ToolName), a.name(conventions.AgentName)
	other := a.name(conventions.EntityName)
	if !s.Kind.IsModel() && s.Kind != core.KindGeneric {
		other = cmp.Or(other, a.name(conventions.Callee))
	}
	if named, ok := strings.CutPrefix(s.Name, "invoke_agent "); ok && s.Kind == core.KindAgentRun {
		other = cmp.Or(other, named)
	}
	switch {
	case s.Kind.IsTool() && cmp.Or(tool, other) != "":
		s.EntityKind, s.EntityName = "tool", cmp.Or(tool, other)
	case s.Kind == core.KindWorkflowRun && other != "":
		s.EntityKind, s.EntityName = "workflow", other
	case agent != "" || s.Kind == core.KindAgentRun && other != "":
		s.EntityKind, s.EntityName = "agent", cmp.Or(agent, other)
	default:
		s.EntityName = other
	}
	if stated := core.EntityKind(a.text(conventions.EntityKind)); stated != "" && core.Valid(stated) {
		s.EntityKind = stated
	}
}

// tags takes an array, the JSON or Python text of one, or a string with commas.
func (a *attributes) tags() (found []string) {
	text := a.name(conventions.Tags)
	if text == "" {
		return nil
	}
	if doc, ok := document(text); ok {
		var w jsonwalk.Walker
		for w.Reset(doc); w.Next() && len(found) <= limits.Tags; {
			if w.Kind != jsonwalk.Key && len(w.Keys) == 0 { // redaction may need a value's key
				found = append(found, w.Text)
			}
		}
	} else {
		found = strings.SplitN(text, ",", limits.Tags+1)
	}
	for i := range found {
		found[i] = strings.TrimSpace(found[i])
	}
	return slices.DeleteFunc(found, func(tag string) bool { return tag == "" })
}

// document returns as compact JSON an object or an array that is JSON or Python text.
func document(text string) (string, bool) {
	if text == "" || text[0] != '{' && text[0] != '[' {
		return "", false
	}
	if doc, ok := jsonwalk.Compact(text); ok {
		return doc, true
	}
	return jsonwalk.FromPython(text)
}

func (d *decoder) modelParameters() string {
	if whole := d.attrs.take(conventions.Parameters); whole != "" {
		return whole
	}
	if !d.attrs.hasAny(conventions.Temperature, conventions.ServiceTier) {
		return ""
	}
	doc := append(d.scratch, '{')
	for i, name := range conventions.ParameterNames {
		if found := d.attrs.get(conventions.Temperature + conventions.Field(i)); found != nil { //nolint:gosec // few
			doc = new(jsonWriter).value(jsonwalk.AppendKey(doc, name), found.value)
		}
	}
	return d.keepObject(append(doc, '}'))
}

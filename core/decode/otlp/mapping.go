package otlp

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
)

// mapSpan fills in what the span's attributes and events say.
func (d *decoder) mapSpan(s *core.Span, events *spanEventsRead) {
	a := &d.attrs
	for seen := a.seen; seen != 0; seen &= seen - 1 {
		if adjust := conventions[bits.TrailingZeros32(seen)].adjust; adjust != nil {
			adjust(a, s)
		}
	}
	a.setModel(s)
	s.Kind = a.kind(s)
	a.setEntity(s)
	d.setUsage(s)
	s.Cost = a.cost()
	if s.Tags = a.tags(); len(s.Tags) > limits.Tags {
		s.Tags = s.Tags[:limits.Tags]
		d.note("tags past the limit of %d on one span were left out", limits.Tags)
	}
	a.setContent(s, &events.transcript)
	s.Metadata = core.SentPayload(a.take(metadata))
	s.ModelParameters = core.SentPayload(d.modelParameters())
	s.Attributes = core.SentPayload(d.keepObject(append(appendMembers(append(d.scratch, '{'), a.all), '}')))
	s.Resource, s.Scope = core.SentPayload(d.group.resource), core.SentPayload(d.group.scope)
}

// interfaceSuffixes follow a provider's name to say which of its interfaces was called.
var interfaceSuffixes = []string{"chat", "responses", "messages", "completion", "completions", "embedding", "embeddings", "generative-ai"}

// providers are written with capitals by some libraries. Other names keep their case, since
// redaction could not recognise a secret that had lost it.
var providers = []string{
	"openai", "anthropic", "azure", "aws", "google", "vertexai", "mistralai", "deepseek", "cohere", "groq", "ollama", "openrouter",
}

func (a *attributes) setModel(s *core.Span) {
	requested := a.text(requestModel)
	if s.Model = cmp.Or(a.text(responseModel), requested); s.Model != requested {
		s.RequestModel = requested
	}
	s.Provider = a.text(provider)
	if dot := strings.LastIndexByte(s.Provider, '.'); dot > 0 && slices.Contains(interfaceSuffixes, s.Provider[dot+1:]) {
		s.Provider = s.Provider[:dot]
	}
	if i := slices.IndexFunc(providers, func(name string) bool { return strings.EqualFold(name, s.Provider) }); i >= 0 {
		s.Provider = providers[i]
	}
}

func (a *attributes) kind(s *core.Span) core.SpanKind {
	found := cmp.Or(a.declaredKind(), a.impliedKind(s))
	// Several libraries call an embedding a generation.
	if found == core.KindModelGeneration && strings.Contains(s.Model, "embed") {
		return core.KindRAGEmbedding
	}
	return found
}

func (a *attributes) declaredKind() (found core.SpanKind) {
	var rank uint16
	for i := range a.all {
		if at := &a.all[i]; at.slot == kind && (found == "" || at.rank < rank) {
			if k, ok := conventions[at.convention].kinds[strings.ToLower(strings.Trim(at.text(), `" `))]; ok {
				found, rank = k, at.rank
			}
		}
	}
	return found
}

func (a *attributes) impliedKind(s *core.Span) core.SpanKind {
	tool := a.get(toolName)
	switch {
	case tool != nil && tool.key == "mcp.tool.name":
		return core.KindMCPToolCall
	case tool != nil:
		return core.KindToolCall
	case s.Model != "" || s.Provider != "":
		return core.KindModelGeneration
	case a.get(httpMethod) != nil:
		return core.KindHTTPRequest
	}
	return core.KindGeneric
}

func (a *attributes) setEntity(s *core.Span) {
	s.EntityID = a.text(entityID)
	tool, agent, other := a.text(toolName), a.text(agentName), a.text(entityName)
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
	if stated := core.EntityKind(a.text(entityKind)); stated != "" && core.Valid(stated) {
		s.EntityKind = stated
	}
}

// tags takes an array, the JSON text of one, or a string with commas.
func (a *attributes) tags() (found []string) {
	text := a.text(tags)
	if text == "" {
		return nil
	}
	if jsonwalk.IsDocument(text) {
		var w jsonwalk.Walker
		for w.Reset(text); w.Next() && len(found) <= limits.Tags; {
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

var parameterNames = [...]string{"temperature", "top_p", "top_k", "max_tokens", "seed", "stop_sequences", "service_tier"}

func (d *decoder) modelParameters() string {
	if whole := d.attrs.take(parameters); whole != "" {
		return whole
	}
	doc := append(d.scratch, '{')
	for i, name := range parameterNames {
		if found := d.attrs.get(temperature + slot(i)); found != nil {
			doc = new(jsonWriter).value(jsonwalk.AppendKey(doc, name), found.value)
		}
	}
	return d.keepObject(append(doc, '}'))
}

package otlp

import (
	"iter"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/decode/usage"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
)

// readExchange takes from a call's request and response what its attributes leave out: the model,
// the response's id, and the counts. Many senders pass the provider's whole response on, and its
// counts show what those in the attributes include.
func (a *attributes) readExchange(request, response string, c *counts) {
	a.supply(conventions.RequestModel, a.valueOf(conventions.Callee))
	if !a.has(conventions.RequestModel) && a.has(conventions.Parameters) {
		a.supply(conventions.RequestModel, textValue(modelIn(a.text(conventions.Parameters))))
	}
	r := responseReader{attributes: a, counts: c}
	r.wantsModel = !a.namesModel()
	for body := range bodies(response, a.isGuessed[1]) {
		if !strings.HasPrefix(body, `[{"role"`) { // as most outputs do, and messages tell nothing
			r.read(body, 0)
		}
	}
	if !c.any() || !a.namesModel() {
		for body := range a.callObjects {
			r.read(body, 0)
		}
	}
	if r.wantsModel {
		for body := range bodies(request, a.isGuessed[0]) {
			a.supply(conventions.RequestModel, textValue(modelIn(body)))
		}
	}
}

func (a *attributes) namesModel() bool {
	return a.has(conventions.RequestModel) || a.has(conventions.ResponseModel)
}

// callObjects yields the objects with counts that lie under keys which no table lists, as a whole
// call may. One that was given to the step tells of an earlier call.
func (a *attributes) callObjects(yield func(string) bool) {
	for i := range a.all {
		at := &a.all[i]
		isUnlisted := at.meaning.Convention == nil && at.meaning.MetadataAt == 0 &&
			(at.field == conventions.Unknown || at.field == conventions.Count || at.field == conventions.ProviderObject)
		if isUnlisted && at.meaning.Side != conventions.Input && at.isObject() && mentionsCounts(at.raw) &&
			!yield(at.text()) {
			return
		}
	}
}

func (a *attributes) hasCallObject() bool {
	for range a.callObjects {
		return true
	}
	return false
}

// ollamaCount stands in the response itself, where other providers have an object of counts.
const ollamaCount = "eval_count"

func mentionsCounts(text string) bool {
	return strings.Contains(text, "usage") || strings.Contains(text, "Usage") || strings.Contains(text, ollamaCount)
}

// bodies yields one side of a call as it was sent: whole, or each guess without its key.
func bodies(side string, isGuessed bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !isGuessed {
			yield(side)
			return
		}
		for _, guess := range members(side) {
			if !yield(guess) {
				return
			}
		}
	}
}

// holdsExchange is readExchange for a span that nothing else shows to be a call. It is one if its
// content supplies what it lacks of a model and counts, and otherwise nothing changes.
func (a *attributes) holdsExchange(request, response string, c *counts) bool {
	if !c.any() && !mentionsCounts(response) && !a.hasCallObject() {
		return false
	}
	before, found := a.findings, *c
	a.readExchange(request, response, &found)
	if found.any() && a.namesModel() {
		*c = found
		return true
	}
	a.findings = before
	return false
}

func (a *attributes) valueOf(field conventions.Field) value {
	if found := a.get(field); found != nil {
		return found.value
	}
	return value{}
}

func modelIn(doc string) string {
	for key, value := range members(doc) {
		if (key == "model" || key == "model_name") && value[0] == '"' {
			return plainText(value)
		}
	}
	return ""
}

type responseReader struct {
	*attributes
	counts     *counts
	wantsModel bool
}

// The keys of a provider's response, and of the frameworks' objects around one.
var (
	usageKeys = []string{"usage", "usageMetadata", "usage_metadata", "token_usage", "tokenUsage"}
	idKeys    = []string{"id", "responseId", "response_id"}
	modelKeys = []string{"model", "model_name", "modelVersion", "model_version"}
	// responseKeys tell a response from an application's own object that has an id.
	responseKeys = []string{"choices", "candidates", "object", "stop_reason"}
	envelopeKeys = []string{"raw", "response", "generations", "replies", "message", "kwargs", "body"}
	// detailKeys hold nothing but a response's details.
	detailKeys = []string{"llm_output", "llmOutput", "response_metadata", "meta"}
)

const deepestResponse = 7

func (r *responseReader) read(doc string, depth int) { r.readObject(doc, depth, false) }

func (r *responseReader) readObject(doc string, depth int, isResponse bool) {
	if depth > deepestResponse {
		return
	}
	if strings.HasPrefix(doc, `"{`) { // an HTTP body is often kept as text
		doc = plainText(doc)
	}
	if strings.HasPrefix(doc, "[") {
		r.read(lastItem(doc), depth+1)
		return
	}
	if depth == 0 && strings.HasPrefix(doc, "{'") {
		doc, _ = jsonwalk.FromPython(doc)
	}
	var id, model string
	for key, value := range members(doc) {
		switch {
		case slices.Contains(usageKeys, key) && value[0] == '{':
			r.counts.listed.CompleteFrom(usage.Object, value)
			isResponse, r.hasCounts = true, true
		case key == ollamaCount:
			r.counts.listed.CompleteFrom(0, doc)
			isResponse, r.hasCounts = true, true
		case value[0] == '"' && slices.Contains(idKeys, key):
			id = plainText(value)
		case value[0] == '"' && slices.Contains(modelKeys, key):
			model = plainText(value)
		case slices.Contains(responseKeys, key):
			isResponse = true
		case slices.Contains(detailKeys, key):
			r.readObject(value, depth+1, true)
		case slices.Contains(envelopeKeys, key):
			r.read(value, depth+1)
		}
	}
	if !isResponse {
		return
	}
	if !strings.HasPrefix(id, "run-") && !strings.HasPrefix(id, "lc_run-") { // LangChain's own ids
		r.supply(conventions.ResponseID, textValue(id))
	}
	if r.wantsModel {
		r.supply(conventions.ResponseModel, textValue(model))
	}
}

// lastItem returns the last item of an array, which of a stream's chunks is the one with the counts.
func lastItem(array string) (item string) {
	for i := 1; ; {
		start := jsonwalk.SkipSpace(array, i)
		end := jsonwalk.End(array, start, limits.Nesting)
		if end < 0 {
			return item
		}
		item, i = array[start:end], jsonwalk.SkipSpace(array, end)+1
	}
}

// members is jsonwalk.Members for an object that may have spaces, and may not be valid. It ends
// where the text stops making sense.
func members(doc string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for i := 1; strings.HasPrefix(doc, "{"); {
			keyStart := jsonwalk.SkipSpace(doc, i)
			keyEnd := jsonwalk.End(doc, keyStart, 0)
			if keyEnd < 0 || doc[keyStart] != '"' {
				return
			}
			start := jsonwalk.SkipSpace(doc, jsonwalk.SkipSpace(doc, keyEnd)+1)
			end := jsonwalk.End(doc, start, limits.Nesting)
			if end < 0 || !yield(doc[keyStart+1:keyEnd-1], doc[start:end]) {
				return
			}
			i = jsonwalk.SkipSpace(doc, end) + 1
		}
	}
}

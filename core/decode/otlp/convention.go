package otlp

import (
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest/pricing"
)

// slot is one thing that an attribute can say about a span.
type slot uint8

const (
	unmapped slot = iota

	// Every attribute that fills one of these is used, not only the first: see content.go.
	input
	output

	// These follow core.CorrelationKeys.
	environment
	serviceName
	serviceVersion
	sessionID
	threadID
	userID
	resourceID
	runID
	requestID
	experimentID
	release

	// These follow core.UsageKeys.
	inputTokens
	outputTokens
	totalTokens
	freshTokens
	cacheReadTokens
	cacheWriteTokens
	cacheWrite5mTokens
	cacheWrite1hTokens
	inputAudioTokens
	inputImageTokens
	outputTextTokens
	reasoningTokens
	outputAudioTokens
	outputImageTokens

	// These follow parameterNames.
	temperature
	topP
	topK
	maxTokens
	seed
	stopSequences
	serviceTier

	project
	kind
	instructions
	metadata
	parameters
	tags
	responseModel
	requestModel
	provider
	entityKind
	entityID
	entityName
	toolName
	agentName
	inputCost
	outputCost
	totalCost
	httpMethod
	errorMessage
	errorKind
	errorStack
	// telltale is an attribute that only shows that its convention is in use.
	telltale

	slotCount
)

// convention declares what one family of instrumentation means by its attributes.
type convention struct {
	// keys lists each slot's attributes, the most trusted first.
	keys map[slot][]string
	// kinds reads the values, in lower case, of the attributes in keys[kind].
	kinds map[string]core.SpanKind
	// lists are the prefixes under which a list was flattened into numbered keys.
	lists []list
	// counting says how the sender of a span counts tokens. Without it, the numbers decide.
	counting func(a *attributes, s *core.Span, scope string) pricing.Counting
	// adjust does what the tables cannot. It runs on the spans that have one of the convention's keys,
	// before the slots are read.
	adjust func(a *attributes, s *core.Span)
}

// conventions is in order of trust. Those that wrap others, or are set by hand, come first.
var conventions = [...]*convention{
	&native, &openInference, &langfuse, &vercel, &genAI, &openLLMetry, &mastra, &liteLLM, &frameworks, &general,
}

// binding is what a key means.
type binding struct {
	slot       slot
	convention uint8
	// rank is lower for a more trusted key.
	rank uint16
}

var (
	bindings = map[string]binding{}
	lists    []*list
)

func init() {
	for i, c := range conventions {
		for s, keys := range c.keys {
			for j, key := range keys {
				bindings[key] = binding{slot: s, convention: uint8(i), rank: uint16(i<<8 | j)}
			}
		}
		for j := range c.lists {
			lists = append(lists, &c.lists[j])
		}
	}
}

// sameKinds reads every one of mcpd's own kinds as itself.
func sameKinds() map[string]core.SpanKind {
	kinds := map[string]core.SpanKind{}
	for _, name := range core.KindGeneric.Values() {
		kinds[name] = core.SpanKind(name)
	}
	return kinds
}

// under returns every name under every prefix.
func under(prefixes []string, names ...string) (keys []string) {
	for _, prefix := range prefixes {
		for _, name := range names {
			keys = append(keys, prefix+name)
		}
	}
	return keys
}

func isAnthropic(s *core.Span) bool {
	names := strings.ToLower(s.Provider + " " + s.Model)
	return strings.Contains(names, "anthropic") || strings.Contains(names, "claude")
}

// Package conventions says what senders mean by their attributes. Each sender is one file that holds
// a table and no code. What no table lists is read by its plain name: see plain.go.
package conventions

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/usage"
)

// Convention is the table of one family of instrumentation. Any part may be left out.
type Convention struct {
	// Keys lists each field's attributes, the most trusted first.
	Keys map[Field][]string
	// Kinds reads the values, in lower case, of the attributes in Keys[Kind].
	Kinds map[string]core.SpanKind
	// Implies gives a kind to a span that declares none and has one of these keys.
	Implies map[string]core.SpanKind
	// Fails has, for each key, the value that means failure, in any letter case.
	Fails map[string]string
	// Pauses are the exceptions that only wait for someone or steer the run, and are no failures.
	Pauses []string
	// Lists are the prefixes under which a list was flattened into numbered keys.
	Lists []List
	// Metadata are the prefixes of the application's own keys.
	Metadata []string
	// Counts are the prefixes of token counts and costs, which package usage reads by their names.
	Counts []string
	// Counting says how the sender counts tokens. The first rule that holds applies.
	Counting []CountingRule
	// Unsaid are the prefixes of keys that mean nothing by their plain names, and hold nothing said.
	Unsaid []string
	// NotProviders are the names that a framework gives in a provider's place.
	NotProviders []string
	// OwnVersion recognises, by an attribute of the resource, a service.version that is the library's.
	OwnVersion map[string]string
	// Repeats are the names of spans that only repeat another span.
	Repeats []string
	// Logs describes a sender whose steps come as log events.
	Logs *Logs
}

// List is a list that was sent as attributes named PREFIX.N.KEY, where KEY may hold further lists.
type List struct {
	Prefix string
	// Suffix, if set, selects some of the attributes. The others stay attributes.
	Suffix string
	// Field is Input, Output, one of their plain stand-ins, StepScores or RunScores.
	Field Field
	// Name says what the list is, where it is stored beside other content.
	Name string
	// Role is given to the messages that state none.
	Role string
}

// CountingRule holds for a span that meets every condition that is set.
type CountingRule struct {
	Scope string
	// Key is an attribute that the span has, with a value that starts with Prefix.
	Key, Prefix string
	// Providers are words of which the provider's name has one.
	Providers []string
	Counting  usage.Counting
}

// Logs describes a sender whose steps come as log events.
type Logs struct {
	// Prefix begins the names of its events.
	Prefix string
	// Steps gives a kind to the events that stand for a step, by the rest of their names. An event
	// is a model call only if it has counts or an error.
	Steps map[string]core.SpanKind
	// Scope begins the name of the scope whose spans repeat the events, and so are not counted.
	// Without one, events that lie in a trace are left to that trace's spans.
	Scope string
}

// all is in order of trust. Those that wrap others, or are set by hand, come first.
var all = [...]*Convention{
	&native, &openInference, &langfuse, &langSmith, &vercel, &mcp, &springAI, &genAI, &openLLMetry, &mastra,
	&laminar, &mlflow, &genkit, &liteLLM, &pydanticAI, &googleADK, &strands, &liveKit, &pipecat, &opik,
	&openAIAgents, &crewAI, &llamaIndex, &vLLM, &claudeCode, &codex, &geminiCLI, &general,
}

// ownKinds reads every one of mcpd's own kinds as itself.
func ownKinds() map[string]core.SpanKind {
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

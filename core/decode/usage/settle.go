package usage

import (
	"cmp"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// Usage returns the counts of a span whose kind, model and provider are set, or nil if there are
// none. known is how the sender counts, if anything but its numbers says so.
func (r *Report) Usage(span *core.Span, known Counting) *core.Usage {
	if !r.HasCounts() {
		return nil
	}
	r.addUnmetered()
	r.deriveSide(span.Kind)
	// One allocation holds the usage and the counts that it points to.
	block := new(struct {
		core.Usage
		counts [len(core.UsageKeys)]int64
	})
	u := &block.Usage
	for m, field := range u.Counts() {
		if r.names[m] != 0 {
			block.counts[m] = int64(r.values[m])
			*field = &block.counts[m]
		}
	}
	// Senders divide these counts, where mcpd's add up.
	in := &u.InputDetails
	if in.CacheWrite != nil {
		*in.CacheWrite = max(*in.CacheWrite-core.OrZero(in.CacheWrite5m)-core.OrZero(in.CacheWrite1h), 0)
	}
	if in.CacheReadAudio != nil {
		*in.CacheReadAudio = min(*in.CacheReadAudio, core.OrZero(in.CacheRead))
		if in.Audio != nil && r.counting != LikelyDisjoint {
			*in.Audio = max(*in.Audio-*in.CacheReadAudio, 0)
		}
	}
	mayBeAnthropic := r.cached() > 0 && (IsAnthropic(span) || span.Provider == "" && span.Model == "")
	Normalize(u, cmp.Or(known, r.likelyCounting(mayBeAnthropic)))
	addUnstatedReasoning(u, span.Model)
	return u
}

// IsAnthropic reports whether one of Anthropic's models answered.
func IsAnthropic(span *core.Span) bool {
	return mentions(span.Provider, "anthropic") || mentions(span.Model, "anthropic") || mentions(span.Model, "claude")
}

func mentions(name, word string) bool { return strings.Contains(strings.ToLower(name), word) }

// addUnmetered counts as plain tokens those that have no meter, unless the total shows that they are counted.
func (r *Report) addUnmetered() {
	if r.has(total) && r.values[total] == r.values[input]+r.values[output] {
		return
	}
	r.values[input] += r.unmetered[input] + r.values[toolInput]
	r.values[output] += r.unmetered[output]
}

// deriveSide works out the one of input and output that is missing beside a total.
func (r *Report) deriveSide(kind core.SpanKind) {
	missing, stated := input, output
	if r.has(input) {
		missing, stated = output, input
	}
	rest := r.values[total] - r.values[stated]
	isEmbedding := kind == core.KindRAGEmbedding
	isAllThatIsLeft := r.has(stated) && !r.HasDetails() || isEmbedding && missing == input
	if r.has(total) && !r.has(missing) && rest > 0 && isAllThatIsLeft {
		r.values[missing], r.names[missing] = rest, wordTokens
	}
}

// addUnstatedReasoning reads what a total has beyond input and output, for the models whose
// providers count reasoning in neither and bill it as output.
func addUnstatedReasoning(u *core.Usage, model string) {
	input, output := u.Tokens()
	beyond := core.OrZero(u.TotalTokens) - input - output
	if beyond <= 0 || u.OutputTokens == nil || core.OrZero(u.OutputDetails.Reasoning) != 0 {
		return
	}
	if mentions(model, "gemini") || mentions(model, "grok") {
		u.OutputTokens, u.OutputDetails.Reasoning, u.Reading = new(output+beyond), new(beyond), ReadReasoningAdded
	}
}

// Cost returns what the sender says the call cost, or nil.
func (r *Report) Cost() *core.Cost {
	if !r.has(inputCost) && !r.has(outputCost) && !r.has(totalCost) {
		return nil
	}
	cost := &core.Cost{Currency: core.USD, TotalCost: r.values[totalCost], IsEstimated: true}
	if !r.has(totalCost) {
		cost.TotalCost = r.values[inputCost] + r.values[outputCost]
	}
	if r.has(inputCost) {
		cost.InputCost = new(r.values[inputCost])
	}
	if r.has(outputCost) {
		cost.OutputCost = new(r.values[outputCost])
	}
	return cost
}

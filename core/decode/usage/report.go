package usage

import (
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
)

// Report is the counts and costs that one place states. The zero value is empty.
type Report struct {
	values [noMeter]float64
	names  [noMeter]Name
	ranks  [noMeter]uint16
	// unmetered sums the input and output buckets that have no meter of their own.
	unmetered [2]float64
	// counting is what the spelling suggests.
	counting Counting
}

func (r *Report) has(m meter) bool { return r.names[m] != 0 }

// HasCounts reports whether any count of the input, the output or both is stated.
func (r *Report) HasCounts() bool { return r.has(input) || r.has(output) || r.has(total) }

// HasBothSides reports whether the input and the output are both counted.
func (r *Report) HasBothSides() bool { return r.has(input) && r.has(output) }

// HasDetails reports whether there are cached or reasoning tokens.
func (r *Report) HasDetails() bool { return r.cached() > 0 || r.values[reasoning] > 0 }

// Add takes a number, unless it is out of range or the report has that count at a lower rank.
func (r *Report) Add(name Name, number float64, rank uint16) {
	m, most := name.meter(), float64(limits.Tokens)
	if m >= inputCost {
		most = limits.Cost
	}
	if m != noMeter && number >= 0 && number <= most && (!r.has(m) || rank < r.ranks[m]) {
		r.values[m], r.names[m], r.ranks[m] = number, name, rank
	}
}

const maxDepth = 5

// AddObject takes the numbers in an object, which is JSON or as Python prints it.
func (r *Report) AddObject(name Name, text string, rank uint16) {
	if !strings.ContainsAny(text, "0123456789") {
		return
	}
	if !jsonwalk.IsDocument(text) {
		text, _ = jsonwalk.FromPython(text)
	}
	var w jsonwalk.Walker
	var modality string // Gemini lists its details as {"modality": "AUDIO", "tokenCount": 9}
	var parts [noMeter]float64
	for w.Reset(text); w.Next(); {
		if w.Kind == jsonwalk.Key || len(w.Keys) == 0 || len(w.Keys) > maxDepth {
			continue
		}
		key := w.Keys[len(w.Keys)-1]
		if key == "modality" {
			modality = w.Text
			continue
		}
		if text := w.Text; text == "" || text[0] < '0' || text[0] > '9' {
			continue // parsing it would make an error, which costs more than all the rest
		}
		number, err := strconv.ParseFloat(w.Text, 64)
		if err != nil || !(number >= 0 && number <= limits.Tokens) {
			continue
		}
		member := name.below(w.Keys)
		if key == "tokenCount" || key == "token_count" {
			member = member.below([]string{modality})
		}
		r.Add(member, number, rank)
		if len(w.Keys) == 1 && member.meter() == noMeter {
			addBucket(&parts, key, number)
		}
	}
	r.takeBuckets(name, &parts, rank)
}

// below names a value in an object. Within a usage object, a foreign word makes it something else.
func (n Name) below(keys []string) Name {
	for _, key := range keys {
		next := n.then(key)
		if n.has(wordUsage|wordTokens) && next == 0 {
			return wordLimit
		}
		n = next
	}
	return n
}

// addBucket sums by side the members that have no meter, such as input_video or cache_read_cost.
func addBucket(parts *[noMeter]float64, key string, number float64) {
	switch {
	case strings.HasPrefix(key, "input_") || strings.HasPrefix(key, "cache_"):
		parts[input] += number
	case strings.HasPrefix(key, "output_"):
		parts[output] += number
	default:
		parts[total] += number
	}
}

// takeBuckets applies to an object whose members do not overlap, which calls its sides just "input" and "output".
func (r *Report) takeBuckets(name Name, parts *[noMeter]float64, rank uint16) {
	switch {
	case name == Costs && !r.has(totalCost):
		for side, m := range [...]meter{inputCost, outputCost} {
			if parts[side] > 0 {
				r.values[m], r.names[m], r.ranks[m] = min(r.values[m]+parts[side], limits.Cost), name, rank
			}
		}
		if parts[total] > 0 {
			r.Add(name, r.values[inputCost]+r.values[outputCost]+parts[total], rank)
		}
	case name == Object && r.names[input] == Object|wordInput:
		r.counting, r.unmetered = LikelyDisjoint, [2]float64{parts[input], parts[output]}
	}
}

func (r *Report) cached() float64 {
	return r.values[cacheRead] + max(r.values[cacheWrite], r.values[cacheWrite5m]+r.values[cacheWrite1h])
}

// spellsCacheAsAnthropic recognises cache_read_input_tokens and cacheCreationInputTokens.
func (r *Report) spellsCacheAsAnthropic() bool {
	const spelling = wordCache | wordInput | wordTokens
	for _, name := range [...]Name{r.names[cacheRead], r.names[cacheWrite]} {
		if name&(spelling|nested|wordDetails|wordPrompt) == spelling && name.has(wordFiller|wordWrite) {
			return !r.names[input].has(wordPrompt)
		}
	}
	return false
}

// CompleteFrom is Complete with the report in an object, which is JSON or as Python prints it.
func (r *Report) CompleteFrom(name Name, text string) {
	var other Report
	other.AddObject(name, text, 0)
	other.readAsProviders()
	r.Complete(&other)
}

// readAsProviders takes the report for a provider's own object. Anthropic's and Bedrock's count only
// fresh tokens as input. One with a total may have been through a library that changed that.
func (r *Report) readAsProviders() {
	if !r.spellsCacheAsAnthropic() || !r.has(input) {
		return
	}
	r.counting = LikelyWithoutCache
	if !r.has(total) && r.cached() > 0 {
		r.Add(wordFresh|wordTokens, r.values[input], 0)
	}
}

// Suggest says how the report's sender probably counts.
func (r *Report) Suggest(counting Counting) { r.counting = counting }

// Complete adds what another report of the same call knows besides. One whose counts are neither
// the same nor explained by its details is of something else, and is passed over.
func (r *Report) Complete(other *Report) {
	inputIsFresh := r.differs(other, input)
	outputIsText := r.differs(other, output)
	if inputIsFresh && other.values[input]+other.cached() != r.values[input] ||
		outputIsText && other.values[output]+other.values[reasoning] != r.values[output] {
		return
	}
	if inputIsFresh {
		r.Add(wordFresh|wordTokens, other.values[input], 0)
	}
	if outputIsText {
		r.Add(wordOutput|wordText|wordTokens, other.values[output], 0)
	}
	if !r.HasDetails() && !inputIsFresh && !outputIsText && (other.HasCounts() || other.HasDetails()) {
		r.counting = other.likelyCounting(false)
	}
	if !r.HasCounts() {
		r.unmetered = other.unmetered
	}
	// A library's total is often its own sum of the two counts, where the provider's covers more.
	if !inputIsFresh && other.values[total] > r.values[total] {
		r.names[total] = 0
	}
	for m := range noMeter {
		if !r.has(m) || r.values[m] == 0 && m < toolInput && other.has(m) {
			r.values[m], r.names[m] = other.values[m], other.names[m]
		}
	}
}

// differs takes a count of zero as not stated.
func (r *Report) differs(other *Report, m meter) bool {
	return r.values[m] > 0 && other.has(m) && r.values[m] != other.values[m]
}

func (r *Report) likelyCounting(mayBeAnthropic bool) Counting {
	switch {
	case r.counting != Unstated:
		return r.counting
	case r.names[output].has(wordCandidates):
		return LikelyWithoutReasoning
	case mayBeAnthropic && r.spellsCacheAsAnthropic():
		return LikelyWithoutCache // a sender that copies the names has most likely copied the counts too
	}
	return Unstated
}

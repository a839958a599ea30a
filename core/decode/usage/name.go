// Package usage reads token counts wherever they lie, and works out what they include.
//
// Every library spells its counts in its own way, but from few words: prompt_tokens,
// usageMetadata.promptTokenCount and llm.token_count.prompt all say "input" and "tokens". So a name
// is read as the set of its words, and a name with any other word, such as max_tokens, is no count.
package usage

import "strings"

// Name is the set of words in a count's name.
type Name uint32

const (
	wordInput Name = 1 << iota
	wordOutput
	wordTotal
	wordTokens
	wordUsage
	wordDetails
	wordCache
	wordWrite
	wordFresh
	wordFiveMinutes
	wordOneHour
	wordReasoning
	wordText
	wordAudio
	wordImage
	wordToolUse
	wordCost
	// wordPrompt and wordCandidates go with their synonyms, and tell whose spelling it is.
	wordPrompt
	wordCandidates
	// wordFiller says nothing.
	wordFiller
	// nested marks a name that a dot divides between "cache" and "input", as OpenTelemetry's do.
	nested
	// wordLimit is a bound or a running sum, and spoils every name beneath it.
	wordLimit
)

// Object is the name of a usage object, whose members need not say "tokens". Costs is that of an object of amounts.
const (
	Object = wordUsage
	Costs  = wordUsage | wordCost
)

var vocabulary = func() map[string]Name {
	names := map[string]Name{}
	for name, spellings := range map[Name]string{
		wordInput: "input in", wordInput | wordPrompt: "prompt",
		wordOutput: "output out completion generated generation", wordOutput | wordCandidates: "candidates candidate",
		wordTotal: "total", wordTokens: "token tokens", wordUsage: "usage", wordDetails: "detail details",
		wordCache: "cache cached", wordWrite: "write written creation",
		wordFresh: "no miss fresh uncached", wordFiveMinutes: "5m", wordOneHour: "1h",
		wordReasoning: "reasoning thoughts thought thinking", wordText: "text", wordAudio: "audio", wordImage: "image",
		wordToolUse: "tool", wordCost: "cost",
		wordFiller: "count counts read hit ephemeral content num metadata use used usd",
		wordLimit: "max limit limits ratelimit budget remaining quota price pricing rate " +
			"aggregated cumulative accumulated estimate window threshold session daily monthly lifetime",
	} {
		for word := range strings.FieldsSeq(spellings) {
			names[word] = name
		}
	}
	return names
}()

// idioms are the whole names that their words do not explain.
var idioms = map[string]Name{
	"prompt_eval_count": wordInput | wordPrompt | wordTokens, "eval_count": wordOutput | wordTokens, // Ollama
	"tool_token_count": wordLimit, // the total for Codex, and part of the input for Gemini CLI
	"billed_units":     wordUsage, // Cohere
	"estimated_cost":   wordCost,
}

// NameOf reads the last segments of an attribute's key, as far as they are a count's words.
func NameOf(key string) Name {
	var name Name
	for segment := range strings.FieldsFuncSeq(key, func(r rune) bool { return r == '.' || r == ':' }) {
		name = name.then(segment)
	}
	return name
}

// then returns the name of a member. One with a foreign word starts afresh, as a namespace does.
func (n Name) then(key string) Name {
	words, known := wordsOf(key)
	const sides = wordInput | wordOutput | wordPrompt | wordCandidates
	switch {
	case !known:
		return (n | words) & wordLimit
	case words.has(wordUsage): // what came before says where the object lies
		n &= wordLimit | wordCost
	case n.has(wordCache) || n.has(wordInput) && words.has(wordCache):
		n |= nested
	}
	if words.has(sides) {
		n &^= sides
	}
	return n | words
}

func wordsOf(key string) (words Name, known bool) {
	if idiom, ok := idioms[key]; ok {
		return idiom, true
	}
	known = true
	var room [16]byte
	word := room[:0]
	for i := 0; i <= len(key); i++ {
		isBreak := i == len(key) || key[i] == '_' || key[i] == '-'
		startsWord := !isBreak && i > 0 && isUpper(key[i]) && !isUpper(key[i-1])
		if len(word) > 0 && (isBreak || startsWord) {
			name := vocabulary[string(word)]
			words, known, word = words|name, known && name != 0, word[:0]
		}
		if !isBreak {
			word = append(word, key[i]|0x20) // lower case; digits have the bit already
		}
	}
	return words, known && words != 0
}

func isUpper(c byte) bool { return c >= 'A' && c <= 'Z' }

func (n Name) has(anyOf Name) bool { return n&anyOf != 0 }

// IsUsage reports whether the name is that of a count, a cost, or an object of them.
func (n Name) IsUsage() bool { return n.has(wordTokens|wordUsage|wordCost) && !n.has(wordLimit) }

// IsCost reports whether the name is that of an amount of money.
func (n Name) IsCost() bool { return n.has(wordCost) }

// IsDetails reports whether an object of this name divides counts that stand beside it.
func (n Name) IsDetails() bool { return n.has(wordDetails) && n.has(wordInput|wordOutput) }

// meter is a place in core.UsageKeys, or one of the further things that a name can mean.
type meter uint8

const (
	input meter = iota
	output
	total
	fresh
	cacheRead
	cacheWrite
	cacheWrite5m
	cacheWrite1h
	inputAudio
	inputImage
	outputText
	reasoning
	outputAudio
	outputImage
	cacheReadAudio

	// toolInput is what Gemini's own tools fed the model, which its count of the prompt leaves out.
	toolInput
	inputCost
	outputCost
	totalCost
	noMeter
)

func (n Name) meter() meter {
	switch {
	case !n.IsUsage():
		return noMeter
	case n.has(wordCost):
		return n.costMeter()
	case n.has(wordToolUse):
		return n.side(toolInput, noMeter, !n.has(wordDetails))
	case n.has(wordFresh):
		return fresh
	case n.has(wordFiveMinutes):
		return cacheWrite5m
	case n.has(wordOneHour):
		return cacheWrite1h
	case n.has(wordCache):
		return n.cacheMeter()
	case n.has(wordReasoning):
		return reasoning
	case n.has(wordAudio):
		return n.side(inputAudio, outputAudio, true)
	case n.has(wordImage):
		return n.side(inputImage, outputImage, true)
	case n.has(wordText): // an input's text includes what was cached, and so divides nothing
		return n.side(noMeter, outputText, true)
	case n.has(wordInput | wordOutput):
		return n.side(input, output, !n.has(wordDetails))
	case n.has(wordTotal) || n == wordUsage|wordTokens:
		return total
	}
	return noMeter
}

func (n Name) side(ofInput, ofOutput meter, applies bool) meter {
	switch {
	case !applies || n.has(wordInput) == n.has(wordOutput):
		return noMeter
	case n.has(wordInput):
		return ofInput
	}
	return ofOutput
}

func (n Name) cacheMeter() meter {
	switch {
	case n.has(wordText|wordImage) || n.has(wordAudio) && n.has(wordWrite):
		return noMeter
	case n.has(wordAudio):
		return cacheReadAudio
	case n.has(wordWrite):
		return cacheWrite
	}
	return cacheRead
}

func (n Name) costMeter() meter {
	switch {
	case n.has(wordTokens | wordCache | wordReasoning | wordAudio | wordImage | wordDetails | wordToolUse):
		return noMeter // a rate, or a part of a cost
	case n.has(wordInput | wordOutput):
		return n.side(inputCost, outputCost, true)
	}
	return totalCost
}

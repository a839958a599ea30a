package redaction

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// meaning is what lying beneath one JSON key does to a value.
type meaning struct {
	// masks are the rules that take the value as a hit.
	masks []mask
	// keywordOf and triggerOf are the rules for which the key counts as a keyword, or a trigger.
	keywordOf, triggerOf []*rule
	// spares recognises a value, directly beneath the key, that no pattern may touch. It may be nil.
	spares func(value string) bool
	// half and stem, the words before the last, match a name with its value. See pairs.go.
	half half
	stem string
	// locates says that the name half points to an element of a page, in any number of words.
	locates bool
	// describes is true of schemaWords.
	describes bool
	// headsTable says that a list beneath the key may be headings, and holdsData is true of dataKeys.
	headsTable, holdsData bool
}

// mask is a rule, and the key through which it takes a value.
type mask struct {
	*rule
	key    string
	syntax wire.Syntax
}

// keyFor returns the key through which a rule takes values, or "" if it takes none.
func (m *meaning) keyFor(r *rule) string {
	for i := 0; m != nil && i < len(m.masks); i++ {
		if m.masks[i].rule == r {
			return m.masks[i].key
		}
	}
	return ""
}

// changesValues is false if the key matters only to the keys around it.
func (m *meaning) changesValues() bool {
	return m.addsRules() || m.spares != nil || m.half == valueHalf || m.headsTable
}

// addsRules reports whether a value can have hits beneath the key that it has nowhere else.
func (m *meaning) addsRules() bool { return len(m.masks)+len(m.keywordOf)+len(m.triggerOf) > 0 }

// keyPart is a key written between stars, which counts anywhere in a key.
type keyPart struct {
	letters string
	rule    *rule
}

func isKeyPart(key string) bool { return strings.HasPrefix(key, "*") && strings.HasSuffix(key, "*") }

// keyRules works out the meaning of keys, and remembers it: senders use the same few again and again.
type keyRules struct {
	// endings, wholes and anywhere have the rules by their keys' words, run together.
	endings, wholes, anywhere map[string][]*rule
	longestKey                int
	parts                     []keyPart
	// openings has the first three letters of every key.
	openings [1 << 15]bool
	// hinted are the rules that have a pattern, and keywords or triggers.
	hinted []*rule

	seed   maphash.Seed
	recent [1 << 12]atomic.Pointer[knownKey]
}

type knownKey struct {
	key     string
	meaning *meaning
	// isQuiet is set once the key's own text has been found to have no hits.
	isQuiet atomic.Bool
}

const (
	longestRecentKey = 128
	// longestKeyName bounds the work on a text that may be a name. The splitter in core/ingest has it too.
	longestKeyName = 1 << 10
)

// fitsName reports whether a text is short, or else one run of words, as prose and encoded data are not.
func fitsName(text string) bool {
	if len(text) <= longestRecentKey {
		return true
	}
	isForeign := func(r rune) bool { return r <= ' ' || r >= utf8.RuneSelf }
	return len(text) <= longestKeyName && !strings.ContainsFunc(text, isForeign) && 3*len(wire.Words(text)) <= len(text)
}

func newKeyRules(rules []*rule) *keyRules {
	k := &keyRules{seed: maphash.MakeSeed()}
	k.endings, k.wholes, k.anywhere = map[string][]*rule{}, map[string][]*rule{}, map[string][]*rule{}
	for _, r := range rules {
		k.add(k.endings, r, r.Keys)
		k.add(k.wholes, r, r.ExactKeys)
		k.add(k.anywhere, r, r.KeysAnywhere)
		for _, key := range r.Keys {
			if isKeyPart(key) {
				k.parts = append(k.parts, keyPart{strings.Join(wire.Words(key), ""), r})
			}
		}
		if r.pattern != nil && len(r.Keywords)+len(r.Triggers) > 0 {
			k.hinted = append(k.hinted, r)
		}
	}
	return k
}

func (k *keyRules) add(table map[string][]*rule, r *rule, keys []string) {
	for _, key := range keys {
		letters := strings.Join(wire.Words(key), "")
		table[letters] = append(table[letters], r)
		k.longestKey = max(k.longestKey, len(letters))
		if len(letters) >= 3 {
			k.openings[opening(letters)] = true
		}
	}
}

// opening packs three bytes, without regard to the case of ASCII letters.
func opening(text string) int { return int(text[0]&31)<<10 | int(text[1]&31)<<5 | int(text[2]&31) }

// mayHoldKey quickly turns away most texts that hold no key. A list of ids would otherwise pay for
// a lookUp each, and push the real keys out of recent.
func (k *keyRules) mayHoldKey(text string) bool {
	for ; len(text) >= 3; text = text[1:] {
		if text[0] > '9' && k.openings[opening(text)] {
			return true
		}
	}
	return false
}

// lookUp returns nil for a key that means nothing.
func (k *keyRules) lookUp(key string) *meaning { return k.known(key).meaning }

func (k *keyRules) known(key string) *knownKey {
	slot := &k.recent[maphash.Comparable(k.seed, key)%uint64(len(k.recent))]
	if recent := slot.Load(); recent != nil && recent.key == key {
		return recent
	}
	key = strings.Clone(key)
	known := &knownKey{key: key, meaning: k.workOut(key)}
	if len(key) <= longestRecentKey {
		slot.Store(known)
	}
	return known
}

func (k *keyRules) workOut(key string) *meaning {
	// The key "[redacted email]" must not mask what the key that it replaced did not.
	// Nor may a plugin come to judge its values otherwise.
	isRedacted := false
	if marker := strings.LastIndex(key, markerOpening); marker >= 0 && anyMarker.MatchString(key[marker:]) {
		_, rest, _ := strings.Cut(key[marker:], "]")
		key, isRedacted = "redacted "+rest, true
	}
	words := wire.Words(key)
	m := meaning{spares: sparing(words), describes: slices.Contains(schemaWords, key)}
	m.headsTable = headsTable(words)
	m.holdsData = slices.Contains(dataKeys, key)
	if last := len(words) - 1; last >= 0 {
		m.half, m.stem = halves[words[last]], strings.Join(words[:last], "")
		m.locates = slices.Contains(locatorWords, words[last])
	}
	for _, r := range k.rulesFor(words) {
		if m.keyFor(r) == "" && (!isRedacted || !r.Decides) {
			m.masks = append(m.masks, mask{rule: r, key: k.excerpt(key, r)})
		}
	}

	spaced, lower := " "+strings.Join(words, " ")+" ", strings.ToLower(key)
	spacedBytes, lowerBytes := bytesOf(spaced), bytesOf(lower)
	for _, r := range k.hinted {
		if r.keywords.anyIn(spaced, spacedBytes) {
			m.keywordOf = append(m.keywordOf, r)
		}
		if r.lowerTriggers.anyIn(lower, lowerBytes) {
			m.triggerOf = append(m.triggerOf, r)
		}
	}
	if !m.changesValues() && m.half == 0 && !m.describes && !m.holdsData {
		return nil
	}
	return new(m)
}

// tail bounds what a plugin is told of a key, since it is told so with every value beneath it.
func tail(key string) string {
	start := max(0, len(key)-longestRecentKey)
	for !isBoundary(key, start) {
		start++
	}
	return key[start:]
}

// excerpt is tail, but keeps the rule's word wherever it stands in a long name. The name's end stays too,
// since that may say that it only describes a secret.
func (k *keyRules) excerpt(key string, r *rule) string {
	const step = longestRecentKey / 2
	if len(key) <= longestRecentKey || !fitsName(key) {
		return tail(key)
	}
	for end := len(key); end > 0; end -= step {
		if part := tail(key[:end]); slices.Contains(k.rulesFor(wire.Words(part)), r) {
			return part + key[max(end, len(key)-step):]
		}
	}
	return tail(key)
}

// rulesFor returns the rules that have a key of these words. Some may repeat.
func (k *keyRules) rulesFor(words []string) []*rule {
	joined := strings.Join(words, "")
	rules := slices.Clone(k.wholes[joined])
	for _, part := range k.parts {
		if strings.Contains(joined, part.letters) {
			rules = append(rules, part.rule)
		}
	}
	// A small number at the end counts the values, as in password2 or a flattened list's api_keys.0.
	// A large one makes the key an id, as in credit_card_4421486.
	last := len(words) - 1
	isCounted := last > 0 && len(words[last]) <= 3 && isDigits(words[last])
	end := 0
	for i, word := range words {
		end += len(word)
		for first, start := i, end; first >= 0 && end-start < k.longestKey; first-- {
			start -= len(words[first])
			rules = append(rules, k.anywhere[joined[start:end]]...)
			if i == last || i == last-1 && isCounted {
				rules = append(rules, k.endings[joined[start:end]]...)
			}
		}
	}
	return rules
}

package redaction

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync/atomic"
)

// meaning is what lying beneath one JSON key does to a value.
type meaning struct {
	// masks are the rules that take the value as a hit.
	masks []*rule
	// keywordOf and triggerOf are the rules for which the key counts as a keyword, or a trigger.
	keywordOf, triggerOf []*rule
	// spares recognises a value, directly beneath the key, that no pattern may touch. It may be nil.
	spares func(value string) bool
	// half and stem, the words before the last, match a name with its value. See pairs.go.
	half half
	stem string
	// describes is true of schemaWords.
	describes bool
}

// changesValues is false if the key matters only to the keys around it.
func (m *meaning) changesValues() bool {
	return len(m.masks)+len(m.keywordOf)+len(m.triggerOf) > 0 || m.spares != nil || m.half == valueHalf
}

// keyPart is a key written between stars, which counts anywhere in a key.
type keyPart struct {
	letters string
	rule    *rule
}

func isKeyPart(key string) bool { return strings.HasPrefix(key, "*") && strings.HasSuffix(key, "*") }

// keyRules works out the meaning of keys, and remembers it: senders use the same few again and again.
type keyRules struct {
	// endings and wholes have the rules by their keys' words, run together.
	endings, wholes map[string][]*rule
	longestEnding   int
	parts           []keyPart
	// hinted are the rules that have a pattern, and keywords or triggers.
	hinted []*rule

	seed   maphash.Seed
	recent [1 << 12]atomic.Pointer[recentKey]
}

type recentKey struct {
	key     string
	meaning *meaning
}

const longestRecentKey = 128

func newKeyRules(rules []*rule) *keyRules {
	k := &keyRules{endings: map[string][]*rule{}, wholes: map[string][]*rule{}, seed: maphash.MakeSeed()}
	for _, r := range rules {
		for _, key := range r.Keys {
			ending := strings.Join(wordsOf(key), "")
			if isKeyPart(key) {
				k.parts = append(k.parts, keyPart{ending, r})
			}
			k.endings[ending], k.longestEnding = append(k.endings[ending], r), max(k.longestEnding, len(ending))
		}
		for _, key := range r.ExactKeys {
			whole := strings.Join(wordsOf(key), "")
			k.wholes[whole] = append(k.wholes[whole], r)
		}
		if r.pattern != nil && len(r.Keywords)+len(r.Triggers) > 0 {
			k.hinted = append(k.hinted, r)
		}
	}
	return k
}

// lookUp returns nil for a key that means nothing.
func (k *keyRules) lookUp(key string) *meaning {
	if len(key) > longestRecentKey {
		return k.workOut(key)
	}
	slot := &k.recent[maphash.String(k.seed, key)%uint64(len(k.recent))]
	recent := slot.Load()
	if recent == nil || recent.key != key {
		recent = &recentKey{strings.Clone(key), k.workOut(key)}
		slot.Store(recent)
	}
	return recent.meaning
}

func (k *keyRules) workOut(key string) *meaning {
	// The key "[redacted email]" must not mask what the key that it replaced did not.
	key = anyMarker.ReplaceAllLiteralString(key, " redacted ")
	words := wordsOf(key)
	joined := strings.Join(words, "")
	m := meaning{masks: slices.Clone(k.wholes[joined]), spares: sparing(words), describes: slices.Contains(schemaWords, key)}
	if last := len(words) - 1; last >= 0 {
		m.half, m.stem = halves[words[last]], strings.Join(words[:last], "")
	}
	for _, part := range k.parts {
		if strings.Contains(joined, part.letters) {
			m.masks = append(m.masks, part.rule)
		}
	}
	m.masks = k.appendEndings(m.masks, words)
	// A small number at the end counts the values, as in password2 or a flattened list's api_keys.0.
	// A large one makes the key an id, as in credit_card_4421486.
	if last := len(words) - 1; last > 0 && len(words[last]) <= 3 && isDigits(words[last]) {
		m.masks = k.appendEndings(m.masks, words[:last])
	}

	spaced, lower := " "+strings.Join(words, " ")+" ", strings.ToLower(key)
	for _, r := range k.hinted {
		if r.hasKeyword(spaced) {
			m.keywordOf = append(m.keywordOf, r)
		}
		if slices.ContainsFunc(r.Triggers, func(trigger string) bool { return strings.Contains(lower, strings.ToLower(trigger)) }) {
			m.triggerOf = append(m.triggerOf, r)
		}
	}
	if !m.changesValues() && m.half == 0 && !m.describes {
		return nil
	}
	return new(m)
}

func (k *keyRules) appendEndings(masks []*rule, words []string) []*rule {
	ending := ""
	for i := len(words) - 1; i >= 0 && len(ending) < k.longestEnding; i-- {
		ending = words[i] + ending
		for _, r := range k.endings[ending] {
			if !slices.Contains(masks, r) {
				masks = append(masks, r)
			}
		}
	}
	return masks
}

package redaction

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/plugins/redaction/patterns"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// Redactor is one plugin's rules, checked and compiled.
type Redactor struct {
	name   string
	plugin Plugin
	rules  []*rule
	poison poison
}

type rule struct {
	wire.Rule
	redactor *Redactor
	// index is the rule's place in its plugin's manifest.
	index int
	// keyWords finds the rule's keys in text that is not JSON.
	pattern, triggers, keyWords *patterns.Pattern
	value                       *regexp.Regexp
	// hasKeyParts says that one of its keys may end in the middle of a word.
	hasKeyParts bool
	// keywords are in the form that spacedWords gives.
	keywords needles
	// lowerTriggers are the triggers in small letters.
	lowerTriggers needles
}

// validName keeps a marker recognisable, and safe to put in JSON as it is.
var validName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,63}$`)

// Compile checks the rules that a plugin declares.
func Compile(name string, plugin Plugin, declared []wire.Rule) (*Redactor, error) {
	if len(declared) == 0 || len(declared) > limits.PluginRules {
		return nil, fmt.Errorf("a redactor needs from 1 to %d rules, and it has %d", limits.PluginRules, len(declared))
	}
	redactor := &Redactor{name: name, plugin: plugin}
	for i, d := range declared {
		r := &rule{Rule: d, redactor: redactor, index: i}
		if err := r.check(); err != nil {
			return nil, fmt.Errorf("its rule %q %w", d.Name, err)
		}
		if err := r.compile(); err != nil {
			return nil, fmt.Errorf("its rule %q has %w", d.Name, err)
		}
		redactor.rules = append(redactor.rules, r)
	}
	return redactor, nil
}

func (r *rule) check() error {
	findsText := r.Pattern != "" || len(r.Triggers) > 0
	hasNoWord := func(text string) bool { return len(wire.Words(text)) == 0 }
	switch {
	case !validName.MatchString(r.Name) || r.Name == failedName:
		return errors.New(
			"needs a name of up to 64 letters, digits, dots, dashes and underscores, other than " + failedName,
		)
	case !findsText && !r.AllText && len(r.allKeys()) == 0:
		return errors.New("looks for nothing: give it a pattern, triggers or keys")
	case findsText && r.AllText:
		return errors.New("asks for all text, so it can have no pattern or triggers")
	case r.Pattern == "" && len(r.Keywords) > 0:
		return errors.New("has keywords but no pattern")
	case r.AllText && !r.Decides:
		return errors.New("would redact everything: it asks for all text, and decides nothing")
	case (r.Assignments || r.ValuePattern != "") && len(r.allKeys()) == 0:
		return errors.New("has assignments or a value pattern, but no keys")
	case r.Assignments && r.masksOutright():
		return errors.New("would redact code and prose: it asks for assignments, and checks no value")
	case slices.Contains(r.Triggers, ""):
		return errors.New("has an empty trigger")
	case slices.ContainsFunc(slices.Concat(r.Keywords, r.allKeys()), hasNoWord):
		return errors.New("has a key or keyword without a letter or digit")
	}
	return nil
}

func (r *rule) compile() (err error) {
	r.keywords = needlesOf(r.Keywords, spacedWords)
	r.lowerTriggers = needlesOf(r.Triggers, strings.ToLower)
	if r.Pattern != "" {
		if r.pattern, err = patterns.Compile(r.Pattern, wire.SecretGroup); err != nil {
			return fmt.Errorf("a bad pattern: %w", err)
		}
	}
	if len(r.Triggers) > 0 {
		if r.triggers, err = patterns.Compile(anyOf(r.Triggers, regexp.QuoteMeta), ""); err != nil {
			return fmt.Errorf("bad triggers: %w", err)
		}
		if r.pattern != nil {
			r.pattern = r.pattern.Apart()
		}
	}
	if keys := r.allKeys(); len(keys) > 0 {
		spelling := func(key string) string { return strings.Join(wire.Words(key), `[-_. ]?`) }
		if r.keyWords, err = patterns.Compile(anyOf(keys, spelling), ""); err != nil {
			return fmt.Errorf("bad keys: %w", err)
		}
		r.keyWords = r.keyWords.Located()
		r.hasKeyParts = slices.ContainsFunc(r.Keys, isKeyPart)
	}
	if r.ValuePattern != "" {
		if r.value, err = regexp.Compile(r.ValuePattern); err != nil {
			return fmt.Errorf("a bad value pattern: %w", err)
		}
	}
	return nil
}

func (r *rule) allKeys() []string { return slices.Concat(r.Keys, r.ExactKeys, r.KeysAnywhere) }

// masksOutright reports whether the rule's keys mask a value whatever it is.
func (r *rule) masksOutright() bool { return !r.Decides && r.ValuePattern == "" }

// admits reports whether a value beneath one of the rule's keys is a hit.
func (r *rule) admits(value string) bool { return r.value == nil || r.value.MatchString(value) }

// anyOf returns an expression for any of the texts, in any letter case.
func anyOf(texts []string, expressionFor func(string) string) string {
	choices := make([]string, len(texts))
	for i, text := range texts {
		choices[i] = expressionFor(text)
	}
	return "(?i:" + strings.Join(choices, "|") + ")"
}

// hasKeyword takes text in the form that spacedWords gives.
func (r *rule) hasKeyword(text string) bool { return r.keywords.anyIn(text, bytesOf(text)) }

// spacedWords puts a space around each word, so that a substring of the result is a row of whole words.
func spacedWords(text string) string { return " " + strings.Join(wire.Words(text), " ") + " " }

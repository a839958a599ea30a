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
	index                         int
	pattern, triggers, quotedKeys *patterns.Pattern
	// keywords are in the form that spacedWords gives.
	keywords []string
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
	hasNoWord := func(text string) bool { return len(wordsOf(text)) == 0 }
	switch {
	case !validName.MatchString(r.Name) || r.Name == failedName:
		return errors.New("needs a name of up to 64 letters, digits, dots, dashes and underscores, other than " + failedName)
	case !findsText && !r.AllText && len(r.Keys)+len(r.ExactKeys) == 0:
		return errors.New("looks for nothing: give it a pattern, triggers or keys")
	case findsText && r.AllText:
		return errors.New("asks for all text, so it can have no pattern or triggers")
	case r.Pattern == "" && len(r.Keywords) > 0:
		return errors.New("has keywords but no pattern")
	case r.AllText && !r.Decides:
		return errors.New("would redact everything: it asks for all text, and decides nothing")
	case slices.Contains(r.Triggers, ""):
		return errors.New("has an empty trigger")
	case slices.ContainsFunc(slices.Concat(r.Keywords, r.Keys, r.ExactKeys), hasNoWord):
		return errors.New("has a key or keyword without a letter or digit")
	}
	return nil
}

func (r *rule) compile() (err error) {
	for _, keyword := range r.Keywords {
		r.keywords = append(r.keywords, spacedWords(keyword))
	}
	if r.Pattern != "" {
		if r.pattern, err = patterns.Compile(r.Pattern, wire.SecretGroup); err != nil {
			return fmt.Errorf("a bad pattern: %w", err)
		}
	}
	if len(r.Triggers) > 0 {
		if r.triggers, err = patterns.Compile(anyOf(r.Triggers, regexp.QuoteMeta), ""); err != nil {
			return fmt.Errorf("bad triggers: %w", err)
		}
	}
	if keys := slices.Concat(r.Keys, r.ExactKeys); len(keys) > 0 {
		if r.quotedKeys, err = patterns.Compile(quotedKeyPattern(keys), keyEndGroup); err != nil {
			return fmt.Errorf("bad keys: %w", err)
		}
	}
	return nil
}

// anyOf returns an expression for any of the texts, in any letter case.
func anyOf(texts []string, expressionFor func(string) string) string {
	choices := make([]string, len(texts))
	for i, text := range texts {
		choices[i] = expressionFor(text)
	}
	return "(?i:" + strings.Join(choices, "|") + ")"
}

// hasKeyword takes text in the form that spacedWords gives.
func (r *rule) hasKeyword(text string) bool {
	return slices.ContainsFunc(r.keywords, func(keyword string) bool { return strings.Contains(text, keyword) })
}

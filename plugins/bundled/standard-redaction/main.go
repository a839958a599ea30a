// Command standard-redaction is the redactor that mcpd runs by default. docs/redaction.md lists its
// rules. A false hit removes words that someone will search for, so most rules check what they find.
package main

import (
	"errors"
	"slices"
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func init() {
	sdk.Register(sdk.Plugin{
		Version:     "2.0.0",
		Description: "Masks secrets, e-mail addresses, phone numbers, cards, IBANs and social security numbers.",
		Configure:   configure,
	})
}

func main() {}

func configure(p *sdk.Plugin, text []byte) error {
	s, err := readSettings(text)
	if err != nil {
		return errors.New(err.Error() + " (the settings are disable, keys and patterns)")
	}

	// Where hits overlap the earlier rule names the marker, so the more telling ones come first.
	p.Rules = slices.Concat(tokenRules, placedRules, personalRules(), namedSecretRules())
	if err := disable(p, s.disable); err != nil {
		return err
	}
	for _, own := range s.patterns {
		if own.Pattern == "" {
			return errors.New("each of patterns needs a name and a pattern")
		}
		p.Rules = append(p.Rules, own)
	}
	if len(s.keys) > 0 {
		p.Rules = append(p.Rules, customKeys(s.keys))
	}
	if len(p.Rules) == 0 {
		return errors.New("every rule is disabled: use --disable-plugin standard-redaction instead")
	}
	return nil
}

func disable(p *sdk.Plugin, names []string) error {
	var known []string
	for _, rule := range p.Rules {
		known = append(known, rule.Name)
	}
	slices.Sort(known)
	known = slices.Compact(known)
	for _, name := range names {
		if !slices.Contains(known, name) {
			return errors.New("disable names the unknown rule " + name + "; the rules are " + strings.Join(known, ", "))
		}
	}
	p.Rules = slices.DeleteFunc(p.Rules, func(rule sdk.Rule) bool { return slices.Contains(names, rule.Name) })
	return nil
}

package sdk

import "github.com/mcpd/mcpd/sdk-plugin/wire"

// Rule is one kind of thing to redact. The server finds what the rule describes, at native speed;
// the rule decides, if it has Check or Find; and what it accepts becomes "[redacted NAME]".
type Rule struct {
	// Name has up to 64 letters, digits, dots, dashes and underscores. Rules may share one.
	Name string

	// Pattern is an RE2 expression. Each match is a hit, or only its group (?P<secret>...) if it has one.
	Pattern string
	// Triggers confine the rule to texts that hold one of these, in any letter case.
	// Without a Pattern, such a text is a hit as a whole.
	Triggers []string
	// Keywords confine Pattern to matches that come shortly after one of these words, or lie beneath
	// a JSON key that has one in it.
	Keywords []string
	// AllText makes every key, string and number a hit. It slows all ingest; prefer a Pattern.
	AllText bool

	// Keys make a hit of every value beneath a JSON key that ends with one of them, whatever the
	// punctuation and case: "api_key" covers openaiApiKey and X-API-KEY. ExactKeys must be the whole key.
	// One of Keys that is written between stars, as "*badge*", counts anywhere in a key.
	Keys, ExactKeys []string
	// KeysAnywhere count as whole words anywhere in a key: "pass" covers DB_PASS_PROD, and not passenger.
	KeysAnywhere []string
	// ValuePattern is an RE2 expression that confines the keys to the values in which it matches.
	ValuePattern string
	// Assignments makes the keys count outside JSON too: in a shell, YAML, XML, a URL, source code or a
	// sentence. Much of what that finds is no value at all, so the rule needs a Check or a ValuePattern.
	Assignments bool

	// Check says whether to redact a hit. Without Check or Find, every hit is redacted.
	Check func(Hit) bool
	// Find picks the parts of a hit's Text to redact. It sees only hits that pass Check.
	Find func(Hit) []Range
}

// Hit is a stretch of text that a rule asked for, with up to 64 bytes from each side of it.
type Hit struct {
	Before, Text, After string
	// Key is the key that made Text a hit, if one did. Where Text lies deeper than directly beneath it,
	// Member is the innermost key.
	Key, Member string
	Syntax      Syntax
}

// Syntax says how firmly a value is tied to its key.
type Syntax = wire.Syntax

// The syntaxes, which package wire explains.
const (
	Literal  = wire.Literal
	Bare     = wire.Bare
	Adjacent = wire.Adjacent
)

// Words splits a key as the server does: "openAIKey2" gives open, ai, key and 2.
func Words(key string) []string { return wire.Words(key) }

// Range is the bytes from Start up to End of a hit's Text. It must not split a character.
type Range struct{ Start, End int }

func (r *Rule) decide(hit Hit) []Range {
	if r.Check != nil && !r.Check(hit) {
		return nil
	}
	if r.Find != nil {
		return r.Find(hit)
	}
	return []Range{{0, len(hit.Text)}}
}

func (p *Plugin) declareRules(manifest *wire.Manifest) {
	if len(p.Rules) > 0 {
		manifest.Abilities = append(manifest.Abilities, wire.Redaction)
	}
	for _, r := range p.Rules {
		manifest.Rules = append(manifest.Rules, wire.Rule{
			Name: r.Name, Pattern: r.Pattern, Triggers: r.Triggers, Keywords: r.Keywords, AllText: r.AllText,
			Keys: r.Keys, ExactKeys: r.ExactKeys, Decides: r.Check != nil || r.Find != nil,
			KeysAnywhere: r.KeysAnywhere, ValuePattern: r.ValuePattern, Assignments: r.Assignments,
		})
	}
}

func (p *Plugin) redact(request string) (wire.Record, error) {
	var hits wire.Hits
	if err := wire.Decode(request, &hits); err != nil {
		return nil, err
	}
	verdict := &wire.Verdict{Checked: len(hits)}
	for i, hit := range hits {
		asked := Hit{hit.Before, hit.Text, hit.After, hit.Key, hit.Member, hit.Syntax}
		for _, part := range p.Rules[hit.Rule].decide(asked) {
			verdict.Edits = append(verdict.Edits, wire.Edit{Hit: i, Start: part.Start, End: part.End})
		}
	}
	return verdict, nil
}

package otlp

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/decode/usage"
)

// counts is what a span's attributes say of its usage.
type counts struct {
	// listed lies under a convention's prefix, and plain under any other.
	listed, plain usage.Report
	hasPlain      bool
	// isOwnCost says that the cost is under mcpd's own key, or an operator's.
	isOwnCost bool
}

func (c *counts) any() bool { return c.listed.HasCounts() || c.plain.HasCounts() }

// readCounts takes the numbers first. Each object then adds what it knows besides.
func (a *attributes) readCounts(c *counts) {
	hasObjects := false
	for i := range a.all {
		at := &a.all[i]
		if at.field < conventions.Count || at.field > conventions.ProviderObject {
			continue
		}
		m := at.meaning
		var number float64
		isNumber := false
		if at.field == conventions.Count && !strings.HasPrefix(at.raw, "{") {
			number, isNumber = at.number()
		}
		switch {
		case isNumber:
			c.of(m).Add(m.Count, number, m.Rank)
			c.isOwnCost = c.isOwnCost || m.Rank < conventions.OwnRanks && m.Count.IsCost()
		case m.Count.IsDetails():
			c.of(m).AddObject(m.Count, at.text(), m.Rank)
		default:
			hasObjects = true
		}
	}
	for i := 0; hasObjects && i < len(a.all); i++ {
		at := &a.all[i]
		if name, ok := objectName(at); ok {
			c.of(at.meaning).CompleteFrom(name, at.text())
		}
	}
}

func (c *counts) of(m *conventions.Meaning) *usage.Report {
	if m.Rank >= conventions.PlainRank {
		c.hasPlain = true
		return &c.plain
	}
	return &c.listed
}

func objectName(at *attribute) (usage.Name, bool) {
	switch at.field {
	case conventions.UsageObject:
		return usage.Object, true
	case conventions.CostObject:
		return usage.Costs, true
	case conventions.ProviderObject:
		return 0, true
	}
	return at.meaning.Count, at.field == conventions.Count && at.isObject() && !at.meaning.Count.IsDetails()
}

// setUsage takes plain names only where they can hardly mean anything else.
func (d *decoder) setUsage(s *core.Span, c *counts) {
	if !d.attrs.hasCounts {
		return
	}
	if c.hasPlain && (s.Kind.IsModel() || s.Kind == core.KindRAGEmbedding || s.Model != "" || c.plain.HasBothSides()) {
		if c.plain.HasDetails() && usage.IsAnthropic(s) {
			c.plain.Suggest(usage.LikelyWithoutCache)
		}
		c.listed.Complete(&c.plain)
	}
	var known usage.Counting
	if c.listed.HasDetails() {
		known = d.counting(s)
	}
	s.Usage, s.Cost = c.listed.Usage(s, known), c.listed.Cost()
	if s.Cost != nil && s.Cost.TotalCost == 0 && !c.isOwnCost && !d.attrs.mayBeFree(s) {
		s.Cost = nil // many senders write zero for a price that they do not know
	}
	if s.Cost != nil && !c.isOwnCost && d.attrs.namesOtherMoney() {
		s.Cost = nil // the book's price is nearer than yen or cents taken for dollars
	}
	*c = counts{}
}

var (
	moneyKeys = []string{"currency", "cost_unit", "cost.unit"}
	dollars   = []string{"usd", "$", "dollar", "dollars"}
)

// namesOtherMoney reports whether the attributes say that a cost is not in US dollars. Their keys'
// first segment tells the currency of a cost from that of an order.
func (a *attributes) namesOtherMoney() bool {
	inOtherMoney := map[string]bool{}
	for i := range a.all {
		at := &a.all[i]
		isUnit := slices.ContainsFunc(moneyKeys, func(end string) bool { return strings.HasSuffix(at.key, end) })
		if isUnit && at.meaning.MetadataAt == 0 && !slices.Contains(dollars, strings.ToLower(plainText(at.text()))) {
			inOtherMoney[firstSegment(at.key)] = true
		}
	}
	return len(inOtherMoney) > 0 && slices.ContainsFunc(a.all, func(at attribute) bool {
		return at.meaning.Count.IsCost() && inOtherMoney[firstSegment(at.key)]
	})
}

// firstSegment includes its dot, and is empty for a key that has none.
func firstSegment(key string) string { return key[:strings.IndexByte(key, '.')+1] }

func (a *attributes) mayBeFree(s *core.Span) bool {
	input, output := s.Usage.Tokens()
	return input+output == 0 && !s.Kind.IsModel() || strings.EqualFold(a.text(conventions.CacheHit), "true") ||
		strings.HasSuffix(s.Model, ":free")
}

func (d *decoder) counting(s *core.Span) usage.Counting {
	if stated, ok := d.Counting[d.group.scopeName]; ok {
		return stated
	}
	for _, rule := range conventions.CountingRules {
		if rule.Scope != "" && rule.Scope != d.group.scopeName {
			continue
		}
		isProvider := func(word string) bool { return strings.Contains(s.Provider, word) }
		if rule.Providers != nil && !slices.ContainsFunc(rule.Providers, isProvider) {
			continue
		}
		if rule.Key == "" {
			return rule.Counting
		}
		if found := d.attrs.find(rule.Key); !found.isEmpty() && strings.HasPrefix(found.raw, rule.Prefix) {
			return rule.Counting
		}
	}
	return usage.Unstated
}

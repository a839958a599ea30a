// Package redaction applies plugins' rules to JSON documents. It finds what the rules describe in one
// native pass, asks a plugin only about the hits that it wants to decide, and fails closed.
package redaction

import (
	"context"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/plugins/redaction/patterns"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// Plugin is the part of a plugin that the engine calls.
type Plugin interface {
	// Call fails with core.ErrUnavailable if the plugin cannot be run.
	Call(ctx context.Context, ability string, request, reply wire.Record) error
	// Reject records that a reply was unacceptable, and returns that as an error.
	Reject(reason string) error
}

// Engine is a fixed chain of redactors. It is safe for concurrent use.
//
// Every redactor sees the text as it was sent, so none can hide something from another. Where hits
// overlap, one marker replaces them all, and is named after the rule that comes first in the chain.
type Engine struct {
	redactors []*Redactor
	// order is each rule's place in the chain.
	order map[*rule]int
	// names are the rules' names, which tell a marker from text that only looks like one.
	names   map[string]bool
	allText []*rule
	keys    *keyRules
	quiet   quietDocuments

	scanners *scanners
	// roles says what each of the scanners' patterns is for.
	roles []role
	// patternOf has the number of each rule's own pattern.
	patternOf map[*rule]int
}

// role is a pattern's use.
type role struct {
	rule  *rule
	finds purpose
	// fields is set if that is findsFields.
	fields *fieldSyntax
}

type purpose uint8

const (
	findsMatches purpose = iota
	findsTriggers
	findsKeys
	// These belong to no rule.
	findsEscapes
	findsStructures
	findsFields
)

// New chains redactors in the order given.
func New(redactors ...*Redactor) *Engine {
	e := &Engine{redactors: redactors, order: map[*rule]int{}, names: map[string]bool{failedName: true}}
	e.patternOf = map[*rule]int{}
	var list []*patterns.Pattern
	var rules []*rule
	add := func(p *patterns.Pattern, r role) {
		if p != nil {
			list = append(list, p)
			e.roles = append(e.roles, r)
		}
	}
	for _, redactor := range redactors {
		for _, r := range redactor.rules {
			e.order[r] = len(rules)
			e.names[r.Name] = true
			rules = append(rules, r)
			if r.AllText {
				e.allText = append(e.allText, r)
			}
			e.patternOf[r] = len(list)
			add(r.pattern, role{rule: r, finds: findsMatches})
			add(r.triggers, role{rule: r, finds: findsTriggers})
			add(r.keyWords, role{rule: r, finds: findsKeys})
		}
	}
	add(escapeOpenings, role{finds: findsEscapes})
	add(structureOpenings, role{finds: findsStructures})
	for i, s := range fieldSyntaxes {
		add(s.opening, role{finds: findsFields, fields: &fieldSyntaxes[i]})
	}
	e.scanners = newScanners(patterns.NewSet(list))
	e.keys = newKeyRules(rules)
	return e
}

// WatchesKey reports whether lying beneath key can change how a value is redacted.
func (e *Engine) WatchesKey(key string) bool {
	m := e.keys.lookUp(key)
	return m != nil && m.changesValues()
}

// Hit names the rule behind one redaction.
type Hit = core.RedactionHit

// Report says what a call of Redact did.
type Report struct {
	Hits      []Hit
	Addresses []core.MaskedAddress
	// Failure is the first failure of a plugin that left core.RedactionFailed in place of a text.
	Failure error
}

// mostRounds bounds how often a text is gone over. Removing one thing can uncover another, by
// making a word boundary for it; going on until nothing changes is what makes redaction idempotent.
const mostRounds = 8

// Redact does what core.Rules asks of it.
func (e *Engine) Redact(ctx context.Context, docs []string) (Report, error) {
	j := &job{Engine: e}
	found := map[int][]*site{}
	j.scanning(func() {
		for i, doc := range docs {
			j.doc = i
			j.expectsPlacements = false
			if sites := j.document(doc, 0); sites != nil {
				found[i] = sites
			} else {
				e.quiet.note(doc)
			}
		}
	})
	for round := 1; len(j.hits) > 0; round++ {
		if err := j.decide(ctx); err != nil {
			return Report{}, err
		}
		if changed := j.applyCuts(); round < mostRounds && len(changed) > 0 {
			j.scanning(func() { j.findAgain(changed) })
		}
	}
	for i, sites := range found {
		docs[i], _ = splice(docs[i], sites)
	}
	return j.report, nil
}

// scanning lends the job a scanner. It is never held while a plugin runs.
func (j *job) scanning(scan func()) {
	j.scanner = j.scanners.take()
	defer j.scanners.giveBack(j.scanner)
	scan()
}

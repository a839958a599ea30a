package redaction

import (
	"context"
	"errors"
	"hash/maphash"
	"strings"
	"sync"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/plugins/redaction/patterns"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

const (
	// batchBytes is about how much goes to a plugin in one call, counting hitOverhead for each hit.
	batchBytes  = 64 << 10
	hitOverhead = 32
	// mostWasted is how long one job may spend on calls that fail before it gives up for now.
	mostWasted = 7 * time.Second
)

// decide turns the hits into cuts, asking the plugins that want to be asked.
func (j *job) decide(ctx context.Context) error {
	for _, h := range j.hits {
		if !h.rule.Decides {
			j.cut(h, 0, h.End-h.Start)
		}
	}
	for _, redactor := range j.redactors {
		var batch []hit
		size := 0
		for i, h := range j.hits {
			if h.rule.redactor == redactor && h.rule.Decides {
				if cause := redactor.poison.causeFor(h); cause != nil {
					j.fail(h, cause)
				} else {
					batch = append(batch, h)
					size += h.End - h.Start + len(h.key) + len(h.member) + 2*wire.Surroundings + hitOverhead
				}
			}
			if size >= batchBytes || size > 0 && i == len(j.hits)-1 {
				if err := j.decideBatch(ctx, redactor, batch); err != nil {
					return err
				}
				batch, size = batch[:0], 0
			}
		}
	}
	return nil
}

// decideBatch tries the hits of a failed batch one by one, so that only the guilty text is lost.
func (j *job) decideBatch(ctx context.Context, redactor *Redactor, batch []hit) error {
	if err := j.ask(ctx, redactor, batch); err == nil || errors.Is(err, core.ErrUnavailable) {
		return err
	}
	for i, h := range batch {
		if h.site.failed {
			continue
		}
		cause := redactor.poison.causeFor(h)
		if cause == nil {
			cause = j.ask(ctx, redactor, batch[i:i+1])
		}
		if errors.Is(cause, core.ErrUnavailable) {
			return cause
		}
		if cause != nil {
			redactor.poison.remember(h, cause)
			j.fail(h, cause)
		}
	}
	return nil
}

func (j *job) fail(h hit, cause error) {
	h.site.failed = true
	if j.report.Failure == nil {
		j.report.Failure = cause
	}
}

// ask makes one call, and takes all of its edits or none.
func (j *job) ask(ctx context.Context, redactor *Redactor, batch []hit) error {
	if j.wasted > mostWasted {
		return core.Errorf(
			core.ErrUnavailable,
			"the plugin %s keeps failing, so nothing can be redacted for now",
			redactor.name,
		)
	}
	request := make(wire.Hits, len(batch))
	for i, h := range batch {
		request[i] = h.onWire()
	}
	var verdict wire.Verdict
	began := time.Now()
	if err := redactor.plugin.Call(ctx, wire.Redaction, &request, &verdict); err != nil {
		j.wasted += time.Since(began)
		return err
	}
	if fault := faultIn(verdict, request); fault != "" {
		return redactor.plugin.Reject(fault)
	}
	for _, edit := range verdict.Edits {
		j.cut(batch[edit.Hit], edit.Start, edit.End)
	}
	return nil
}

func faultIn(verdict wire.Verdict, request wire.Hits) string {
	if verdict.Checked != len(request) {
		return "it did not check every hit"
	}
	for _, edit := range verdict.Edits {
		if edit.Hit < 0 || edit.Hit >= len(request) {
			return "it edited a hit that was not sent"
		}
		text := request[edit.Hit].Text
		if edit.Start < 0 || edit.Start > edit.End || edit.End > len(text) {
			return "it returned a range out of bounds"
		}
		if !isBoundary(text, edit.Start) || !isBoundary(text, edit.End) {
			return "it returned a range that splits a character"
		}
	}
	return ""
}

// source returns the text that the hit's offsets are in.
func (h hit) source() string {
	if h.view != nil {
		return h.view.text
	}
	return h.site.text
}

func (h hit) onWire() wire.Hit {
	text := h.source()
	return wire.Hit{
		Rule: h.rule.index, Before: before(text, h.Start), Text: text[h.Start:h.End], After: after(text, h.End),
		Key: h.key, Member: h.member, Syntax: h.syntax,
	}
}

// cut marks part of a hit for removal.
func (j *job) cut(h hit, start, end int) {
	if text := h.source()[h.Start+start : h.Start+end]; h.rule.Name == wire.EmailRule && isAddress(text) {
		j.report.Addresses = append(j.report.Addresses, core.MaskedAddress{Doc: h.site.doc, Address: text})
	}
	original := h.view.inOriginal(patterns.Match{Start: h.Start + start, End: h.Start + end})
	for _, part := range h.site.outsideMarkers(original) {
		h.site.cuts = append(h.site.cuts, cut{part, h.rule})
	}
}

func isAddress(text string) bool {
	return strings.Count(text, "@") == 1 && !strings.ContainsAny(text, " \n<[")
}

// poison remembers, for a while and by hash, the hits that broke a plugin. Each may have cost a
// deadline, and they come again with a retried request or a conversation's history.
type poison struct {
	mu     sync.RWMutex
	causes map[uint64]error
	since  time.Time
}

const (
	mostPoison     = 4096
	poisonLifetime = 5 * time.Minute
)

var poisonSeed = maphash.MakeSeed()

func (p *poison) causeFor(h hit) error {
	p.mu.RLock()
	defer p.mu.RUnlock()
	if p.causes == nil || time.Since(p.since) > poisonLifetime {
		return nil
	}
	return p.causes[maphash.Comparable(poisonSeed, h.onWire())]
}

func (p *poison) remember(h hit, cause error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.causes) == mostPoison || time.Since(p.since) > poisonLifetime {
		p.causes, p.since = map[uint64]error{}, time.Now()
	}
	p.causes[maphash.Comparable(poisonSeed, h.onWire())] = cause
}

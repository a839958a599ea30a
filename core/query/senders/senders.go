// Package senders finds the instrumentations whose model calls mcpd does not fully understand. It
// looks at what is stored, so it sees only redacted keys, and nothing that has been erased.
package senders

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// Report lists only the senders with something missing.
type Report struct {
	Examined int      `json:"examined" doc:"How many of the latest steps that look like model calls were examined."`
	Senders  []Sender `json:"senders" doc:"By scope. Empty if all is understood."`
}

// Sender is one instrumentation scope.
type Sender struct {
	Scope          string       `json:"scope"`
	Calls          int          `json:"calls"`
	WithoutText    int          `json:"without_text"`
	WithoutCounts  int          `json:"without_counts" doc:"Failed calls are left out."`
	WithoutPrice   int          `json:"without_price" doc:"Of those with counts."`
	UnpricedModels []string     `json:"unpriced_models"`
	UnknownKeys    []string     `json:"unknown_keys" doc:"Attributes of those calls that mean nothing to mcpd."`
	TraceID        core.TraceID `json:"trace_id" doc:"With span_id, the latest example."`
	SpanID         core.SpanID  `json:"span_id"`
}

const (
	// latestSteps of each sort are examined, pageSize at a time since they are read whole.
	latestSteps, pageSize = 200, 20
	mostListed            = 40
)

type examiner struct {
	store   core.Reader
	keys    *conventions.Reader
	runs    map[core.TraceID]*run
	senders map[string]*Sender
}

// run is what the other steps of a run know of its calls.
type run struct {
	*rollup.Run
	kinds    map[core.SpanID]core.SpanKind
	hasCalls bool
}

// Examine reads a project's latest model calls, and its latest steps of no known kind.
func Examine(ctx context.Context, store core.Reader, keys *conventions.Table, project string) (*Report, error) {
	e := examiner{store: store, keys: keys.Reader(), runs: map[core.TraceID]*run{}, senders: map[string]*Sender{}}
	defer e.keys.Release()
	for _, kind := range [...]core.SpanKind{core.KindModelGeneration, core.KindGeneric} {
		filter := core.SpanFilter{
			Project: project, Conditions: []core.Condition{core.Where(core.LabelKind, string(kind))},
		}
		if err := e.examineLatest(ctx, filter); err != nil {
			return nil, err
		}
	}
	report := &Report{Senders: []Sender{}}
	for _, scope := range slices.Sorted(maps.Keys(e.senders)) {
		sender := e.senders[scope]
		report.Examined += sender.Calls
		if !sender.TraceID.IsZero() {
			report.Senders = append(report.Senders, *sender)
		}
	}
	return report, nil
}

func (e *examiner) examineLatest(ctx context.Context, filter core.SpanFilter) error {
	left := latestSteps
	read := func(page core.Page) ([]core.Span, error) { return e.store.Spans(ctx, filter, page, core.Whole) }
	for spans, err := range core.Walk(core.Page{Sort: core.SortArrival, Limit: pageSize}, read) {
		for i := 0; err == nil && i < len(spans); i++ {
			err = e.examine(ctx, &spans[i])
		}
		left -= len(spans)
		if err != nil || left <= 0 {
			return err
		}
	}
	return nil
}

func (e *examiner) examine(ctx context.Context, span *core.Span) error {
	scope := scopeOf(span)
	if !span.Kind.IsModel() && (conventions.RepeatsLogs(scope) || !looksLikeCall(span)) {
		return nil
	}
	r, err := e.runOf(ctx, span)
	if r == nil {
		return err
	}
	share := r.Share(span.SpanID)
	if !share.IsCall && (span.Kind.IsModel() || r.hasCalls) {
		return nil // another span stands for the call
	}
	hasText, err := e.hasText(ctx, span, r)
	if err != nil {
		return err
	}
	sender := cmp.Or(e.senders[scope], &Sender{Scope: scope})
	e.senders[scope] = sender
	sender.Calls++
	lacksSide := share.Unpriced() && share.Usage.IsOneSided()
	lacksCounts := (lacksSide || !rollup.HasTokens(share.Usage)) && span.Status != core.StatusError && span.EndTime != 0
	if !hasText {
		sender.WithoutText++
	}
	if lacksCounts {
		sender.WithoutCounts++
	}
	if share.Unpriced() && !lacksCounts {
		sender.WithoutPrice++
		sender.UnpricedModels = listed(sender.UnpricedModels, share.Model)
	}
	if !hasText || lacksCounts || share.Unpriced() {
		e.noteExample(sender, span)
	}
	return nil
}

func (e *examiner) noteExample(sender *Sender, span *core.Span) {
	if sender.TraceID.IsZero() {
		sender.TraceID, sender.SpanID = span.TraceID, span.SpanID
	}
	for key := range jsonwalk.Members(span.Attributes.JSON()) {
		if m := e.keys.Meaning(key); m.Field == conventions.Unknown && m.Convention == nil {
			sender.UnknownKeys = listed(sender.UnknownKeys, key)
		}
	}
}

// listed adds a name to a sorted list, while that has room.
func listed(names []string, name string) []string {
	const longestName = 200
	name = core.Cut(name, longestName)
	at, found := slices.BinarySearch(names, name)
	if found || name == "" || len(names) == mostListed {
		return names
	}
	return slices.Insert(names, at, name)
}

// runOf returns nil for a run that has been deleted since its span was listed.
func (e *examiner) runOf(ctx context.Context, span *core.Span) (*run, error) {
	if r := e.runs[span.TraceID]; r != nil {
		return r, nil
	}
	_, spans, err := e.store.Run(ctx, span.Correlation.Project, span.TraceID, core.Outline)
	if errors.Is(err, core.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	r := &run{Run: rollup.Of(span.Correlation.Project, span.TraceID, spans), kinds: map[core.SpanID]core.SpanKind{}}
	for i := range spans {
		r.kinds[spans[i].SpanID] = spans[i].Kind
		r.hasCalls = r.hasCalls || r.Share(spans[i].SpanID).IsCall
	}
	e.runs[span.TraceID] = r
	return r, nil
}

// hasText also looks at the call's other spans, and at one around several calls, where some
// libraries put it. Coding agents keep it on steps of its own.
func (e *examiner) hasText(ctx context.Context, span *core.Span, r *run) (bool, error) {
	if saysAnything(*span) || conventions.LoggerOf(span.Name) != nil {
		return true, nil
	}
	ids := r.Reports(span.SpanID)
	if !slices.Contains(ids, span.ParentSpanID) {
		ids = append(ids, span.ParentSpanID)
	}
	for _, id := range ids {
		if kind := r.kinds[id]; id == span.SpanID || !kind.IsModel() && kind != core.KindModelStep {
			continue
		}
		filter := core.SpanFilter{Project: span.Correlation.Project, TraceIDs: []core.TraceID{span.TraceID}, SpanID: id}
		others, err := e.store.Spans(ctx, filter, core.Page{Sort: core.SortTime, Limit: 1}, core.Whole)
		if found := slices.ContainsFunc(others, saysAnything); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

func saysAnything(span core.Span) bool { return !span.Input.IsZero() || !span.Output.IsZero() }

func scopeOf(span *core.Span) string {
	for key, value := range jsonwalk.Members(span.Scope.JSON()) {
		if key == "name" && value[0] == '"' {
			return jsonwalk.Unquote(value)
		}
	}
	return ""
}

var callWords = []string{"llm", "gen_ai", "completion", "inference", "prompt", "tokens", "gpt", "claude", "gemini"}

// looksLikeCall goes by the names in a step whose kind could not be told.
func looksLikeCall(span *core.Span) bool {
	names := span.Name
	for key := range jsonwalk.Members(span.Attributes.JSON()) {
		names += " " + key
	}
	names = strings.ToLower(names)
	return span.Model != "" || span.Usage != nil ||
		slices.ContainsFunc(callWords, func(word string) bool { return strings.Contains(names, word) })
}

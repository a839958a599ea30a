package ingest

import (
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// This file lists every value that a sender supplies. A field that is missing here is a leak, and a
// test fills every field of every record to find one.

// How long a payload must be to be split. A conversation comes again; other JSON rarely does in part.
const (
	splitConversation = 0
	splitAttributes   = 1 << 10
	splitOther        = longestMessage
)

func (j *job) addBatch(b *core.Batch) {
	for i := range b.Spans {
		j.addSpan(&b.Spans[i])
	}
	for i := range b.Logs {
		j.addLog(&b.Logs[i])
	}
	j.mentions.current = nil
	for i := range b.Metrics {
		j.addPoint(&b.Metrics[i])
	}
	for i := range b.Scores {
		j.addScore(&b.Scores[i])
	}
	for i := range b.Feedback {
		j.addFeedback(&b.Feedback[i])
	}
	for i := range b.Facets {
		j.addFacets(&b.Facets[i])
	}
}

func (j *job) addSpan(s *core.Span) {
	j.mentions.begin(&s.Mentions)
	j.addCorrelation(&s.Correlation)
	s.Kind = own(s.Kind, spanKinds)
	s.Status = own(s.Status, statuses)
	s.EntityKind = own(s.EntityKind, entityKinds)
	j.add(asName, &s.Name, &s.EntityName, &s.Model, &s.RequestModel, &s.Provider, &s.RunName)
	j.add(asIdentifier, &s.EntityID, &s.ResponseID)
	s.Tags = j.addList(asName, s.Tags)
	s.OtherUserIDs = j.addList(asUser, s.OtherUserIDs)
	splitFrom := splitConversation
	if s.Kind.IsTool() {
		splitFrom = splitOther
	}
	j.addPayload(&s.Input, splitFrom)
	j.addPayload(&s.Output, splitFrom)
	for _, p := range [...]*core.Payload{&s.Attributes, &s.Metadata, &s.Resource, &s.Scope, &s.ModelParameters} {
		j.addPayload(p, splitAttributes)
	}
	if s.Usage != nil {
		j.add(asName, &s.Usage.Reading)
	}
	j.addCost(s.Cost)
	if e := s.Error; e != nil {
		j.add(asProse, &e.Message, &e.Stack)
		j.add(asName, &e.Kind, &e.Domain)
		j.addPayload(&e.Details, splitOther)
	}
	for i := range s.Events {
		j.add(asName, &s.Events[i].Name)
		j.addPayload(&s.Events[i].Attributes, splitAttributes)
	}
	for i := range s.Links {
		j.add(asName, &s.Links[i].Kind)
		j.addPayload(&s.Links[i].Attributes, splitOther)
	}
}

func (j *job) addLog(l *core.LogRecord) {
	j.mentions.begin(&l.Mentions)
	l.OtherUserIDs = j.addList(asUser, l.OtherUserIDs)
	j.addCorrelation(&l.Correlation)
	l.Level = own(l.Level, l.Level.Values())
	j.add(asIdentifier, &l.LogID)
	j.add(asProse, &l.Message)
	j.add(asName, &l.Logger, &l.EventName)
	j.addPayload(&l.Fields, splitAttributes)
}

func (j *job) addPoint(m *core.MetricPoint) {
	j.addCorrelation(&m.Correlation)
	m.Kind = own(m.Kind, m.Kind.Values())
	j.add(asIdentifier, &m.MetricID, &m.Stream)
	j.add(asName, &m.Name, &m.Unit)
	if len(m.Labels) == 0 {
		return
	}
	// The labels go as one object, so that each value is judged with its key.
	doc, _ := json.Marshal(m.Labels) // strings always marshal
	labels := j.piece(string(doc))
	j.afterwards = append(j.afterwards, func() {
		m.Labels = map[string]string{}
		var w jsonwalk.Walker
		for w.Reset(labels.part.JSON); w.Next(); {
			if w.Kind != jsonwalk.Key && len(w.Keys) > 0 {
				m.Labels[CutName(w.Keys[0])] = CutName(w.Text)
			}
		}
	})
}

func (j *job) addScore(s *core.Score) {
	j.addCorrelation(&s.Correlation)
	s.Source = own(s.Source, s.Source.Values())
	j.add(asIdentifier, &s.ScoreID)
	j.add(asName, &s.ScorerID, &s.ScorerVersion, &s.Label)
	j.add(asProse, &s.Reason)
	j.addCost(s.Cost)
	j.addPayload(&s.Metadata, splitOther)
}

func (j *job) addFeedback(f *core.Feedback) {
	j.addCorrelation(&f.Correlation)
	f.Kind = own(f.Kind, f.Kind.Values())
	j.add(asIdentifier, &f.FeedbackID)
	j.add(asUser, &f.AuthorID)
	j.add(asName, &f.AuthorKind)
	j.add(asProse, &f.Comment)
	j.addPayload(&f.Value, splitOther)
	j.addPayload(&f.Metadata, splitOther)
}

func (j *job) addFacets(f *core.FacetSet) {
	values := make(map[string][]string, len(f.Values))
	for name, sent := range f.Values {
		values[name] = j.addList(asName, sent)
	}
	f.Values = values
}

// correlationTreatments are in the order of core.CorrelationKeys.
var correlationTreatments = func() (treatments [len(core.CorrelationKeys)]treatment) {
	for i, key := range core.CorrelationKeys {
		switch {
		case key == "user_id":
			treatments[i] = asUser
		case core.IsIdentifier(key):
			treatments[i] = asIdentifier
		default:
			treatments[i] = asName
		}
	}
	return treatments
}()

func (j *job) addCorrelation(c *core.Correlation) {
	j.add(asProject, &c.Project)
	for i, field := range c.Fields() {
		if *field != "" {
			j.add(correlationTreatments[i], field)
		}
	}
}

func (j *job) addCost(c *core.Cost) {
	if c != nil {
		j.add(asName, &c.Currency, &c.PriceBook)
	}
}

// addList takes a copy of the list, which decoders may share between records.
func (j *job) addList(treatment treatment, sent []string) []string {
	list := slices.Clone(sent)
	for i := range list {
		j.add(treatment, &list[i])
	}
	return list
}

var (
	spanKinds   = core.SpanKind("").Values()
	statuses    = core.Status("").Values()
	entityKinds = core.EntityKind("").Values()
)

// own returns an enum's value in memory that is not the request's. An unknown value becomes none.
func own[E ~string](value E, values []string) E {
	if i := slices.Index(values, string(value)); i >= 0 {
		return E(values[i])
	}
	return ""
}

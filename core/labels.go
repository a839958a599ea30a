package core

import (
	"cmp"
	"slices"
	"strings"
)

// Label is a value that a record can be found by. Keys are the API's filter names.
type Label struct{ Key, Value string }

// Label keys, besides those in CorrelationKeys.
const (
	LabelName       = "name"
	LabelKind       = "kind"
	LabelStatus     = "status"
	LabelTag        = "tag"
	LabelModel      = "model"
	LabelProvider   = "provider"
	LabelEntityKind = "entity_kind"
	LabelEntityName = "entity_name"
	LabelScorer     = "scorer_id"
	LabelService    = "service_name"
	LabelSession    = "session_id"
	LabelExperiment = "experiment_id"
	// LabelRootService is the service in a run's own row, where LabelService is that of any step.
	LabelRootService = "root_service"
	// LabelBilledModel and LabelAgent are the models and the agents under which figures list a run's calls.
	LabelBilledModel = "billed_model"
	LabelAgent       = "agent"
	// LabelFeedback is ThumbUp or ThumbDown, for each author's latest thumb.
	LabelFeedback    = "feedback"
	LabelFeedbackTag = "feedback_tag"
	// LabelMetaKey is each key of a run's metadata that has a value.
	LabelMetaKey = "meta_key"
	// MetaPrefix, followed by such a key, is the key of its values: see Span.AppendMetaLabels.
	MetaPrefix = "meta."
	// LabelSubject is every user that a record is about. Erasure follows it.
	LabelSubject = "subject"
	// LabelReviewed is on a run that has this word as a LabelFeedbackTag, so that a filter can ask for its absence.
	LabelReviewed = "reviewed"
	// LabelMention is one of Span.Mentions.
	LabelMention        = "mentions"
	LabelMetricName     = "metric_name"
	LabelMetricLabelKey = "metric_label_key"
	// FacetPrefix, followed by a facet's name, is the key of that plugin facet's values.
	FacetPrefix = "facet."
	// MetricLabelPrefix, followed by a metric label's key, is the key of that label's values.
	MetricLabelPrefix = "metric_label_value."
)

// The values of LabelFeedback.
const (
	ThumbUp   = "up"
	ThumbDown = "down"
)

// RunFacets are the built-in keys that discovery lists and the run list filters on.
var RunFacets = []string{
	LabelAgent, LabelEntityKind, LabelEntityName, "environment", LabelFeedbackTag, LabelMetaKey, LabelModel,
	LabelName, LabelProvider, "release", LabelScorer, LabelService, "service_version", LabelTag,
}

// MaxDiscoveredBytes is the length of the longest value that discovery lists.
const MaxDiscoveredBytes = 256

// Discoverable reports whether discovery lists the label.
func (l Label) Discoverable() bool {
	return len(l.Value) <= MaxDiscoveredBytes && (slices.Contains(RunFacets, l.Key) ||
		l.Key == LabelMetricName || l.Key == LabelMetricLabelKey || strings.HasPrefix(l.Key, MetaPrefix) ||
		strings.HasPrefix(l.Key, FacetPrefix) || strings.HasPrefix(l.Key, MetricLabelPrefix))
}

// Compare orders labels by key, then value.
func (l Label) Compare(other Label) int {
	if l.Key != other.Key {
		return strings.Compare(l.Key, other.Key)
	}
	return strings.Compare(l.Value, other.Value)
}

// LabelsOf returns those of some sorted labels that have a key.
func LabelsOf(sorted []Label, key string) []Label {
	start, _ := slices.BinarySearchFunc(sorted, Label{Key: key}, Label.Compare)
	end := start
	for end < len(sorted) && sorted[end].Key == key {
		end++
	}
	return sorted[start:end]
}

// AppendLabel adds a label unless its value is empty.
func AppendLabel(labels []Label, key, value string) []Label {
	if value == "" {
		return labels
	}
	return append(labels, Label{key, value})
}

// IsIdentifier reports whether a label or field names someone or something, and so is given a
// pseudonym where other text would be masked.
func IsIdentifier(key string) bool { return key != LabelScorer && strings.HasSuffix(key, "_id") }

// Undated returns a model's id without a trailing -YYYY-MM-DD, -YYYYMMDD or @YYYYMMDD.
func Undated(model string) string {
	for _, shape := range [...]string{"-20dd-dd-dd", "-20dddddd", "@20dddddd"} {
		if cut := len(model) - len(shape); cut > 0 && hasShape(model[cut:], shape) {
			return model[:cut]
		}
	}
	return model
}

func hasShape(text, shape string) bool {
	for i := range len(shape) {
		if shape[i] == 'd' && (text[i] < '0' || text[i] > '9') || shape[i] != 'd' && text[i] != shape[i] {
			return false
		}
	}
	return true
}

// AgentName returns the name of the agent that the step is or says that it works for, or "".
func (s *Span) AgentName() string {
	switch {
	case s.Kind == KindAgentRun:
		return cmp.Or(s.EntityName, s.Name)
	case s.EntityKind == "agent":
		return s.EntityName
	}
	return ""
}

// AppendSharedLabels adds the labels that a span gives to its run as well. Some may repeat.
func (s *Span) AppendSharedLabels(labels []Label) []Label {
	for _, model := range [...]string{s.Model, s.RequestModel} {
		labels = AppendLabel(labels, LabelModel, model)
		if undated := Undated(model); undated != model {
			labels = append(labels, Label{LabelModel, undated})
		}
	}
	for _, tag := range s.Tags {
		labels = AppendLabel(labels, LabelTag, tag)
	}
	labels = AppendLabel(labels, LabelProvider, s.Provider)
	labels = AppendLabel(labels, LabelEntityKind, string(s.EntityKind))
	labels = AppendLabel(labels, LabelEntityName, s.EntityName)
	labels = AppendLabel(labels, LabelService, s.Correlation.ServiceName)
	for _, mention := range s.Mentions {
		labels = append(labels, Label{LabelMention, mention})
	}
	return s.AppendSubjects(labels)
}

// AppendSubjects adds a LabelSubject for each user that the span names.
func (s *Span) AppendSubjects(labels []Label) []Label {
	return appendSubjects(appendSubjects(labels, s.Correlation.UserID), s.OtherUserIDs...)
}

// FormerSubjects returns the run's users whom none of its spans names, such as those of a replaced version.
// A copy of the run must be told of them, or their erasure would miss it.
func (r *Run) FormerSubjects(spans []Span) (userIDs []string) {
	named := map[Label]bool{}
	for i := range spans {
		for _, subject := range spans[i].AppendSubjects(nil) {
			named[subject] = true
		}
	}
	for _, subject := range LabelsOf(r.Labels, LabelSubject) {
		if !named[subject] {
			userIDs = append(userIDs, subject.Value)
		}
	}
	return userIDs
}

func appendSubjects(labels []Label, userIDs ...string) []Label {
	for _, id := range userIDs {
		labels = AppendLabel(labels, LabelSubject, SubjectOf(id))
	}
	return labels
}

// SubjectOf returns the form in which erasure compares a user's id. An e-mail address is one user
// in any letter case; other ids are exact.
func SubjectOf(userID string) string {
	if strings.IndexByte(userID, '@') > 0 {
		return strings.ToLower(userID)
	}
	return userID
}

// AppendLabels adds every label that the span list can find the span by.
func (s *Span) AppendLabels(labels []Label) []Label {
	labels = append(labels, Label{LabelName, s.Name}, Label{LabelKind, string(s.Kind)},
		Label{LabelStatus, string(s.Status)})
	return s.AppendSharedLabels(labels)
}

// AppendLabels adds what the record gives to discovery and erasure.
func (l *LogRecord) AppendLabels(labels []Label) []Label {
	labels = appendSubjects(labels, l.OtherUserIDs...)
	return AppendLabel(l.Correlation.appendLabels(labels), LabelService, l.Correlation.ServiceName)
}

// AppendLabels adds what the record gives to discovery and erasure.
func (m *MetricPoint) AppendLabels(labels []Label) []Label {
	for key, value := range m.Labels {
		labels = AppendLabel(AppendLabel(labels, LabelMetricLabelKey, key), MetricLabelPrefix+key, value)
	}
	return AppendLabel(m.Correlation.appendLabels(labels), LabelMetricName, m.Name)
}

// AppendLabels adds what the record gives to discovery and erasure.
func (s *Score) AppendLabels(labels []Label) []Label {
	return AppendLabel(s.Correlation.appendLabels(labels), LabelScorer, s.ScorerID)
}

// AppendLabels adds what the record gives to discovery and erasure.
func (f *Feedback) AppendLabels(labels []Label) []Label {
	return appendSubjects(f.Correlation.appendLabels(labels), f.AuthorID)
}

func (c *Correlation) appendLabels(labels []Label) []Label {
	return appendSubjects(AppendLabel(labels, "environment", c.Environment), c.UserID)
}

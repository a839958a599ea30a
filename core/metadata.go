package core

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
)

// AppendMetaLabels adds a label for each string, number and boolean in the span's metadata. Its key
// is MetaPrefix and the object keys that lead to the value, joined with dots, so the items of an
// array share one. Some may repeat.
func (s *Span) AppendMetaLabels(labels []Label) []Label {
	if s.Metadata.IsZero() {
		return labels
	}
	return appendMembers(labels, MetaPrefix, s.Metadata.JSON())
}

func appendMembers(labels []Label, prefix, object string) []Label {
	for key, value := range jsonwalk.Members(object) {
		if len(prefix)+len(key) <= len(MetaPrefix)+limits.MetaKeyBytes {
			labels = appendMetaValue(labels, prefix+key, value)
		}
	}
	return labels
}

func appendMetaValue(labels []Label, key, value string) []Label {
	switch value[0] {
	case '{':
		return appendMembers(labels, key+".", value)
	case '[':
		for item := range jsonwalk.Items(value) {
			labels = appendMetaValue(labels, key, item)
		}
		return labels
	case 'n':
		return labels
	case '"':
		value = jsonwalk.Unquote(value)
	}
	if key == MetaPrefix {
		return labels
	}
	// A copy, so that the label does not keep the whole metadata in memory.
	return AppendLabel(labels, key, strings.Clone(ShortValue(value)))
}

// ShortValue returns the form in which a label holds a value of any length: the value itself, or
// its start and a hash of the whole. That form is its own short form, so a filter takes either.
func ShortValue(value string) string {
	if len(value) <= MaxDiscoveredBytes {
		return value
	}
	const keptBytes, hashBytes = 100, 8
	sum := sha256.Sum256([]byte(value))
	return Cut(value, keptBytes) + "…" + hex.EncodeToString(sum[:hashBytes])
}

// Metadata returns the values of the run's metadata by their keys, as the filters take them.
func (r *Run) Metadata() map[string][]string {
	metadata := map[string][]string{}
	for _, label := range r.Labels {
		if key, isMeta := strings.CutPrefix(label.Key, MetaPrefix); isMeta {
			metadata[key] = append(metadata[key], label.Value)
		}
	}
	return metadata
}

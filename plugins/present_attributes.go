package plugins

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// leaves collects the strings, numbers and booleans of JSON objects by their keys. Nested keys are
// joined with dots, and the items of an array share a key.
type leaves struct {
	// leadsOn says whether a key, or one beneath it, is wanted.
	leadsOn func(key string) bool
	values  map[string][]string
	seen    map[string]bool
}

func newLeaves(leadsOn func(key string) bool) *leaves {
	return &leaves{leadsOn: leadsOn, values: map[string][]string{}, seen: map[string]bool{}}
}

func (l *leaves) addPayload(payload core.Payload) {
	if doc := payload.JSON(); !l.seen[doc] {
		l.seen[doc] = true
		l.addMembers("", doc)
	}
}

func (l *leaves) addMembers(prefix, object string) {
	for name, value := range jsonwalk.Members(object) {
		if key := prefix + name; l.leadsOn(key) {
			l.add(key, value)
		}
	}
}

func (l *leaves) add(key, value string) {
	switch value[0] {
	case '{':
		l.addMembers(key+".", value)
	case '[':
		for item := range jsonwalk.Items(value) {
			l.add(key, item)
		}
	case '"':
		l.values[key] = append(l.values[key], jsonwalk.Unquote(value))
	case 'n':
	default:
		l.values[key] = append(l.values[key], value)
	}
}

// of returns each key once, with its different values, all sorted.
func (l *leaves) of(keys []string) (attributes []wire.Attribute) {
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		values := l.values[key]
		slices.Sort(values)
		attributes = append(attributes, wire.Attribute{Key: key, Values: slices.Compact(values)})
	}
	return attributes
}

func metadataOf(spans []core.Span) []wire.Attribute {
	found := newLeaves(func(key string) bool { return len(key) <= limits.NameBytes })
	for i := range spans {
		found.addPayload(spans[i].Metadata)
	}
	return found.of(slices.Collect(maps.Keys(found.values)))
}

// attributesOf returns the attributes that reads names.
func attributesOf(spans []core.Span, reads []string) []wire.Attribute {
	var keys []string
	for _, field := range reads {
		if key, isAttribute := strings.CutPrefix(field, wire.AttributePrefix); isAttribute {
			keys = append(keys, key)
		}
	}
	if keys == nil {
		return nil
	}
	found := newLeaves(func(key string) bool {
		return slices.ContainsFunc(keys, func(wanted string) bool { return strings.HasPrefix(wanted, key) })
	})
	for i := range spans {
		found.addPayload(spans[i].Attributes)
		found.addPayload(spans[i].Metadata)
		found.addPayload(spans[i].Resource)
	}
	return found.of(keys)
}

package conventions

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/usage"
)

// Meaning is what a key says. It never changes.
type Meaning struct {
	Field Field
	// Rank is lower for a more trusted key. From PlainRank on, only the key's plain name says so.
	Rank uint16
	// Convention is the table that lists the key, if any does.
	Convention *Convention
	// IsBare says that the key needs no escaping in JSON.
	IsBare bool
	// List is set on a piece of a flattened list, and Path says where in the list that lies.
	List *List
	Path []string
	// Count is the name of a Count.
	Count usage.Name
	// MetadataAt is where the plain name starts in a key of the application's own, or zero.
	MetadataAt int
	// Implies and Fails are the key's entries in its Convention.
	Implies core.SpanKind
	Fails   string
	// MayBeSaid is true of an unknown key that may hold something said, and Side is Input or Output
	// if its words tell which. IsNamed says that they name content itself, not something about it.
	MayBeSaid, IsNamed bool
	Side               Field
}

// Ranks. Each convention has 256 of them, after those of an operator's own keys.
const (
	// OwnRanks ends the ranks of an operator's keys and of mcpd's own.
	OwnRanks  = 2 << 8
	PlainRank = 1 << 15
)

var listed = func() map[string]*Meaning {
	meanings := map[string]*Meaning{}
	for place, c := range all {
		meaningOf := func(key string) *Meaning {
			if meanings[key] == nil {
				meanings[key] = &Meaning{Convention: c}
			}
			return meanings[key]
		}
		for field, keys := range c.Keys {
			for i, key := range keys {
				m := meaningOf(key)
				m.Field, m.Rank = field, rankOf(place)+uint16(i) //nolint:gosec // the tables are short
				if field.comesInMetadata() {
					m.MetadataAt = metadataAt(key)
				}
			}
		}
		for key, kind := range c.Implies {
			meaningOf(key).Implies = kind
		}
		for key, value := range c.Fails {
			meaningOf(key).Fails = value
		}
	}
	return meanings
}()

func rankOf(place int) uint16 { return uint16(place+1) << 8 } //nolint:gosec // there are few conventions

// MeaningOf reads a key. It is slow for one that no table lists: a Table remembers.
func MeaningOf(key string) *Meaning {
	if m := listed[key]; m != nil {
		return m
	}
	m := &Meaning{Rank: PlainRank}
	for place, c := range all {
		for i := range c.Lists {
			if c.Lists[i].holds(key) {
				return &Meaning{Convention: c, List: &c.Lists[i], Path: pathOf(key[len(c.Lists[i].Prefix):])}
			}
		}
		if name := usage.NameOf(key); name.IsUsage() && prefixOf(key, c.Counts) != "" {
			return &Meaning{Field: Count, Rank: rankOf(place), Convention: c, Count: name}
		}
		if prefix := prefixOf(key, c.Metadata); prefix != "" && m.MetadataAt == 0 {
			m.MetadataAt = len(prefix)
		}
	}
	if m.MetadataAt > 0 || prefixOf(key, unsaid) == "" {
		m.readPlainName(key)
	} else {
		m.Field = Ignored
	}
	return m
}

func prefixOf(key string, prefixes []string) string {
	for _, prefix := range prefixes {
		if strings.HasPrefix(key, prefix) {
			return prefix
		}
	}
	return ""
}

// Table gives the meanings of keys, with an operator's own ahead of every convention. It is safe for
// concurrent use, and the zero value has no keys of an operator's.
type Table struct {
	Own     map[string]Target
	readers sync.Pool
}

// Target is the field to which an operator maps a key.
type Target struct {
	name    string
	meaning *Meaning
}

// targets has, for each name of a Target, a key that means it.
var targets = func() map[string]string {
	keys := map[string]string{
		"instructions": "gen_ai.system_instructions", "request_model": "gen_ai.request.model",
		"response_id": "gen_ai.response.id", "agent": "gen_ai.agent.name", "tool": "gen_ai.tool.name",
		"usage": "mlflow.chat.tokenUsage", "kind": "mcpd.span.kind", "error": "error.type",
	}
	for name := range strings.FieldsSeq(`input output model provider cost tags metadata run_name environment release
		session_id thread_id user_id request_id resource_id run_id experiment_id`) {
		keys[name] = "mcpd." + name
	}
	for name := range strings.FieldsSeq("input output total cache_read cache_write reasoning") {
		keys[name+"_tokens"] = "mcpd.usage." + name + "_tokens"
	}
	return keys
}()

// UnmarshalText reads a field's name.
func (t *Target) UnmarshalText(text []byte) error {
	key, ok := targets[string(text)]
	if !ok {
		names := slices.Sorted(maps.Keys(targets))
		return fmt.Errorf("%q is not a field: use one of %s", text, strings.Join(names, ", "))
	}
	meaning := *MeaningOf(key)
	meaning.Rank, meaning.Convention = 0, &Convention{Kinds: everyKind()}
	*t = Target{string(text), &meaning}
	return nil
}

// MarshalText returns the field's name.
func (t Target) MarshalText() ([]byte, error) { return []byte(t.name), nil }

// everyKind reads the words of all conventions, as the most trusted one does that has each.
func everyKind() map[string]core.SpanKind {
	kinds := map[string]core.SpanKind{}
	for _, c := range slices.Backward(all[:]) {
		maps.Copy(kinds, c.Kinds)
	}
	return kinds
}

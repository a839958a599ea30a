package otlp

import (
	"math"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
)

type attribute struct {
	key string
	value
	binding
	// list is set if the attribute is a piece of a flattened list.
	list *list
	// carried marks an attribute that became a payload, and so is not repeated.
	carried bool
}

// attributes holds one record's attributes, sorted into slots. It is reused from record to record.
type attributes struct {
	all []attribute
	// best holds, for each slot, one more than the place in all of its most trusted attribute.
	best [slotCount]int32
	// seen has a bit for each convention that one of the attributes belongs to.
	seen uint32
	// surplus counts the attributes past the limit.
	surplus int
}

func (a *attributes) reset() { *a = attributes{all: a.all[:0]} }

// read starts afresh on the pairs that a message holds under a tag.
func (a *attributes) read(message []byte, pairs tag) {
	a.reset()
	for pair := range each(message, pairs) {
		a.add(readPair(pair))
	}
}

func (a *attributes) add(key string, v value) {
	if len(a.all) >= limits.Attributes {
		a.surplus++
		return
	}
	b, known := bindings[key]
	a.all = append(a.all, attribute{key: key, value: v})
	added := &a.all[len(a.all)-1]
	switch {
	case !known:
		added.list = listOf(key)
	case b.slot.takes(key, v):
		added.binding = b
		a.seen |= 1 << b.convention
		if rival := a.get(b.slot); rival == nil || b.rank <= rival.rank {
			a.best[b.slot] = int32(len(a.all))
		}
	}
}

// takes reports whether a value can fill the slot. One that cannot leaves it to the next key.
func (s slot) takes(key string, v value) bool {
	switch {
	case s >= inputTokens && s <= outputImageTokens:
		count, ok := v.number()
		return ok && count >= 0 && count <= limits.Tokens
	case s >= inputCost && s <= totalCost:
		amount, ok := v.number()
		return ok && amount >= 0 && amount <= limits.Cost
	case key == "thread.id":
		return v.kind == stringValue && v.raw != "" // a number is the operating system's thread
	}
	return !v.isEmpty()
}

// supply fills a slot with what a convention worked out. It is trusted less than any attribute.
func (a *attributes) supply(s slot, v value) {
	if a.get(s) == nil && s.takes("", v) {
		a.replace(s, v)
	}
}

func (a *attributes) replace(s slot, v value) {
	a.all = append(a.all, attribute{key: "value", value: v, binding: binding{slot: s, rank: math.MaxUint16}, carried: true})
	a.best[s] = int32(len(a.all))
}

func textValue(text string) value { return value{kind: stringValue, raw: text} }

func numberValue(number float64) value {
	return value{kind: doubleValue, bits: math.Float64bits(number)}
}

// get returns nil for an empty slot.
func (a *attributes) get(s slot) *attribute {
	if a.best[s] == 0 {
		return nil
	}
	return &a.all[a.best[s]-1]
}

func (a *attributes) text(s slot) string {
	if found := a.get(s); found != nil {
		return found.text()
	}
	return ""
}

func (a *attributes) number(s slot) (float64, bool) {
	if found := a.get(s); found != nil {
		return found.number()
	}
	return 0, false
}

// take returns a slot's text as a payload, and keeps it out of the attributes.
func (a *attributes) take(s slot) string {
	if found := a.get(s); found != nil {
		found.carried = true
	}
	return a.text(s)
}

// find returns the attribute with a key, or one that is empty.
func (a *attributes) find(key string) *attribute {
	for i := range a.all {
		if a.all[i].key == key {
			return &a.all[i]
		}
	}
	return &attribute{}
}

// correlate overwrites the fields that the attributes name.
func (a *attributes) correlate(c *core.Correlation) {
	for i, field := range c.Fields() {
		if found := a.get(environment + slot(i)); found != nil {
			*field = found.text()
		}
	}
	if name := strings.TrimSpace(a.text(project)); name != "" {
		c.Project = name
	}
}

// appendMembers adds to an open JSON object the attributes that carried no payload.
func appendMembers(dst []byte, all []attribute) []byte {
	var w jsonWriter
	for i := range all {
		a := &all[i]
		switch {
		case a.carried:
		case a.slot != unmapped: // a known key needs no escaping
			dst = w.value(append(append(append(jsonwalk.AppendComma(dst), '"'), a.key...), `":`...), a.value)
		default:
			dst = w.value(jsonwalk.AppendKey(dst, a.key), a.value)
		}
	}
	return dst
}

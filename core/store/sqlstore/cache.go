package sqlstore

import "sync"

// cachedItems bounds the items in each generation of a traceCache, at some 400 bytes each.
const cachedItems = 50_000

// traceCache keeps the state of recent traces, so that a long run is not read again for each commit.
type traceCache struct {
	mu         sync.Mutex
	young, old map[traceName]*traceState
	items      int
}

// take removes a state, which a transaction gives back only if it commits.
func (c *traceCache) take(name traceName) *traceState {
	c.mu.Lock()
	defer c.mu.Unlock()
	state := c.young[name]
	if state != nil {
		c.items -= state.items()
	} else {
		state = c.old[name]
	}
	delete(c.young, name)
	delete(c.old, name)
	return state
}

func (c *traceCache) put(state *traceState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.young == nil || c.items > cachedItems {
		c.old = c.young
		c.young = map[traceName]*traceState{}
		c.items = 0
	}
	c.young[state.traceName] = state
	c.items += state.items()
}

func (t *traceState) items() int {
	const overhead, itemsOfSpan, termsInItem = 10, 3, 50
	items := overhead + itemsOfSpan*len(t.spans) + len(t.parts) + len(t.logs)
	if t.lastPassage != nil {
		items += t.lastPassage.terms.Len() / termsInItem
	}
	return items
}

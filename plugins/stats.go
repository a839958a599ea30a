package plugins

import (
	"maps"
	"sync"
	"time"
)

// Stats is what a plugin has done since it was loaded.
type Stats struct {
	Calls, Failures int64
	Time            time.Duration
	// LastFailure is the reason for the latest failure. It holds no text of a sender's.
	LastFailure   string
	LastFailureAt time.Time
	// Hits counts the stretches of text redacted, by rule. Dry runs are left out.
	Hits map[string]int64
}

// Stats returns a copy of the plugin's figures.
func (p *Plugin) Stats() Stats {
	p.counters.mu.Lock()
	defer p.counters.mu.Unlock()
	stats := p.counters.stats
	stats.Hits = maps.Clone(stats.Hits)
	return stats
}

type counters struct {
	mu    sync.Mutex
	stats Stats
}

func (c *counters) call(took time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stats.Calls++
	c.stats.Time += took
}

func (c *counters) fail(reason string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stats.Failures++
	c.stats.LastFailure, c.stats.LastFailureAt = reason, time.Now()
}

func (c *counters) hit(rule string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stats.Hits == nil {
		c.stats.Hits = map[string]int64{}
	}
	c.stats.Hits[rule]++
}

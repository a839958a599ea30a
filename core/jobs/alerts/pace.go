package alerts

import (
	"time"

	"github.com/mcpd/mcpd/core"
)

// A check costs more the more runs arrive, which is when the server can least spare it. So checks earn
// a share of the time that passes, and one that finds nothing left waits for a later round. It never
// waits past its deadline, whatever that costs: an alert that is late is of no use.
const (
	// promised is how soon a breach is noticed.
	promised = 30 * time.Second
	// longestWait leaves the rest of that for the round itself.
	longestWait = 20 * time.Second
	// longestFiringWait is for an alert that has been sent already, and can only be resolved.
	longestFiringWait = time.Minute
	// longestDebt bounds how long checks are spaced out after a costly one.
	longestDebt = time.Minute
)

// pace is the time that checks may still take, and when each alert last had one.
type pace struct {
	credit    time.Duration
	creditAt  core.Time
	checkedAt map[core.DocumentKey]core.Time
}

// earn adds a share of the time since it was last called.
func (p *pace) earn(share float64, now core.Time) {
	part := func(d time.Duration) time.Duration { return time.Duration(share * float64(d)) }
	earned := part(min(time.Duration(now-p.creditAt), longestDebt))
	p.credit = min(max(p.credit, -part(longestDebt))+earned, part(checkInterval))
	p.creditAt = now
}

// deadline is when an alert must be checked again. Its windows overlap, so that no run passes unseen.
func (p *pace) deadline(w *watched) core.Time {
	wait := longestWait
	if w.isFiring() {
		wait = longestFiringWait
	}
	return p.checkedAt[w.key()].Add(min(wait, time.Duration(w.view.Alert.Over)/2))
}

// mayWait reports whether the next round is soon enough for an alert. Rounds are not quite evenly spaced.
func (p *pace) mayWait(w *watched, now core.Time) bool {
	return now.Add(checkInterval/2) < p.deadline(w)
}

// isLate reports whether a breach may have gone unnoticed for longer than is promised.
func (p *pace) isLate(w *watched, now core.Time) bool {
	last, wasChecked := p.checkedAt[w.key()]
	return wasChecked && !w.isFiring() && last.Add(promised) < now
}

// keepOnly forgets the alerts that are gone, and those that were made or moved on since their last check here.
func (p *pace) keepOnly(all []*watched) {
	kept := map[core.DocumentKey]core.Time{}
	for _, w := range all {
		if last, wasChecked := p.checkedAt[w.key()]; wasChecked && w.view.Status.Since <= last {
			kept[w.key()] = last
		}
	}
	p.checkedAt = kept
}

package redaction

import (
	"runtime"
	"sync"

	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/plugins/redaction/patterns"
)

// scannersPerCore leaves some over, so that a few huge requests do not hold up all the small ones.
const scannersPerCore = 2

// scanner is what a job reads documents with.
type scanner struct {
	*patterns.Scanner
	// walkers has one for each depth of JSON inside strings.
	walkers [jsonwalk.MaxQuoting + 1]jsonwalk.Walker
}

func newScanner(set *patterns.Set) *scanner {
	s := &scanner{Scanner: set.NewScanner()}
	for i := range s.walkers {
		s.walkers[i].Borrows = true
	}
	return s
}

// scanners lends out the scanner that was used last, so a quiet server teaches and keeps only one.
// A sync.Pool would throw away what they have learnt at every garbage collection.
type scanners struct {
	set   *patterns.Set
	slots chan struct{}

	mu   sync.Mutex
	idle []*scanner
}

func newScanners(set *patterns.Set) *scanners {
	return &scanners{set: set, slots: make(chan struct{}, scannersPerCore*runtime.GOMAXPROCS(0))}
}

func (s *scanners) take() *scanner {
	s.slots <- struct{}{}
	s.mu.Lock()
	defer s.mu.Unlock()
	last := len(s.idle) - 1
	if last < 0 {
		return newScanner(s.set)
	}
	taken := s.idle[last]
	s.idle = s.idle[:last]
	return taken
}

func (s *scanners) giveBack(taken *scanner) {
	for i := range taken.walkers {
		taken.walkers[i].Release()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle = append(s.idle, taken)
	<-s.slots
}

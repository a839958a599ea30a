package redaction

import (
	"runtime"
	"sync"

	"github.com/mcpd/mcpd/plugins/redaction/patterns"
)

// scannersPerCore leaves some over, so that a few huge requests do not hold up all the small ones.
const scannersPerCore = 4

// scanners lends out the scanner that was used last, so a quiet server teaches and keeps only one.
// A sync.Pool would throw away what they have learnt at every garbage collection.
type scanners struct {
	set   *patterns.Set
	slots chan struct{}

	mu   sync.Mutex
	idle []*patterns.Scanner
}

func newScanners(set *patterns.Set) *scanners {
	return &scanners{set: set, slots: make(chan struct{}, scannersPerCore*runtime.GOMAXPROCS(0))}
}

func (s *scanners) take() (scanner *patterns.Scanner) {
	s.slots <- struct{}{}
	s.mu.Lock()
	defer s.mu.Unlock()
	last := len(s.idle) - 1
	if last < 0 {
		return s.set.NewScanner()
	}
	scanner, s.idle = s.idle[last], s.idle[:last]
	return scanner
}

func (s *scanners) giveBack(scanner *patterns.Scanner) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle = append(s.idle, scanner)
	<-s.slots
}

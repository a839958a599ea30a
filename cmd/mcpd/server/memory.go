package server

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/mcpd/mcpd/api/overload"
)

const (
	leastMemory = 256 << 20
	// A body costs several times its size on its way to the disk: decoded, redacted, encoded, indexed.
	inflightShare = 12
	mostInflight  = 256 << 20
	// writerShare is for what the embedded store remembers of long runs that are still growing.
	writerShare = 6
	// heapShare leaves the rest to what Go's collector does not count: mapped files and compiled plugins.
	heapShare = 0.7
)

// sizeMemory fills in the memory settings that were left out.
func (s *Settings) sizeMemory() error {
	if s.MemoryLimit != 0 && s.MemoryLimit < leastMemory {
		return fmt.Errorf("--memory-limit is at least %v, and is written with its unit, like 2GiB",
			ByteSize(leastMemory))
	}
	if s.MemoryLimit == 0 {
		available, err := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
		if err != nil {
			return fmt.Errorf("cannot tell how much memory there is, so give --memory-limit: %w", err)
		}
		s.MemoryLimit = ByteSize(min(available, math.MaxInt64))
	}
	s.MaxInflightBytes = cmp.Or(s.MaxInflightBytes, min(s.MemoryLimit/inflightShare, mostInflight))
	return nil
}

// limitHeap makes the collector work harder as the process nears its limit, unless GOMEMLIMIT says when.
func (s *Settings) limitHeap() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(leastGrowth)
	}
	if debug.SetMemoryLimit(-1) == math.MaxInt64 {
		debug.SetMemoryLimit(int64(heapShare * float64(s.MemoryLimit)))
	}
}

// How far the heap may grow between two collections, in percent. Go's own is 100, but this heap is mostly
// buffers without pointers, which are cheap to collect. Large requests make garbage faster, and get more room.
const (
	leastGrowth, mostGrowth = 27, 70
	// inflightPerGrowth is how many bytes of requests get one percent.
	inflightPerGrowth = 64 << 10
)

// paceCollector sets the heap's growth, and does so again after each collection, unless GOGC says it.
func paceCollector(requests *overload.Budget) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(int(min(max(requests.Held()/inflightPerGrowth, leastGrowth), mostGrowth)))
		runtime.AddCleanup(new(*byte), paceCollector, requests)
	}
}

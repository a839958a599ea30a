package badgerstore

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// A question that goes through every run is divided among the cores.

// coresFor returns how many goroutines share some work.
func coresFor(pieces int) int { return max(1, min(pieces, runtime.GOMAXPROCS(0), mostWorkers)) }

// sideBySide works on all the items at once, and returns their results in order.
func sideBySide[Item, Result any](items []Item, work func(Item) (Result, error)) (results []Result, err error) {
	waits := []func() (Result, error){func() (Result, error) { return work(items[0]) }}
	for _, item := range items[1:] {
		wait := core.Meanwhile(func() (Result, error) { return work(item) })
		defer func() { _, _ = wait() }() // after a panic too, since the caller then lets its snapshot go
		waits = append(waits, wait)
	}
	for _, wait := range waits {
		result, failure := wait()
		results, err = append(results, result), cmp.Or(err, failure)
	}
	return results, err
}

// divided returns searches that together choose what s does, each for a goroutine of its own. They take
// the shards in turn, so that any window of time is shared evenly, and sums always come in the same order.
func (s *search) divided() []*search {
	var shards []int
	for number := range s.eachShard {
		if s.among == nil || s.among[number] != nil {
			shards = append(shards, number)
		}
	}
	parts := make([]*search, coresFor(len(shards)))
	for i := range parts {
		part := *s
		part.among, part.hits = s.newSelection(), nil
		part.overlaps, part.absent, part.accepts = slices.Clip(s.overlaps), slices.Clip(s.absent), slices.Clip(s.accepts)
		part.query.Words, part.query.AnyOf = slices.Clip(s.query.Words), slices.Clip(s.query.AnyOf)
		parts[i] = &part
	}
	for i, number := range shards {
		places := &s.shards[number].live
		if s.among != nil {
			places = s.among[number]
		}
		parts[i%len(parts)].among[number] = places
	}
	return parts
}

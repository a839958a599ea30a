//go:build unix

package sandbox

import (
	"context"
	"fmt"
	"syscall"

	"github.com/tetratelabs/wazero/experimental"

	"github.com/mcpd/mcpd/core/limits"
)

// reserveMemory gives the module that is started with the returned context a mapping to grow in.
// Only the pages that it touches take memory, and release returns them at once. On Go's heap, a
// plugin that grew to its limit would leave several times as much behind as garbage.
func reserveMemory(ctx context.Context) (_ context.Context, release func(), err error) {
	reserved, err := syscall.Mmap(-1, 0, limits.PluginMemoryBytes,
		syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		return nil, nil, fmt.Errorf("reserve its memory: %w", err)
	}
	allocate := func(_, _ uint64) experimental.LinearMemory { return mapping(reserved) }
	release = func() { _ = syscall.Munmap(reserved) }
	return experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(allocate)), release, nil
}

type mapping []byte

// Reallocate is never asked for more than the limit, which the runtime enforces first.
func (m mapping) Reallocate(size uint64) []byte { return m[:size:size] }

// Free leaves it to release, which also runs when a module fails to start.
func (m mapping) Free() {}

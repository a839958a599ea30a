//go:build !unix

package sandbox

import "context"

// reserveMemory leaves a module's memory on Go's heap.
func reserveMemory(ctx context.Context) (_ context.Context, release func(), err error) {
	return ctx, func() {}, nil
}

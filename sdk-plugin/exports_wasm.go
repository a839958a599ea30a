package sdk

import (
	"runtime"
	"slices"
	"unsafe"
)

// The host reads and writes these by address, so they must stay reachable between calls.
var input, output []byte

//go:wasmexport mcpd_abi_v1
func abiVersion() {}

//go:wasmexport mcpd_buffer
func buffer(size uint32) unsafe.Pointer {
	input = slices.Grow(input[:0], int(size))[:size]
	return unsafe.Pointer(unsafe.SliceData(input))
}

//go:wasmexport mcpd_configure
func configure(size uint32) uint64 { return serve((*Plugin).configure, size) }

//go:wasmexport mcpd_redaction
func redaction(size uint32) uint64 { return serve((*Plugin).redact, size) }

//go:wasmexport mcpd_scoring
func scoring(size uint32) uint64 { return serve((*Plugin).score, size) }

//go:wasmexport mcpd_custom_facets
func customFacets(size uint32) uint64 { return serve((*Plugin).facetValues, size) }

func serve(handle handler, size uint32) uint64 {
	// Nothing else gives the garbage collector a turn: a module runs only while it is being called.
	runtime.Gosched()
	output = registered.answer(output[:0], handle, string(input[:size]))
	return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(output))))<<32 | uint64(len(output))
}

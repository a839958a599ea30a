//go:build !wasm

package sdk

import "embed"

// Source is this package's own code. `mcpd plugin new` copies it, so that a plugin builds offline.
//
//go:embed *.go wire/*.go
var Source embed.FS

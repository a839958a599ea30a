// Package bundled holds the plugins that come with mcpd. Each is written in the folder of its name,
// and `go generate` compiles it into built/, which is committed so that `go build` needs nothing more.
package bundled

import (
	"embed"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/zstd"
)

//go:generate go run ./generate

// All lists the bundled plugins.
var All = []Plugin{
	{Name: "attribute-facets", NeedsSettings: true},
	{Name: "llm-judge", NeedsSettings: true},
	{Name: "standard-redaction"},
	{Name: "standard-scorers"},
}

// Plugin is one bundled plugin.
type Plugin struct {
	Name string
	// NeedsSettings keeps the plugin out unless it is configured.
	NeedsSettings bool
}

// Build is what was recorded when a plugin was compiled.
type Build struct {
	SourcesSHA256 string `json:"sources_sha256"`
	SHA256        string `json:"sha256"`
	// Manifest is what it declares without settings, in the wire format.
	Manifest []byte `json:"manifest,omitempty"`
}

//go:embed built
var built embed.FS

// CodePath is where the compressed module lies, from this package's folder.
func (p Plugin) CodePath() string { return "built/" + p.Name + ".wasm.zst" }

// BuildPath is where its Build lies.
func (p Plugin) BuildPath() string { return "built/" + p.Name + ".json" }

// Build returns what was recorded of the plugin.
func (p Plugin) Build() (build Build, err error) {
	data, err := built.ReadFile(p.BuildPath())
	if err == nil {
		err = json.Unmarshal(data, &build)
	}
	return build, err
}

// Code returns the WebAssembly module.
func (p Plugin) Code() ([]byte, error) {
	compressed, err := built.ReadFile(p.CodePath())
	if err != nil {
		return nil, err
	}
	return zstd.DecodeTo(nil, compressed)
}

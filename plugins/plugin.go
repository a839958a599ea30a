// Package plugins is the host of WebAssembly plugins: it loads them, follows a directory of them as
// it changes, and puts their abilities to work. docs/plugin-abi.md has the interface.
package plugins

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/plugins/bundled"
	"github.com/mcpd/mcpd/plugins/redaction"
	"github.com/mcpd/mcpd/plugins/sandbox"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// Plugin is one version of a plugin with its settings. It is safe for concurrent use, and goes on
// answering after a reload has replaced it.
type Plugin struct {
	Name   string
	SHA256 string
	// Fingerprint differs whenever the name, the module or the settings do.
	Fingerprint string
	Bundled     bool
	wire.Manifest

	code     func() ([]byte, error)
	pool     *sandbox.Pool
	counters counters
	redactor *redaction.Redactor
	created  time.Time
}

// Options say how to run one plugin.
type Options struct {
	// Settings is a JSON object, or empty.
	Settings jsontext.Value
	// CacheDir keeps compiled code between starts. Empty means no cache.
	CacheDir string
	// Output, if set, receives the start of what the plugin prints in each call. That may hold
	// unredacted text, so a server leaves it unset.
	Output io.Writer
	// Deadline is the time allowed for a small call; a larger one gets more. Zero means two seconds.
	Deadline time.Duration
}

// abilities maps each known ability to the check of what a manifest declares for it.
var abilities = map[string]func(context.Context, *Plugin) error{
	wire.Redaction:    prepareRedactor,
	wire.Scoring:      checkScorers,
	wire.CustomFacets: checkFacets,
}

const (
	extension  = ".wasm"
	noSettings = "{}"
)

var validName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,63}$`)

// DefaultCacheDir is a directory in the user's cache, or empty if the user has none.
func DefaultCacheDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "mcpd", "plugins")
}

// LoadFile loads one plugin, named after its file. The caller closes it.
func LoadFile(ctx context.Context, path string, options Options) (*Plugin, error) {
	code, err := readModule(path)
	if err != nil {
		return nil, err
	}
	return load(ctx, nameOf(path), code, options)
}

func nameOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func readModule(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > limits.PluginFileBytes:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", limits.PluginFileBytes>>20)
	}
	return os.ReadFile(path)
}

func load(ctx context.Context, name string, code []byte, options Options) (*Plugin, error) {
	if !validName.MatchString(name) {
		return nil, fmt.Errorf("%q cannot name a plugin: "+
			"give the file a name of up to 64 letters, digits, dots, dashes and underscores", name)
	}
	module := sandbox.Config{SHA256: hashOf(code), Code: func() ([]byte, error) { return code, nil }}
	p, err := newPlugin(name, module, options)
	if err != nil {
		return nil, err
	}
	return p, p.start(ctx)
}

// LoadBundled compiles nothing if it can help it: without settings the manifest is known, and only
// a redactor has to be ready before its first call.
func LoadBundled(ctx context.Context, b bundled.Plugin, options Options) (*Plugin, error) {
	build, err := b.Build()
	if err != nil {
		return nil, err
	}
	p, err := newPlugin(b.Name, sandbox.Config{SHA256: build.SHA256, Code: b.Code, Trusted: true}, options)
	if err != nil {
		return nil, err
	}
	p.Bundled = true
	if err := wire.Decode(string(build.Manifest), &p.Manifest); err != nil {
		return nil, err
	}
	if b.NeedsSettings || len(options.Settings) > 0 || p.Has(wire.Redaction) {
		return p, p.start(ctx)
	}
	return p, p.checkManifest(ctx)
}

func newPlugin(name string, module sandbox.Config, options Options) (*Plugin, error) {
	settings := noSettings
	if len(options.Settings) > 0 {
		compact := options.Settings.Clone()
		if compact.Compact() != nil || compact.Kind() != '{' {
			return nil, errors.New("its settings must be a JSON object")
		}
		settings = string(compact)
	}
	module.Settings = settings
	module.CacheDir = options.CacheDir
	module.Output = options.Output
	module.Deadline = options.Deadline
	return &Plugin{
		Name:        name,
		SHA256:      module.SHA256,
		Fingerprint: hashOf([]byte(name + "\x00" + module.SHA256 + settings)),
		created:     time.Now(),
		code:        module.Code,
		pool:        sandbox.NewPool(module),
	}, nil
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// start runs the plugin for the first time, and closes it if anything is wrong with it.
func (p *Plugin) start(ctx context.Context) (err error) {
	p.Manifest, err = p.pool.Manifest(ctx)
	if err == nil {
		err = p.checkManifest(ctx)
	}
	if err != nil {
		p.Close()
	}
	return err
}

func (p *Plugin) checkManifest(ctx context.Context) error {
	if len(p.Abilities) == 0 {
		return errors.New("it declares no ability: " +
			"in Go, call sdk.Register from init, with at least one rule, scorer or facet")
	}
	if len(p.Rules) > 0 && !p.Has(wire.Redaction) {
		return fmt.Errorf("it declares rules but not the ability %q", wire.Redaction)
	}
	for _, ability := range p.Abilities {
		check, known := abilities[ability]
		if !known {
			return fmt.Errorf("it declares the unknown ability %q", ability)
		}
		if err := check(ctx, p); err != nil {
			return err
		}
	}
	return nil
}

// Has reports whether the plugin has an ability.
func (p *Plugin) Has(ability string) bool { return slices.Contains(p.Abilities, ability) }

// Close frees the plugin's memory and compiled code, at once or when the calls under way end.
func (p *Plugin) Close() { p.pool.Retire(0) }

package plugins

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/plugins/bundled"
	"github.com/mcpd/mcpd/plugins/models"
)

// linger is how long a replaced plugin stays compiled after its last call, for the requests that
// began with it.
const linger = time.Second

// Config says which plugins a Host runs.
type Config struct {
	// Dir is the folder of .wasm files to follow. Empty means the bundled plugins only.
	Dir string
	// StateDir is where the host remembers which redactors it ran. Empty means that it forgets.
	StateDir string
	// ReadOnly leaves StateDir as it is, for a look at what a start would do.
	ReadOnly bool
	// CacheDir and Deadline are as in Options.
	CacheDir string
	Deadline time.Duration
	// Settings holds a JSON object for each plugin that takes one, by name.
	Settings map[string]jsontext.Value
	// Disabled names plugins, bundled or not, that are left out.
	Disabled []string
	Log      hclog.Logger
}

// Host runs the bundled plugins and those in a folder.
type Host struct {
	config  Config
	current atomic.Pointer[Set]
	stop    context.CancelFunc
	stopped chan struct{}
	// askers each wait to be closed once the folder, as it is now, is in force.
	askers chan chan struct{}
	// orders are carried out by the goroutine that follows the folder.
	orders chan func()
	models *models.Service

	// These belong to Open, then to the goroutine that follows the folder, then to Close.
	bundled map[string]*Plugin
	files   map[string]*file
	record  record
	// unreadable says why the folder could not be listed last time.
	unreadable string
}

// Set is the plugins in force at one moment. It never changes.
type Set struct {
	// Plugins are in the order in which they apply: the bundled ones, then the others, each by name.
	Plugins []*Plugin

	statuses []Status
	degraded []string
	replaced chan struct{}
	// chain is nil if no plugin redacts.
	chain *chain
}

// Status is the state of one plugin, or of a file that ought to be one.
type Status struct {
	Name string
	// File is empty for a bundled plugin.
	File string
	// Plugin is the version that is serving, or nil if none is.
	Plugin *Plugin
	// Problem says why that is not what the file holds now. It is empty if all is well.
	Problem string
}

// Open loads the plugins and follows the folder until Close. It fails if starting would mean
// redacting less than intended: when a redactor, or a file that may be one, is broken or missing.
func Open(ctx context.Context, config Config) (*Host, error) {
	if config.Log == nil {
		config.Log = hclog.NewNullLogger()
	}
	h := &Host{
		config: config, bundled: map[string]*Plugin{}, files: map[string]*file{},
		stopped: make(chan struct{}), askers: make(chan chan struct{}), orders: make(chan func()),
	}
	if err := h.loadAll(ctx); err != nil {
		h.closePlugins()
		return nil, err
	}
	h.publish()
	h.warnOfUnknownNames()
	debug.FreeOSMemory() // compiling leaves several times more garbage than an idle server holds

	ctx, h.stop = context.WithCancel(context.WithoutCancel(ctx))
	go h.follow(ctx)
	return h, nil
}

func (h *Host) loadAll(ctx context.Context) error {
	if err := h.loadFolder(ctx); err != nil {
		return err
	}
	for _, b := range bundled.All {
		p, err := h.loadBundled(ctx, b, h.config.Settings[b.Name])
		if err != nil {
			return err
		}
		if p != nil {
			h.bundled[b.Name] = p
		}
	}
	return nil
}

// loadBundled returns nil for a plugin that is to be left out.
func (h *Host) loadBundled(ctx context.Context, b bundled.Plugin, settings jsontext.Value) (*Plugin, error) {
	if h.disabled(b.Name) || b.NeedsSettings && settings == nil {
		return nil, nil
	}
	p, err := LoadBundled(ctx, b, h.options(settings))
	switch {
	case err == nil:
		return p, nil
	case h.files[b.Name] != nil: // the settings are meant for the file
		return nil, nil
	}
	return nil, fmt.Errorf("the bundled plugin %s does not load: %w", b.Name, err)
}

func (h *Host) options(settings jsontext.Value) Options {
	return Options{Settings: settings, CacheDir: h.config.CacheDir, Deadline: h.config.Deadline}
}

func (h *Host) disabled(name string) bool { return slices.Contains(h.config.Disabled, name) }

// warnOfUnknownNames catches typing errors. They are not refused, since the file may come later.
func (h *Host) warnOfUnknownNames() {
	for _, name := range slices.Sorted(maps.Keys(h.config.Settings)) {
		if h.bundled[name] == nil && h.files[name] == nil && !h.disabled(name) {
			h.config.Log.Warn("there are settings for a plugin that is not here", "plugin", name)
		}
	}
}

// publish puts the plugins in force. A file takes the place of a bundled plugin of its name.
func (h *Host) publish() {
	set := &Set{replaced: make(chan struct{})}
	for _, name := range slices.Sorted(maps.Keys(h.bundled)) {
		if f := h.files[name]; f == nil || f.path == "" {
			set.statuses = append(set.statuses, Status{Name: name, Plugin: h.bundled[name]})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(h.files)) {
		f := h.files[name]
		if f.path == "" {
			continue
		}
		serving := cmp.Or(f.plugin, h.bundled[name])
		set.statuses = append(set.statuses, Status{Name: name, File: f.path, Plugin: serving, Problem: f.problem})
		if f.problem != "" && h.record.mayRedact(name) {
			// The problem may quote settings, and a readiness probe needs no key.
			set.degraded = append(set.degraded,
				fmt.Sprintf("the file of the plugin %s is broken or gone: `mcpd plugin list` says why", name))
		}
	}
	if h.unreadable != "" {
		set.degraded = append(set.degraded, h.unreadable)
	}
	for _, status := range set.statuses {
		if status.Plugin != nil {
			set.Plugins = append(set.Plugins, status.Plugin)
		}
	}
	previous := h.Snapshot()
	set.chain = h.chainFor(set, previous)
	h.current.Store(set)
	if previous == nil {
		return
	}
	close(previous.replaced)
	for _, p := range previous.Plugins {
		if h.bundled[p.Name] != p && !slices.Contains(set.Plugins, p) {
			p.pool.Retire(linger)
		}
	}
}

// Snapshot returns the plugins in force now.
func (h *Host) Snapshot() *Set { return h.current.Load() }

// Statuses returns the state of every plugin and of every file that failed to become one.
func (h *Host) Statuses() []Status { return h.Snapshot().statuses }

// Degraded lists the ways in which redaction may not be what the folder asks for.
func (h *Host) Degraded() []string { return h.Snapshot().degraded }

// Close stops following the folder and frees the plugins.
func (h *Host) Close() {
	h.stop()
	<-h.stopped
	h.closePlugins()
}

func (h *Host) closePlugins() {
	for _, p := range h.bundled {
		p.Close()
	}
	for _, f := range h.files {
		if f.plugin != nil {
			f.plugin.Close()
		}
	}
}

// Named returns the plugin of that name, or nil.
func (s *Set) Named(name string) *Plugin {
	if i := slices.IndexFunc(s.Plugins, func(p *Plugin) bool { return p.Name == name }); i >= 0 {
		return s.Plugins[i]
	}
	return nil
}

// With returns the plugins that have an ability, in order.
func (s *Set) With(ability string) []*Plugin {
	return slices.DeleteFunc(slices.Clone(s.Plugins), func(p *Plugin) bool { return !p.Has(ability) })
}

// Replaced is closed once a newer Set is in force.
func (s *Set) Replaced() <-chan struct{} { return s.replaced }

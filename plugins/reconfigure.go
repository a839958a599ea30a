package plugins

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/plugins/bundled"
)

// Reconfigure puts new settings in force: all of them, or if a plugin refuses its own, none. accept
// sees the plugins that were loaded anew before that, and can refuse too.
func (h *Host) Reconfigure(
	ctx context.Context, settings map[string]jsontext.Value, accept func([]*Plugin) error,
) error {
	done := make(chan error, 1)
	select {
	case h.orders <- func() { done <- h.reconfigure(ctx, settings, accept) }:
		return <-done
	case <-h.stopped:
		return errors.New("the plugins are closed")
	}
}

// revision is the plugins whose settings have changed, loaded with the new ones.
type revision struct {
	// bundled holds nil for one that is now left out.
	bundled map[string]*Plugin
	files   map[string]*Plugin
}

func (r *revision) plugins() []*Plugin {
	all := slices.AppendSeq(slices.Collect(maps.Values(r.bundled)), maps.Values(r.files))
	return slices.DeleteFunc(all, func(p *Plugin) bool { return p == nil })
}

func (h *Host) reconfigure(
	ctx context.Context, settings map[string]jsontext.Value, accept func([]*Plugin) error,
) error {
	before := h.config.Settings
	changed := func(name string) bool { return !sameJSON(before[name], settings[name]) }
	next := &revision{bundled: map[string]*Plugin{}, files: map[string]*Plugin{}}
	err := h.revise(ctx, next, settings, changed)
	if err == nil {
		err = accept(next.plugins())
	}
	if err != nil {
		for _, p := range next.plugins() {
			p.Close()
		}
		return err
	}

	h.config.Settings = settings
	maps.Copy(h.bundled, next.bundled)
	maps.DeleteFunc(h.bundled, func(_ string, p *Plugin) bool { return p == nil })
	for name, p := range next.files {
		h.install(h.files[name], p)
	}
	for name, f := range h.files {
		if changed(name) && f.problem != "" && f.seen.info != nil {
			h.read(ctx, name, f) // it may have lacked only these settings
		}
	}
	h.recordAndPublish()
	h.warnOfUnknownNames()
	return nil
}

func (h *Host) revise(
	ctx context.Context, next *revision, settings map[string]jsontext.Value, changed func(string) bool,
) error {
	for _, b := range bundled.All {
		if !changed(b.Name) {
			continue
		}
		p, err := h.loadBundled(ctx, b, settings[b.Name])
		if err != nil {
			return err
		}
		next.bundled[b.Name] = p
	}
	for name, f := range h.files {
		if !changed(name) || f.plugin == nil {
			continue
		}
		code, err := f.plugin.code()
		if err == nil {
			next.files[name], err = load(ctx, name, code, h.options(settings[name]))
		}
		if err != nil {
			return fmt.Errorf("the plugin %s does not load: %w", name, err)
		}
	}
	return nil
}

// sameJSON leaves spaces out of the comparison, so that formatting a file reloads nothing.
func sameJSON(a, b jsontext.Value) bool {
	a, b = a.Clone(), b.Clone()
	_, _ = a.Compact(), b.Compact() // what is not JSON is compared as it is
	return slices.Equal(a, b)
}

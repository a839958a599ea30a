package plugins

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/plugins/sandbox"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// lookInterval is how often the folder is listed. Unlike change notifications, listing also works on
// network and container mounts, through symbolic links, and when the folder itself is replaced.
const lookInterval = 200 * time.Millisecond

// file is one .wasm file of the folder, present or not.
type file struct {
	// path is empty until the file has been read for the first time.
	path string
	// seen is how it looked last time, and tried is how it looked when it was last read.
	seen, tried look
	// plugin is the latest version of it that loaded.
	plugin  *Plugin
	problem string
}

// look is what a listing shows of a file. The zero value is a file that is not there.
type look struct {
	path string
	info fs.FileInfo
}

func (a look) equal(b look) bool {
	if a.info == nil || b.info == nil {
		return a.info == b.info
	}
	return a.path == b.path && os.SameFile(a.info, b.info) && a.info.Size() == b.info.Size() &&
		a.info.Mode() == b.info.Mode() && a.info.ModTime().Equal(b.info.ModTime())
}

// list returns the folder's plugins by name. A folder that does not exist yet has none.
func (h *Host) list() (map[string]look, error) {
	entries, err := os.ReadDir(h.config.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the plugins folder cannot be read: %w", err)
	}
	looks := map[string]look{}
	for _, entry := range entries {
		path := filepath.Join(h.config.Dir, entry.Name())
		isPlugin := strings.EqualFold(filepath.Ext(path), extension) && !strings.HasPrefix(entry.Name(), ".")
		if !isPlugin || h.disabled(nameOf(path)) {
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			info, err = entry.Info() // a dangling link is a broken plugin, not an absent one
		}
		if err == nil {
			looks[nameOf(path)] = look{path, info}
		}
	}
	return looks, nil
}

// loadFolder is the first reading of the folder, in which there is no older redactor to fall back on.
func (h *Host) loadFolder(ctx context.Context) (err error) {
	if h.record, err = readRecord(h.config.StateDir); err != nil {
		return err
	}
	looks, err := h.list()
	if err != nil {
		return err
	}
	if _, err := os.Stat(h.config.Dir); err != nil && h.config.Dir != "" {
		h.config.Log.Warn("the plugins folder does not exist yet", "folder", h.config.Dir)
	}
	for _, name := range slices.Sorted(maps.Keys(looks)) {
		f := &file{seen: looks[name]}
		h.files[name] = f
		h.read(ctx, name, f)
		if f.problem != "" && h.record.mayRedact(name) {
			return fmt.Errorf(
				"the plugin %s does not load: %s. Nothing is stored without a plugin that may be a redactor: "+
					"repair it, or start with --disable-plugin %s",
				f.path, f.problem, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(h.record)) {
		if h.files[name] != nil {
			continue
		}
		if h.record[name].Redacts && !h.disabled(name) && !h.renamed(name, h.record[name].SHA256) {
			return fmt.Errorf("the redactor %s ran here last time, and its file is not in the --plugins folder: "+
				"put %s back, or start once with --disable-plugin %s",
				name, name+extension, name)
		}
		delete(h.record, name)
	}
	return h.saveRecord()
}

func (h *Host) saveRecord() error {
	if h.config.ReadOnly {
		return nil
	}
	return h.record.write(h.config.StateDir)
}

// renamed reports whether the module that was called name is now serving under another name.
// Settings go by name, so a plugin that has any is not the same under another.
func (h *Host) renamed(name, hash string) bool {
	for other, f := range h.files {
		if other != name && f.problem == "" && f.plugin != nil && f.plugin.SHA256 == hash &&
			slices.Equal(h.config.Settings[name], h.config.Settings[other]) {
			return true
		}
	}
	return false
}

// reload acts on the files that have changed and then stayed the same for one interval, since a
// copy takes time. It reports whether there is anything new to publish.
func (h *Host) reload(ctx context.Context) bool {
	looks, err := h.list()
	if err != nil {
		isNew := h.unreadable != err.Error()
		h.unreadable = err.Error()
		return isNew
	}
	changed := h.unreadable != ""
	h.unreadable = ""
	for name := range looks {
		if h.files[name] == nil {
			h.files[name] = &file{}
		}
	}
	for name, f := range h.files {
		settled := f.seen.equal(looks[name])
		f.seen = looks[name]
		if settled && f.seen.info != nil && !f.tried.equal(f.seen) {
			h.read(ctx, name, f)
			changed = true
		}
		if settled && f.seen.info == nil {
			changed = h.vanished(name, f) || changed
		}
	}
	return changed
}

// read loads what the file holds now. If that fails, the version before it goes on serving.
func (h *Host) read(ctx context.Context, name string, f *file) {
	f.path = f.seen.path
	f.tried = f.seen
	f.problem = ""
	code, err := readModule(f.path)
	if err == nil && f.plugin != nil && f.plugin.SHA256 == hashOf(code) {
		return
	}
	var p *Plugin
	if err == nil {
		p, err = load(ctx, name, code, h.options(h.config.Settings[name]))
	}
	if err != nil {
		f.problem = err.Error()
		h.config.Log.Error("a plugin does not load", "file", f.path, "reason", err, "older_version_serves",
			f.plugin != nil)
		return
	}
	h.install(f, p)
}

// install makes p the version that serves for a file.
func (h *Host) install(f *file, p *Plugin) {
	f.plugin = p
	h.record[p.Name] = recorded{SHA256: p.SHA256, Redacts: p.Has(wire.Redaction)}
	h.config.Log.Info("loaded a plugin",
		"plugin", p.Name, "version", sandbox.Printable(p.Version), "abilities", strings.Join(p.Abilities, ","))
}

// vanished drops a plugin whose file is gone, unless it is a redactor. It reports whether that is news.
func (h *Host) vanished(name string, f *file) bool {
	if f.plugin == nil || !f.plugin.Has(wire.Redaction) || h.renamed(name, f.plugin.SHA256) {
		h.config.Log.Info("a plugin's file was removed", "plugin", name)
		delete(h.files, name)
		delete(h.record, name)
		return true
	}
	if f.tried.info == nil {
		return false
	}
	f.tried = look{}
	f.problem = "its file is gone. A redactor goes on serving until the server is restarted with --disable-plugin " +
		name
	h.config.Log.Error("a redactor's file is gone, and it goes on serving", "file", f.path)
	return true
}

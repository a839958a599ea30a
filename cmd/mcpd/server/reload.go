package server

import (
	"bytes"
	"context"
	"os"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/plugins"
)

// reloadInterval is short enough that a run which is sent just after a change meets the new settings.
const reloadInterval = 250 * time.Millisecond

// reloader follows the config file. A file that is wrong changes nothing.
type reloader struct {
	settings *Settings
	// apply puts in force all the sections that can change while the server runs, or none.
	apply func(context.Context, *ConfigFile) error
	log   hclog.Logger

	mu sync.Mutex
	// tried is the text that was looked at last, and problem why that is not in force.
	tried   []byte
	problem string
}

// followFile checks the filters in the config file, which takes the API's parser, and then follows it.
func (d *daemon) followFile(ctx context.Context, s *Settings) error {
	configured := slices.DeleteFunc(slices.Clone(d.api.Plugins.Snapshot().Plugins), func(p *plugins.Plugin) bool {
		return s.File.Plugins[p.Name] == nil
	})
	if err := d.api.CheckFilters(ctx, configured); err != nil {
		return err
	}
	// A pipe can be read only once.
	if info, err := os.Stat(s.ConfigFile); err == nil && info.Mode().IsRegular() {
		r := &reloader{settings: s, apply: d.applyFile, log: d.log.Named("config")}
		d.api.Reload = r.catchUp
		d.background(ctx, r.run)
	}
	return nil
}

// applyFile is the server's reloader.apply. Settings.readFile has checked whatever can be checked
// alone, so once the plugins have loaded, nothing can fail.
func (d *daemon) applyFile(ctx context.Context, file *ConfigFile) error {
	host := d.api.Plugins
	return host.Reconfigure(ctx, file.Plugins, func(loaded []*plugins.Plugin) error {
		if err := d.api.CheckFilters(ctx, loaded); err != nil {
			return err
		}
		host.Models().Configure(file.Models)
		d.api.Alerts.SetChannels(file.Channels)
		return nil
	})
}

// fixed returns what only a restart changes.
func (f ConfigFile) fixed() ConfigFile {
	f.Plugins = nil
	f.Models = nil
	f.Channels = nil
	return f
}

func (r *reloader) run(ctx context.Context) {
	for ticks := time.Tick(reloadInterval); ; {
		select {
		case <-ticks:
			r.catchUp(ctx)
		case <-ctx.Done():
			return
		}
	}
}

// catchUp returns once the file, as it is now, has been tried. It says what of it is not in force.
func (r *reloader) catchUp(ctx context.Context) (problem string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	text, _ := os.ReadFile(r.settings.ConfigFile) // reload reports a file that cannot be read
	if r.tried != nil && bytes.Equal(text, r.tried) {
		return r.problem
	}
	isChange := r.tried != nil // the first look only makes sure that nothing has changed since the start
	r.tried = append([]byte{}, text...)
	r.problem = r.reload(context.WithoutCancel(ctx))
	if r.problem != "" {
		r.log.Error("the config file is not in force", "problem", r.problem)
	} else if isChange {
		r.log.Info("the changed config file is in force")
	}
	return r.problem
}

func (r *reloader) reload(ctx context.Context) (problem string) {
	file, err := r.settings.readFile()
	if err == nil {
		err = r.apply(ctx, &file)
	}
	switch {
	case err != nil:
		return "it is wrong, so the settings from before go on serving: " + err.Error()
	case !reflect.DeepEqual(file.fixed(), r.settings.File.fixed()):
		return "its keys, projects and limits take effect at the next start; the rest is in force"
	}
	return ""
}

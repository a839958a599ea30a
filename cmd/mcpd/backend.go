package main

import (
	"context"
	"fmt"
	"os"

	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/api"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/badgerstore"
	"github.com/mcpd/mcpd/core/upkeep"
)

// storeFlags say where the data is.
type storeFlags struct {
	Data       string   `group:"Storage" default:"./mcpd-data" placeholder:"DIR" help:"The data folder (default: ${default})."`
	IndexLimit byteSize `group:"Storage" placeholder:"SIZE" help:"Index only this much of each input and output (default: all)."`
}

const embeddedBackend = "badger"

func (f *storeFlags) backendName() string {
	return embeddedBackend
}

// requireEmbedded refuses a command that works on the embedded store's files.
func (f *storeFlags) requireEmbedded(command string) error {
	if name := f.backendName(); name != embeddedBackend {
		return fmt.Errorf("`mcpd %s` works on the embedded store only, and the settings choose %s: use that database's own tools", command, name)
	}
	return nil
}

func (f *storeFlags) openEmbedded(log hclog.Logger) (*badgerstore.Store, error) {
	// A folder that was made for us becomes private. One that holds other things is left as it is,
	// as is one that we may not change: what the store makes inside is private anyway.
	if entries, err := os.ReadDir(f.Data); err == nil && len(entries) == 0 {
		if info, err := os.Stat(f.Data); err == nil && info.Mode()&os.ModeSticky == 0 {
			_ = os.Chmod(f.Data, 0o700)
		}
	}
	return badgerstore.Open(badgerstore.Options{Dir: f.Data, IndexLimit: int(f.IndexLimit), Log: log})
}

// backend is a store, with what only the embedded one has.
type backend struct {
	core.Store
	disk       *upkeep.Disk
	maintainer api.Maintainer
}

func (s *settings) openBackend(_ context.Context, log hclog.Logger) (*backend, error) {
	store, err := s.openEmbedded(log)
	if err != nil {
		return nil, err
	}
	disk := s.disk()
	return &backend{disk.Guard(store), disk, store}, nil
}

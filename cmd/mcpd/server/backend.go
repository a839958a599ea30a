package server

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/api"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/upkeep"
	"github.com/mcpd/mcpd/core/store/badgerstore"
	"github.com/mcpd/mcpd/core/store/clickhouse"
	"github.com/mcpd/mcpd/core/store/migrate"
	"github.com/mcpd/mcpd/core/store/postgres"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// StoreFlags say where the data is.
type StoreFlags struct {
	Data       string   `group:"Storage" default:"./mcpd-data" placeholder:"DIR" help:"The data folder (default: ${default})."`
	IndexLimit ByteSize `group:"Storage" placeholder:"SIZE" help:"Index only this much of each input and output (default: all)."`

	PostgresURL       string `group:"Storage" secret:"" placeholder:"URL" help:"Keep the data in Postgres: postgres://USER:PASSWORD@HOST/DATABASE."`
	ClickhouseURL     string `group:"Storage" secret:"" placeholder:"URL" help:"Keep the data in ClickHouse: http://USER:PASSWORD@HOST:8123/DATABASE."`
	ClickhouseCluster string `group:"Storage" placeholder:"NAME" help:"Make replicated and distributed tables on this ClickHouse cluster."`
}

// EmbeddedBackend is the name of the store that needs no database.
const EmbeddedBackend = "badger"

// BackendName names the store that the flags choose.
func (f *StoreFlags) BackendName() string {
	switch {
	case f.PostgresURL != "":
		return "postgres"
	case f.ClickhouseURL != "":
		return "clickhouse"
	}
	return EmbeddedBackend
}

func (f *StoreFlags) checkBackend() error {
	switch {
	case f.PostgresURL != "" && f.ClickhouseURL != "":
		return errors.New("--postgres-url and --clickhouse-url are both set: the data is kept in one place")
	case f.ClickhouseCluster != "" && f.ClickhouseURL == "":
		return errors.New("--clickhouse-cluster needs --clickhouse-url")
	}
	return nil
}

// OpenDatabase opens Postgres or ClickHouse, one of which the flags must name.
func (f *StoreFlags) OpenDatabase(ctx context.Context, log hclog.Logger) (*sqlstore.Store, error) {
	if err := f.checkBackend(); err != nil {
		return nil, err
	}
	options := sqlstore.Options{IndexLimit: int(f.IndexLimit), Log: log}
	if f.PostgresURL != "" {
		return postgres.Open(ctx, postgres.Options{URL: f.PostgresURL, Options: options})
	}
	return clickhouse.Open(ctx,
		clickhouse.Options{URL: f.ClickhouseURL, Cluster: f.ClickhouseCluster, Options: options})
}

// RequireEmbedded refuses a command that works on the embedded store's files.
func (f *StoreFlags) RequireEmbedded(command string) error {
	if name := f.BackendName(); name != EmbeddedBackend {
		return fmt.Errorf("`mcpd %s` works on the embedded store only, and the settings choose %s: use that database's own tools", command, name)
	}
	return nil
}

// OpenEmbedded opens the data folder.
func (f *StoreFlags) OpenEmbedded(log hclog.Logger) (*badgerstore.Store, error) {
	return f.openEmbedded(f.EmbeddedOptions(log))
}

// EmbeddedOptions are those of the store in the data folder.
func (f *StoreFlags) EmbeddedOptions(log hclog.Logger) badgerstore.Options {
	return badgerstore.Options{Dir: f.Data, IndexLimit: int(f.IndexLimit), Log: log}
}

// NeedsUpgrade reports whether the data folder has an older format. Opening it says what else is wrong.
func (f *StoreFlags) NeedsUpgrade() bool {
	version, err := badgerstore.FormatOf(f.Data)
	return err == nil && version < badgerstore.FormatVersion
}

// RoomToUpgrade refuses an upgrade that would fill the disk, since that ends the process without a message.
func (f *StoreFlags) RoomToUpgrade() error {
	disk := &upkeep.Disk{Dir: f.Data, Subfolders: badgerstore.Subfolders}
	used, usedErr := disk.Measure()
	free, freeErr := disk.Free()
	// What an interrupted upgrade wrote is deleted first.
	leftover, leftoverErr := (&upkeep.Disk{Dir: f.Data, Subfolders: []string{badgerstore.UpgradeDir}}).Measure()
	if err := errors.Join(usedErr, freeErr, leftoverErr); err != nil {
		return err
	}
	free += leftover
	if needed := used*3/2 + badgerstore.UncompressedBytes; free < needed {
		return fmt.Errorf("upgrading %s writes its records anew, which needs %v free, and %v are: free some room",
			f.Data, ByteSize(needed), ByteSize(free))
	}
	return nil
}

func (f *StoreFlags) openEmbedded(options badgerstore.Options) (*badgerstore.Store, error) {
	if f.NeedsUpgrade() {
		if err := f.RoomToUpgrade(); err != nil {
			return nil, err
		}
	}
	// A folder that was made for us becomes private. One that holds other things is left as it is,
	// as is one that we may not change: what the store makes inside is private anyway.
	if entries, err := os.ReadDir(f.Data); err == nil && len(entries) == 0 {
		if info, err := os.Stat(f.Data); err == nil && info.Mode()&os.ModeSticky == 0 {
			_ = os.Chmod(f.Data, 0o700)
		}
	}
	return badgerstore.Open(options)
}

// Backend is a store, with what only the embedded one has.
type Backend struct {
	core.Store
	Disk       *upkeep.Disk
	Maintainer api.Maintainer
	Rewriter   api.Rewriter
}

// OpenBackend opens the store that the settings choose.
func (s *Settings) OpenBackend(ctx context.Context, log hclog.Logger) (*Backend, error) {
	if s.BackendName() != EmbeddedBackend {
		// The folder then holds only what the plugin host remembers.
		if err := os.MkdirAll(s.Data, 0o700); err != nil {
			return nil, err
		}
		store, err := s.OpenDatabase(ctx, log)
		if err != nil {
			return nil, err
		}
		if err := migrate.RefuseUnfinished(ctx, store); err != nil {
			return nil, errors.Join(err, store.Close())
		}
		return &Backend{Store: store, Rewriter: store}, nil
	}
	options := s.EmbeddedOptions(log)
	options.WriterBytes = int(s.MemoryLimit / writerShare)
	store, err := s.openEmbedded(options)
	if err != nil {
		return nil, err
	}
	disk := s.Disk()
	return &Backend{disk.Guard(store), disk, store, store}, nil
}

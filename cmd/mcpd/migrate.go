package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/go-hclog"
	"github.com/schollz/progressbar/v3"

	"github.com/mcpd/mcpd/cmd/mcpd/server"
	"github.com/mcpd/mcpd/core/store/badgerstore"
	"github.com/mcpd/mcpd/core/store/migrate"
)

type migrateCommand struct{ server.StoreFlags }

func (c *migrateCommand) Run(ctx context.Context) (err error) {
	if c.BackendName() == server.EmbeddedBackend {
		return errors.New("say where to copy to, with --postgres-url or --clickhouse-url")
	}
	if !badgerstore.Exists(c.Data) {
		return fmt.Errorf("%s holds no store; --data names the data folder", c.Data)
	}
	from, err := c.OpenEmbedded(storeLog())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, from.Close()) }()
	to, err := c.OpenDatabase(ctx, hclog.Default())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, to.Close()) }()

	var bar *progressbar.ProgressBar
	summary, err := migrate.Copy(ctx, from, to, func(done, total uint32) {
		if bar == nil {
			bar = newProgress("copying", int64(max(total, 1)))
		}
		_ = bar.Set64(int64(done))
	})
	if bar != nil {
		_ = bar.Close()
	}
	switch {
	case err != nil && bar != nil:
		return fmt.Errorf("%w; the same command carries on from there", err)
	case err != nil:
		return err
	case summary.AlreadyDone:
		fmt.Printf("%s has been copied into this database already.\n", c.Data)
	default:
		fmt.Printf("Copied into %s. Projects: %d, runs: %d, spans: %d.\n", c.BackendName(), summary.Projects,
			summary.Runs, summary.Spans)
		fmt.Printf("%s still holds its own copy, which no erasure will reach.\n", c.Data)
	}
	return nil
}

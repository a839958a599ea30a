package main

import (
	"fmt"

	"github.com/mcpd/mcpd/cmd/mcpd/server"
	"github.com/mcpd/mcpd/core/store/badgerstore"
)

type reindexCommand struct{ server.StoreFlags }

func (c *reindexCommand) Run() error {
	if err := c.RequireEmbedded("reindex"); err != nil {
		return err
	}
	if !badgerstore.Exists(c.Data) {
		return fmt.Errorf("%s holds no store; --data names the data folder", c.Data)
	}
	if err := badgerstore.DropIndex(c.Data); err != nil {
		return err
	}
	// Opening indexes whatever the index lacks.
	progress := newProgress("indexing", -1)
	store, err := c.OpenEmbedded(storeLog())
	_ = progress.Close() // it only clears the terminal's line
	if err != nil {
		return err
	}
	if err := store.Close(); err != nil {
		return err
	}
	fmt.Printf("Built the index of %s anew.\n", c.Data)
	return nil
}

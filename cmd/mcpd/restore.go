package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/mcpd/mcpd/cmd/mcpd/server"
	"github.com/mcpd/mcpd/core/store/badgerstore"
)

type restoreCommand struct {
	server.StoreFlags
	File *os.File `arg:"" help:"What mcpd backup wrote, or - for standard input."`
}

func (c *restoreCommand) Run(ctx context.Context) error {
	defer c.File.Close()
	if err := c.RequireEmbedded("restore"); err != nil {
		return err
	}
	// Closing the file is how a signal stops the copy, which then removes what it wrote.
	defer context.AfterFunc(ctx, func() { _ = c.File.Close() })()
	size := int64(-1)
	if info, err := c.File.Stat(); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		size = info.Size()
	}
	progress := newByteProgress("restoring", size)
	err := badgerstore.Restore(ctx, c.EmbeddedOptions(storeLog()), io.TeeReader(c.File, progress))
	_ = progress.Close() // it only clears the terminal's line
	if err != nil {
		return err
	}
	fmt.Printf("Restored into %s. Repeat any erasure that was made after the backup.\n", c.Data)
	return nil
}

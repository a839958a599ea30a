package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/mcpd/mcpd/cmd/mcpd/server"
	"github.com/mcpd/mcpd/core/store/badgerstore"
	"github.com/mcpd/mcpd/plugins"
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
	err := c.restore(bufio.NewReader(io.TeeReader(c.File, progress)))
	_ = progress.Close() // it only clears the terminal's line
	if err != nil {
		return err
	}
	if err := buildIndex(&c.StoreFlags); err != nil {
		return err
	}
	fmt.Printf("Restored into %s. Repeat any erasure that was made after the backup.\n", c.Data)
	return nil
}

func (c *restoreCommand) restore(backup *bufio.Reader) error {
	record, err := server.TakeRecord(backup)
	if err != nil {
		return err
	}
	if err := badgerstore.Restore(c.Data, backup); err != nil || record == nil {
		return err
	}
	return os.WriteFile(filepath.Join(c.Data, plugins.RecordFile), record, 0o600)
}

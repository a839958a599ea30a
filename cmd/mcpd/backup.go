package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"

	"github.com/mcpd/mcpd/cmd/mcpd/server"
)

type backupCommand struct {
	remoteFlags
	File  string `arg:"" help:"Where to write the backup, or - for standard output."`
	Force bool   `env:"-" help:"Replace the file if it exists."`
}

func (c *backupCommand) Run(ctx context.Context) error {
	if c.File == "-" {
		_, err := c.download(ctx, os.Stdout)
		return err
	}
	if _, err := os.Stat(c.File); err == nil && !c.Force {
		return fmt.Errorf("%s exists; --force replaces it", c.File)
	}
	var size int64
	err := writeWhole(c.File, func(file io.Writer) (err error) {
		size, err = c.download(ctx, file)
		return err
	})
	if err != nil {
		return err
	}
	fmt.Printf("Wrote %s (%v). It holds all that the store does: keep it as private.\n", c.File, server.ByteSize(size))
	return nil
}

func (c *backupCommand) download(ctx context.Context, to io.Writer) (int64, error) {
	remote, err := c.client()
	if err != nil {
		return 0, err
	}
	request, err := remote.NewRequest(ctx, http.MethodGet, "/v1/api/backup", nil, nil)
	if err != nil {
		return 0, err
	}
	response, err := remote.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	progress := newByteProgress("backing up", -1)
	defer progress.Close()
	size, err := io.Copy(io.MultiWriter(to, progress), response.Body)
	if err != nil {
		return size, fmt.Errorf("the backup broke off after %v: %w. `mcpd doctor` says if the store is damaged",
			server.ByteSize(size), err)
	}
	return size, nil
}

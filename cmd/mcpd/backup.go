package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
)

type backupCommand struct {
	remoteFlags
	File  string `arg:"" help:"Where to write the backup, or - for standard output."`
	Force bool   `env:"-" help:"Replace the file if it exists."`
}

// Run gives the file its name only once it is whole, so that a failure never replaces a good backup.
func (c *backupCommand) Run(ctx context.Context) error {
	if c.File == "-" {
		_, err := c.download(ctx, os.Stdout)
		return err
	}
	if _, err := os.Stat(c.File); err == nil && !c.Force {
		return fmt.Errorf("%s exists; --force replaces it", c.File)
	}
	draft, err := os.CreateTemp(filepath.Dir(c.File), filepath.Base(c.File)+".partial-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	size, err := c.download(ctx, draft)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), c.File); err != nil {
		return err
	}
	fmt.Printf("Wrote %s (%v). It holds all that the store does: keep it as private.\n", c.File, byteSize(size))
	return nil
}

func (c *backupCommand) download(ctx context.Context, to io.Writer) (int64, error) {
	server, err := c.client()
	if err != nil {
		return 0, err
	}
	request, err := server.NewRequest(ctx, http.MethodGet, "/v1/api/backup", nil, nil)
	if err != nil {
		return 0, err
	}
	response, err := server.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	progress := newByteProgress("backing up", -1)
	defer progress.Close()
	size, err := io.Copy(io.MultiWriter(to, progress), response.Body)
	if err != nil {
		return size, fmt.Errorf("the backup broke off after %v: %w", byteSize(size), err)
	}
	return size, nil
}

package server

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/zstd"

	"github.com/mcpd/mcpd/api"
	"github.com/mcpd/mcpd/plugins"
)

// A backup opens with the data folder's record of its redactors, if it has one, so that a restored
// folder does not serve without them. It travels in a frame that readers of zstd skip.

type recordingMaintainer struct {
	api.Maintainer
	dir string
}

func (m recordingMaintainer) Backup(ctx context.Context, to io.Writer) error {
	record, err := os.ReadFile(filepath.Join(m.dir, plugins.RecordFile))
	if errors.Is(err, fs.ErrNotExist) {
		return m.Maintainer.Backup(ctx, to)
	} else if err != nil {
		return err
	}
	header := zstd.Header{Skippable: true, SkippableSize: uint32(len(record))}
	frame, err := header.AppendTo(nil)
	if err != nil {
		return err
	}
	if _, err := to.Write(append(frame, record...)); err != nil {
		return err
	}
	return m.Maintainer.Backup(ctx, to)
}

// TakeRecord reads the record off the front of a backup. It is nil if there is none.
func TakeRecord(backup *bufio.Reader) ([]byte, error) {
	var header zstd.Header
	front, _ := backup.Peek(zstd.HeaderMaxSize) // the store says what is wrong with a shorter file
	if isZstd := header.Decode(front) == nil; !isZstd || !header.Skippable {
		return nil, nil
	}
	frame, err := io.ReadAll(io.LimitReader(backup, int64(header.HeaderSize)+int64(header.SkippableSize)))
	if err != nil {
		return nil, fmt.Errorf("read the backup: %w", err)
	}
	return frame[header.HeaderSize:], nil
}

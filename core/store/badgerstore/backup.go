package badgerstore

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/zstd"
)

// A backup is one zstd stream: the format line, then each key and its value behind their lengths, then
// an empty key. Badger's own backup would include what is deleted and not yet purged, and would end
// without a word at a bad block.

// pluginFileKey stands in a backup for pluginFile. No key of the store starts as it does.
const pluginFileKey = "/" + pluginFile

// Backup writes the store as it is at one moment, without the index, while it goes on serving.
// It fails unless it finds all that the store should hold, and what it has written is then no backup.
func (s *Store) Backup(ctx context.Context, to io.Writer) error {
	s.maintenance.Lock()
	defer s.maintenance.Unlock()
	out, err := zstd.NewWriter(to, zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	pending := fmt.Appendf(nil, formatLine, FormatVersion)
	write := func(key, value []byte) error {
		for _, field := range [...][]byte{key, value} {
			pending = append(binary.AppendUvarint(pending, uint64(len(field))), field...)
		}
		_, err := out.Write(pending)
		pending = pending[:0]
		return err
	}
	plugins, err := readPluginFile(s.options.Dir)
	if plugins != nil {
		err = write([]byte(pluginFileKey), plugins)
	}
	if err != nil {
		return err
	}
	if err := s.read(func(v *snapshot) error { return v.walk(ctx, write) }); err != nil {
		return err
	}
	_, err = out.Write(append(pending, 0))
	return errors.Join(err, out.Close())
}

// readPluginFile returns nil if there is none.
func readPluginFile(dir string) ([]byte, error) {
	content, err := os.ReadFile(filepath.Join(dir, pluginFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

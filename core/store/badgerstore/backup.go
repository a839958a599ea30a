package badgerstore

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dgraph-io/badger/v4"
	"github.com/klauspost/compress/zstd"

	"github.com/mcpd/mcpd/core"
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

// Restore makes a store from a backup of any format, and builds its index. The data folder must hold no
// store, and holds none after a failure.
func Restore(ctx context.Context, options Options, from io.Reader) error {
	return stageNew(options.withDefaults(), restoreJob, func(staged Options) error {
		db, err := badger.Open(anyFormatOptions(filepath.Join(staged.Dir, recordsDir), staged.Log))
		if err != nil {
			return err
		}
		out := db.NewWriteBatch()
		err = unpackBackup(bufio.NewReader(from), staged.Dir, out)
		if err = errors.Join(err, out.Flush(), db.Close()); err != nil {
			return err
		}
		return withStore(staged, func(s *Store) error { return s.Scrub(ctx) })
	})
}

func damagedBackup(cause error) error {
	return core.Errorf(core.ErrDamaged, "the backup is damaged or cut short (%v): restore another one", cause)
}

func unpackBackup(from *bufio.Reader, dir string, out *badger.WriteBatch) error {
	if err := takeFormat1PluginFile(from, dir); err != nil {
		return err
	}
	inflated, err := zstd.NewReader(from, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer inflated.Close()
	in := bufio.NewReader(inflated)
	line, err := in.ReadSlice('\n')
	if err != nil {
		return core.Errorf(core.ErrDamaged, "this is not an mcpd backup, or it is damaged or cut short: %v", err)
	}
	version, err := parseFormat(string(line))
	if err != nil {
		if _, failure := io.Copy(io.Discard, in); failure != nil {
			return damagedBackup(failure)
		}
		return fmt.Errorf("the backup %w", err)
	}
	for {
		key, err := readField(in)
		if err == nil && len(key) == 0 {
			break
		}
		value, valueErr := readField(in)
		if err = cmp.Or(err, valueErr); err != nil {
			return damagedBackup(err)
		}
		if string(key) == pluginFileKey {
			err = writeWhole(filepath.Join(dir, pluginFile), value)
		} else {
			err = out.Set(key, value)
		}
		if err != nil {
			return err
		}
	}
	if _, err := io.Copy(io.Discard, in); err != nil { // the checksum comes last
		return damagedBackup(err)
	}
	return writeFormat(dir, version)
}

func readField(in *bufio.Reader) ([]byte, error) {
	length, err := binary.ReadUvarint(in)
	if err != nil || length > format1ValueBytes {
		return nil, cmp.Or(err, errors.New("a value is longer than any that is stored"))
	}
	field := make([]byte, length)
	_, err = io.ReadFull(in, field)
	return field, err
}

package badgerstore

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/dgraph-io/badger/v4"
	"github.com/klauspost/compress/zstd"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/badgerstore/chunkfile"
	"github.com/mcpd/mcpd/core/store/codec"
)

// Restore makes a store from a backup of any format, and builds its index. The data folder must hold no
// store, and holds none after a failure.
func Restore(ctx context.Context, options Options, from io.Reader) error {
	return stageNew(options.withDefaults(), restoreJob, func(staged Options) error {
		records := filepath.Join(staged.Dir, recordsDir)
		db, err := badger.Open(anyFormatOptions(records, staged.Log))
		if err != nil {
			return err
		}
		out := &restorer{ctx: ctx, keys: db.NewWriteBatch()}
		if out.filer, _, err = chunkfile.NewWriter(&chunkfile.Reader{Dir: chunkfile.Dir(records)}, 0); err == nil {
			err = unpackBackup(bufio.NewReader(from), staged.Dir, out)
		}
		if err = errors.Join(err, out.keys.Flush(), db.Close()); err != nil {
			return err
		}
		return withStore(staged, func(s *Store) error { return s.Scrub(ctx) })
	})
}

func damagedBackup(cause error) error {
	return core.Errorf(core.ErrDamaged, "the backup is damaged or cut short (%v): restore another one", cause)
}

func unpackBackup(from *bufio.Reader, dir string, out *restorer) error {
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
			err = out.set(version, key, value)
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

// restorer writes a backup's keys. It files their chunks, as a commit would.
type restorer struct {
	ctx   context.Context
	keys  *badger.WriteBatch
	filer *chunkfile.Writer
	// filedTo is the position past the last chunk, and syncedTo past the last that has been written.
	filedTo, syncedTo int64
}

func (r *restorer) set(version int, key, value []byte) (err error) {
	switch {
	case version < FormatVersion: // the upgrade files them
	case isFileable(key):
		value, err = r.file(value)
	case key[0] == partitionPrefix: // another partition begins
		r.filer.Break()
	case bytes.Equal(key, ledgerKey): // it comes last
		var l ledger
		codeLedger(codec.Reader(reuse.String(value)), &l)
		l.filedTo = r.filedTo
		value, err = l.value(), r.filer.Sync()
	}
	return cmp.Or(err, r.keys.Set(key, value))
}

// file returns the value that has a chunk's address.
func (r *restorer) file(chunk []byte) ([]byte, error) {
	address, err := r.filer.Add(chunk)
	r.filedTo = address.End()
	if err != nil || r.filedTo-r.syncedTo < copyStepBytes {
		return addressValue(address), err
	}
	r.syncedTo, err = r.filedTo, r.filer.Sync()
	if due := r.filer.Backlog(r.filedTo); err == nil && due.IsOverdue {
		err = r.filer.Pack(chunkfile.Packing{
			File: due.Unpacked[0], Committed: r.filedTo, IsHasty: true, Proceed: r.ctx.Err,
		})
	}
	return addressValue(address), err
}

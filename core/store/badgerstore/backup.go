package badgerstore

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/hashicorp/go-hclog"
	"github.com/klauspost/compress/zstd"

	"github.com/mcpd/mcpd/core/store/codec"
)

// A backup is one zstd stream: the format line, then each key and its value behind their lengths, then
// an empty key. Badger's own backup would include what is deleted and not yet purged.

// Backup writes the store as it is at one moment, without the index, while it goes on serving.
func (s *Store) Backup(ctx context.Context, to io.Writer) error {
	s.maintenance.Lock()
	defer s.maintenance.Unlock()
	v, err := s.snapshot()
	if err != nil {
		return err
	}
	defer v.release()
	out, err := zstd.NewWriter(to, zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	pending := fmt.Appendf(nil, formatLine, FormatVersion)
	err = v.scan(nil, func(key, value []byte) error {
		if key[0] == bodyPrefix {
			if discarded, err := v.value(append([]byte{garbagePrefix}, key[:9]...)); discarded != nil || err != nil {
				return err
			}
		}
		if key[0] == tombstonePrefix || key[0] == garbagePrefix || key[0] == partitionPrefix && v.entry(partitionOfKey(key)) == nil {
			return nil
		}
		for _, field := range [...][]byte{key, value} {
			pending = append(binary.AppendUvarint(pending, uint64(len(field))), field...)
		}
		_, err := out.Write(pending)
		pending = pending[:0]
		return cmp.Or(err, ctx.Err())
	})
	if err != nil {
		return err
	}
	_, err = out.Write(append(pending, 0))
	return errors.Join(err, out.Close())
}

// Restore makes a data folder from a backup. The folder must hold no store, and holds none after a failure.
func Restore(dir string, from io.Reader) (err error) {
	lock, err := claim(dir)
	if err != nil {
		return err
	}
	scratch := filepath.Join(dir, "restoring")
	defer func() { err = errors.Join(err, os.RemoveAll(scratch), lock.Unlock()) }()
	if Exists(dir) {
		return fmt.Errorf("%s already holds a store; restore into a new folder", dir)
	}
	if err := errors.Join(removeIndex(dir), os.RemoveAll(scratch)); err != nil {
		return err
	}
	db, err := openBadger(scratch, hclog.NewNullLogger())
	if err != nil {
		return err
	}
	out := &transactions{db: db, txn: db.NewTransaction(true)}
	err = copyBackup(out, from)
	out.commit()
	out.txn.Discard()
	if err = errors.Join(err, out.err, db.Close()); err != nil {
		return err
	}
	return os.Rename(filepath.Join(scratch, recordsDir), filepath.Join(dir, recordsDir))
}

func copyBackup(out *transactions, from io.Reader) error {
	inflated, err := zstd.NewReader(from, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer inflated.Close()
	in := bufio.NewReader(inflated)
	line, err := in.ReadSlice('\n')
	if err != nil {
		return fmt.Errorf("this is not an mcpd backup, or it is cut short: %w", err)
	}
	if err := checkFormatLine(string(line), "the backup"); err != nil {
		return err
	}
	for out.err == nil {
		key, err := readField(in)
		if err == nil && len(key) == 0 {
			if _, err = io.Copy(io.Discard, in); err == nil { // the checksum comes last
				break
			}
		}
		value, valueErr := readField(in)
		if err = cmp.Or(err, valueErr); err != nil {
			return fmt.Errorf("the backup is damaged or cut short: %w", err)
		}
		out.set(key, value)
		out.mayCommit()
	}
	return nil
}

func readField(in *bufio.Reader) ([]byte, error) {
	length, err := binary.ReadUvarint(in)
	if err != nil || length > transactionBytes {
		return nil, cmp.Or(err, codec.ErrDamaged)
	}
	field := make([]byte, length)
	_, err = io.ReadFull(in, field)
	return field, err
}

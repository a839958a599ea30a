package index

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"

	"go.etcd.io/bbolt"
)

// reopenShard opens a shard that is on disk, if it is whole. Bleve itself checks nothing: it would
// answer from a damaged segment, and start empty when one is missing.
func (x *Index) reopenShard(dir string) (s *shard, err error) {
	// A damaged file can make Bolt read past the end of its mapping.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			s, err = nil, fmt.Errorf("unreadable files: %v", fault)
		}
	}()
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".zap" {
			err = errors.Join(err, verifySegment(filepath.Join(dir, entry.Name())))
		}
	}
	if err = errors.Join(err, verifyRoot(filepath.Join(dir, "root.bolt"))); err != nil {
		return nil, err
	}
	if s, err = x.openShard(dir); err != nil {
		return nil, err
	}
	if mark, err := s.mark(); mark == 0 || err != nil {
		return nil, errors.Join(errors.New("it was never finished, or has lost a file"), err, s.close())
	}
	return s, nil
}

// verifySegment checks the CRC with which a segment ends.
func verifySegment(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	sum, stored := crc32.NewIEEE(), uint32(0)
	_, err = io.CopyN(sum, file, info.Size()-crc32.Size)
	if err != nil || binary.Read(file, binary.BigEndian, &stored) != nil || stored != sum.Sum32() {
		return fmt.Errorf("%s fails its checksum", filepath.Base(path))
	}
	return nil
}

// verifyRoot checks that the file which lists the segments has all its pages.
func verifyRoot(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{ReadOnly: true})
	if err != nil {
		return err
	}
	return errors.Join(db.View(func(tx *bbolt.Tx) error {
		if tx.Size() > info.Size() {
			return errors.New("root.bolt is cut short")
		}
		return nil
	}), db.Close())
}

package badgerstore

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/wholefile"
)

// The witness is a small file beside Badger, for the two things that Badger cannot say of itself.
//
// Its first line is the last commit. It is written after Badger has synced and needs no sync of its own,
// since it may lag behind the truth but can never be ahead. A store that ends earlier has lost commits.
//
// The other lines are the removals that await a purge, synced before they are acknowledged. With them,
// a salvage leaves out what was erased even if the damage took the tombstones.
const witnessFile = "WITNESS"

// testimony is what the witness says.
type testimony struct {
	commit core.Time
	// version is Badger's number for the commit.
	version  uint64
	removals [][]byte
	// isWhole is false if the file is missing or has a line that fails its checksum.
	isWhole bool
}

// A line is some bytes and their CRC-32, padded to one length so that damage to one spares the rest.
const witnessLineBytes = 1 + 19 + crc32.Size

func appendWitnessLine(out, said []byte) []byte {
	var line [witnessLineBytes - crc32.Size]byte
	line[0] = byte(copy(line[1:], said))
	return binary.BigEndian.AppendUint32(append(out, line[:]...), crc32.ChecksumIEEE(line[:]))
}

func commitLine(v *snapshot) []byte {
	said := binary.BigEndian.AppendUint64(nil, uint64(v.at))
	return appendWitnessLine(nil, binary.BigEndian.AppendUint64(said, v.txn.ReadTs()))
}

func readWitness(dir string) (t testimony, err error) {
	content, err := os.ReadFile(filepath.Join(dir, witnessFile))
	if errors.Is(err, fs.ErrNotExist) {
		return t, nil
	}
	t.isWhole = len(content) >= witnessLineBytes
	for at := 0; at+witnessLineBytes <= len(content); at += witnessLineBytes {
		line := content[at : at+witnessLineBytes]
		said := line[1:min(1+int(line[0]), len(line))]
		switch {
		case !bytes.Equal(line, appendWitnessLine(nil, said)):
			t.isWhole = false
		case at == 0:
			t.commit = core.Time(binary.BigEndian.Uint64(said))
			t.version = binary.BigEndian.Uint64(said[8:])
		default:
			t.removals = append(t.removals, said)
		}
	}
	return t, err
}

// witness is the open file. Only the writer uses it.
type witness struct {
	file *os.File
	size int64
}

// reset makes the witness say what a snapshot does.
func (w *witness) reset(v *snapshot) (err error) {
	content := commitLine(v)
	for key := range v.resident.removals {
		content = appendWitnessLine(content, key)
	}
	path := filepath.Join(v.store.options.Dir, witnessFile)
	if err := errors.Join(w.close(), writeWhole(path, content)); err != nil {
		return err
	}
	w.size = int64(len(content))
	w.file, err = os.OpenFile(path, os.O_WRONLY, 0)
	return err
}

// note records a commit, and the removals that it made.
func (w *witness) note(v *snapshot, removals [][]byte) error {
	if _, err := w.file.WriteAt(commitLine(v), 0); err != nil || len(removals) == 0 {
		return err
	}
	var lines []byte
	for _, key := range removals {
		lines = appendWitnessLine(lines, key)
	}
	written, err := w.file.WriteAt(lines, w.size)
	w.size += int64(written)
	return errors.Join(err, w.file.Sync())
}

func (w *witness) close() error {
	if w.file == nil {
		return nil
	}
	file := w.file
	w.file = nil
	return errors.Join(file.Sync(), file.Close())
}

func writeWhole(path string, content []byte) error {
	return wholefile.Write(path, func(to io.Writer) error {
		_, err := to.Write(content)
		return err
	})
}

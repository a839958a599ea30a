package plugins

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/mcpd/mcpd/core/wholefile"
)

// RecordFile is the name of the record in Config.StateDir.
const RecordFile = "plugins.json"

// record remembers the folder's plugins from one start to the next, by name, so that a redactor
// cannot drop out unnoticed.
type record map[string]recorded

type recorded struct {
	SHA256  string `json:"sha256"`
	Redacts bool   `json:"redacts"`
}

// mayRedact is true of a plugin that never loaded, too: nobody knows what it was meant to do.
func (r record) mayRedact(name string) bool {
	last, known := r[name]
	return last.Redacts || !known
}

func readRecord(dir string) (record, error) {
	if dir == "" {
		return record{}, nil
	}
	path := filepath.Join(dir, RecordFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return record{}, nil
	}
	var r record
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	if err != nil {
		return nil, fmt.Errorf("read the list of redactors in %s (check the plugins folder, then delete this file): %w",
			path, err)
	}
	if r == nil {
		return record{}, nil
	}
	return r, nil
}

func (r record) write(dir string) error {
	if dir == "" {
		return nil
	}
	path := filepath.Join(dir, RecordFile)
	if len(r) == 0 {
		return os.RemoveAll(path)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return wholefile.Write(path, func(file io.Writer) error {
		return json.MarshalWrite(file, r, json.Deterministic(true))
	})
}

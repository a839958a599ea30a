// Package wholefile writes files that are never seen half written.
package wholefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Write gives a file its name only once it is whole and synced, so that a failure replaces nothing.
// Only its owner can read it.
func Write(path string, write func(io.Writer) error) error {
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(write(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

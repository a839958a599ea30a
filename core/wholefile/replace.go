package wholefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace is Write for a file that may be someone's already. It follows a link, and keeps the
// file's owner and mode, so that whoever could read it still can.
func Replace(path string, write func(io.Writer) error) error {
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Write(path, write)
	} else if err != nil {
		return err
	}
	before, err := os.Stat(target)
	if err != nil {
		return err
	}
	return Write(target, func(draft io.Writer) error {
		file := draft.(*os.File)
		return errors.Join(keepOwner(file, before), file.Chmod(before.Mode().Perm()), write(file))
	})
}

//go:build unix

package wholefile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core/wholefile"
)

func TestReplaceKeepsTheLinkAndTheModeAndAFailureKeepsTheText(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "config.json"), filepath.Join(dir, "link.json")
	require.NoError(t, os.WriteFile(target, []byte("old"), 0o640))
	require.NoError(t, os.Symlink(target, link))
	replace := func(text string, failure error) string {
		err := wholefile.Replace(link, func(file io.Writer) error {
			_, err := io.WriteString(file, text)
			return errors.Join(err, failure)
		})
		require.ErrorIs(t, err, failure)
		now, err := os.ReadFile(target)
		require.NoError(t, err)
		return string(now)
	}
	require.Equal(t, "old", replace("half", errors.New("the disk is full")))
	require.Equal(t, "new", replace("new", nil))
	info, err := os.Stat(target)
	require.NoError(t, err)
	require.EqualValues(t, 0o640, info.Mode().Perm())
}

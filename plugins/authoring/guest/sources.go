package guest

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// listSources prints the files that go into a module, apart from the standard library's.
const listSources = `{{if not .Standard}}{{$dir := .Dir}}{{range .GoFiles}}{{$dir}}/{{.}}
{{end}}{{end}}`

// HashSources returns a hash of the Go files that the plugin in dir is made of, the SDK's included.
func HashSources(ctx context.Context, dir string) (string, error) {
	paths, err := Go(ctx, dir, "list", "-deps", "-f", listSources, ".").Output()
	if err != nil {
		return "", fmt.Errorf("go list in %s: %w", dir, err)
	}
	hash := sha256.New()
	for path := range strings.FieldsFuncSeq(string(paths), func(r rune) bool { return r == '\n' }) {
		source, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		// A checkout on Windows may have other line endings.
		hash.Write([]byte(filepath.Base(path) + "\x00" + strings.ReplaceAll(string(source), "\r\n", "\n") + "\x00"))
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

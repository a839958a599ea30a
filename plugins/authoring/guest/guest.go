// Package guest compiles a plugin written in Go.
package guest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Go returns a go command that runs in dir and has WebAssembly as its target.
func Go(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0")
	return cmd
}

// Build compiles the main package in dir to the file out. The same sources and the same version of
// Go give the same bytes.
func Build(ctx context.Context, dir, out string) error {
	out, err := filepath.Abs(out)
	if err != nil {
		return err
	}
	// out may lie in a running server's folder, so it gets its name only once it is whole.
	if err := os.MkdirAll(filepath.Dir(out), 0o755); err != nil {
		return err
	}
	draft := fmt.Sprintf("%s.partial-%d", out, os.Getpid())
	defer os.Remove(draft)
	cmd := Go(ctx, dir, "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid=",
		"-o", draft, ".")
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build in %s: %w\n%s", dir, err, output)
	}
	return os.Rename(draft, out)
}

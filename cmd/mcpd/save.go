package main

import (
	"fmt"
	"io"
	"os"

	"github.com/mcpd/mcpd/core/wholefile"
)

// writeWhole saves to a path that the user named, which may turn out to be a device or a pipe.
func writeWhole(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file that can be replaced: redirect standard output instead", path)
	}
	return wholefile.Write(path, write)
}

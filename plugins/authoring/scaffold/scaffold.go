// Package scaffold writes a new plugin's folder. The folders beside this file
// are its templates: they are ordinary packages, so they are built and tested like any other.
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/plugins"
	sdk "github.com/mcpd/mcpd/sdk-plugin"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

//go:embed redaction scoring custom_facets judge
var templates embed.FS

// Judge names the template of a scorer that asks a model. The others are named after their ability.
const Judge = "judge"

// placeholders holds what each template calls its rule, scorer or facet.
var placeholders = map[string]string{
	wire.Redaction: "badge", wire.Scoring: "brevity", wire.CustomFacets: "tools", Judge: "courtesy",
}

const (
	draftName = ".partial"
	sdkModule = "github.com/mcpd/mcpd/sdk-plugin"
	// goVersion is the first that can export functions from WebAssembly.
	goVersion = "\ngo 1.24\n"
)

// Write makes a working plugin in dir, which must be empty or absent. The plugin and its rule,
// scorer or facet are named after the folder, and that name is returned.
func Write(dir, template string) (name string, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	name = filepath.Base(dir)
	if err := plugins.CheckName("plugin", name); err != nil {
		return "", err
	}
	present, _ := os.ReadDir(dir) // any other trouble with dir shows on writing
	if slices.ContainsFunc(present, func(entry fs.DirEntry) bool { return entry.Name() != draftName }) {
		return "", fmt.Errorf("%s is not empty", dir)
	}
	files := map[string]string{
		"go.mod": "module mcpd-plugin\n" + goVersion + "\nrequire " + sdkModule + " v0.0.0\n" +
			"\nreplace " + sdkModule + " => ./sdk-plugin\n",
		"sdk-plugin/go.mod": "module " + sdkModule + "\n" + goVersion,
	}
	if err := collect(files, templates, template, "."); err != nil {
		return "", err
	}
	if err := collect(files, sdk.Source, ".", "sdk-plugin"); err != nil {
		return "", err
	}
	files["main.go"] = strings.Replace(files["main.go"], strconv.Quote(placeholders[template]), strconv.Quote(name), 1)
	maps.DeleteFunc(files, func(file, _ string) bool {
		return strings.HasPrefix(file, "sdk-plugin/") &&
			(strings.HasSuffix(file, "_test.go") || path.Base(file) == "source.go")
	})
	return name, writeAll(dir, files)
}

// writeAll fills a draft first, so that a failure leaves no half of a plugin in the way of the next try.
func writeAll(dir string, files map[string]string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	draft := filepath.Join(dir, draftName)
	defer os.RemoveAll(draft)
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	for file, text := range files {
		file = filepath.Join(draft, file)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			return err
		}
	}
	entries, err := os.ReadDir(draft)
	for _, entry := range entries {
		err = errors.Join(err, os.Rename(filepath.Join(draft, entry.Name()), filepath.Join(dir, entry.Name())))
	}
	return err
}

// collect adds the files under root to files, as lying under to.
func collect(files map[string]string, from embed.FS, root, to string) error {
	return fs.WalkDir(from, root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := from.ReadFile(file)
		files[path.Join(to, strings.TrimPrefix(file, root+"/"))] = string(text)
		return err
	})
}

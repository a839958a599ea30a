// Package scaffold writes a new plugin's folder. The folders beside this file
// are its templates: they are ordinary packages, so they are built and tested like any other.
package scaffold

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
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
	if present, _ := os.ReadDir(dir); len(present) > 0 { // any other trouble with dir shows on writing
		return "", fmt.Errorf("%s is not empty", dir)
	}
	files := map[string]string{
		"go.mod":            "module mcpd-plugin\n" + goVersion + "\nrequire " + sdkModule + " v0.0.0\n\nreplace " + sdkModule + " => ./sdk-plugin\n",
		"sdk-plugin/go.mod": "module " + sdkModule + "\n" + goVersion,
	}
	if err := collect(files, templates, template, "."); err != nil {
		return "", err
	}
	if err := collect(files, sdk.Source, ".", "sdk-plugin"); err != nil {
		return "", err
	}
	files["main.go"] = strings.Replace(files["main.go"], strconv.Quote(placeholders[template]), strconv.Quote(name), 1)
	for file, text := range files {
		if strings.HasPrefix(file, "sdk-plugin/") && (strings.HasSuffix(file, "_test.go") || path.Base(file) == "source.go") {
			continue
		}
		file = filepath.Join(dir, file)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return "", err
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			return "", err
		}
	}
	return name, nil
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

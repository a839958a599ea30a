package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/mcpd/mcpd/plugins/authoring/guest"
	"github.com/mcpd/mcpd/plugins/authoring/scaffold"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

type pluginCommand struct {
	New      pluginNewCommand      `cmd:"" help:"Write a working plugin in Go, to be changed into yours."`
	Build    pluginBuildCommand    `cmd:"" help:"Compile a plugin in Go to a .wasm file."`
	Test     pluginTestCommand     `cmd:"" help:"Run a .wasm file on a text or an OTLP file, without a server."`
	List     pluginListCommand     `cmd:"" help:"List a server's plugins, with their state and figures."`
	Backfill pluginBackfillCommand `cmd:"" help:"Apply a plugin's scorers and facets to stored runs."`
}

type pluginNewCommand struct {
	Dir     string `arg:"" help:"The folder to make. The plugin is named after it."`
	Ability string `required:"" env:"-" enum:"redaction,scoring,custom_facets" help:"One of ${enum}."`
}

func (c *pluginNewCommand) Run() error {
	name, err := scaffold.Write(c.Dir, c.Ability)
	if err != nil {
		return err
	}
	sample := "Your parcel is in Leeds."
	if c.Ability == wire.Redaction {
		sample = "My badge is EMP-123456."
	}
	fmt.Printf(`Wrote a working plugin to %s. Change it, then:

  mcpd plugin build %s -o %s.wasm
  mcpd plugin test %[3]s.wasm --text '%s'

To use it, copy %[3]s.wasm into the server's --plugins folder.
`, filepath.Join(c.Dir, "main.go"), c.Dir, name, sample)
	return nil
}

type pluginBuildCommand struct {
	Dir    string `arg:"" default:"." type:"existingdir" help:"The plugin's folder."`
	Output string `short:"o" env:"-" placeholder:"FILE" help:"The file to write, or the folder to write it in (default: the plugin's folder's name, with .wasm)."`
}

func (c *pluginBuildCommand) Run(ctx context.Context) error {
	out := cmp.Or(c.Output, ".")
	if info, err := os.Stat(out); err == nil && info.IsDir() || os.IsPathSeparator(out[len(out)-1]) {
		out = filepath.Join(out, filepath.Base(c.Dir)+".wasm")
	}
	if err := guest.Build(ctx, c.Dir, out); errors.Is(err, exec.ErrNotFound) {
		return errors.New("building a plugin needs Go 1.24 or later on the PATH: see https://go.dev/dl")
	} else if err != nil {
		return err
	}
	fmt.Println("Wrote", out)
	return nil
}

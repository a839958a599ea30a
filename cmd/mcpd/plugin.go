package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/go-json-experiment/json/jsontext"

	client "github.com/mcpd/mcpd/clients/go"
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

	Agreement pluginAgreementCommand `cmd:"" help:"Say how often a scorer agrees with people's scores and thumbs."`
}

type pluginListCommand struct {
	outputFlags
	remoteFlags
}

func (c *pluginListCommand) Run(ctx context.Context) error {
	server, err := c.client()
	if err != nil {
		return err
	}
	list, err := client.Get[jsontext.Value](ctx, server, "/v1/api/plugins", nil)
	if err != nil {
		return err
	}
	out := printerOn(os.Stdout)
	return printRows(c.outputFlags, out, out.Plugins, list)
}

type pluginNewCommand struct {
	Dir     string `arg:"" help:"The folder to make. The plugin is named after it."`
	Ability string `required:"" env:"-" enum:"redaction,scoring,custom_facets" help:"One of ${enum}."`
	Judge   bool   `env:"-" help:"With --ability scoring: write a scorer that asks a model."`
}

func (c *pluginNewCommand) Run() error {
	template, trial := c.Ability, "--text 'Your parcel is in Leeds.'"
	switch {
	case c.Judge && c.Ability != wire.Scoring:
		return errors.New("--judge goes with --ability scoring")
	case c.Judge:
		template = scaffold.Judge
		trial += " --answer yes"
	case c.Ability == wire.Redaction:
		trial = "--text 'My badge is EMP-123456.'"
	}
	name, err := scaffold.Write(c.Dir, template)
	if err != nil {
		return err
	}
	fmt.Printf(`Wrote a working plugin to %s. Change it, then:

  mcpd plugin build %s -o %s.wasm
  mcpd plugin test %[3]s.wasm %s

To use it, copy %[3]s.wasm into the server's --plugins folder.
`, filepath.Join(c.Dir, "main.go"), c.Dir, name, trial)
	if c.Judge {
		fmt.Printf("Then add %q to the \"plugins\" of a model in its --config-file.\n", name)
	}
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

package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/alecthomas/kong"

	client "github.com/mcpd/mcpd/clients/go"
	"github.com/mcpd/mcpd/cmd/mcpd/demo"
	"github.com/mcpd/mcpd/cmd/mcpd/server"
)

const demoPulse = 4 * time.Second

// demoCommand takes few of serve's flags, so that a deployment's MCPD_ variables can never send
// made-up runs into its store.
type demoCommand struct {
	Listen     []string `default:"127.0.0.1:4317,127.0.0.1:4318" placeholder:"ADDR" help:"Loopback addresses to serve on (default: ${default})."`
	Plugins    string   `placeholder:"DIR" help:"A folder of .wasm plugins to try."`
	ConfigFile string   `env:"-" placeholder:"FILE" help:"A JSON file with the plugins' settings."`
	Live       bool     `help:"Go on adding a run every few seconds."`
}

func (c *demoCommand) Run(ctx context.Context) (err error) {
	var s server.Settings
	if err := kong.ApplyDefaults(&s); err != nil {
		return err
	}
	s.Listen, s.Plugins, s.ConfigFile = c.Listen, c.Plugins, c.ConfigFile
	s.File.Plugins = demo.PluginSettings // a config file takes their place
	if s.Data, err = os.MkdirTemp("", "mcpd-demo-"); err != nil {
		return err
	}
	defer os.RemoveAll(s.Data)
	return server.Serve(ctx, &s, c.fill)
}

func (c *demoCommand) fill(ctx context.Context, address string) error {
	remote, err := client.New(client.Config{Endpoint: address})
	if err != nil {
		return err
	}
	send := func(requests []demo.Request) error {
		for _, request := range requests {
			if err := remote.Call(ctx, http.MethodPost, request.Path, nil, request.Body, nil); err != nil {
				return fmt.Errorf("send the demo's runs to %s: %w", request.Path, err)
			}
		}
		return nil
	}
	if err := send(demo.Week(time.Now())); err != nil {
		return err
	}
	fmt.Printf(`
A week of a shop's assistants is loaded. A customer says that she was sent to a "%[2]s"
that does not exist. Find the step where the model said so:

  %[1]s/?search=%[3]s
  curl '%[1]s/v1/api/traces?q=%[3]s&status=error&from=-24h'

Ctrl-C stops the server and deletes its data.
`, address, demo.Query, url.QueryEscape(demo.Query))

	for pulse := time.Tick(demoPulse); c.Live && err == nil; {
		select {
		case <-ctx.Done():
			return nil
		case now := <-pulse:
			err = send(demo.Session(now))
		}
	}
	return err
}

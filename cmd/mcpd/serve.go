package main

import (
	"context"

	"github.com/mcpd/mcpd/cmd/mcpd/server"
)

type serveCommand struct{ server.Settings }

func (c *serveCommand) Run(ctx context.Context) error {
	return server.Serve(ctx, &c.Settings, func(context.Context, string) error { return nil })
}

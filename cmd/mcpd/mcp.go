package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpd/mcpd/api"
	"github.com/mcpd/mcpd/cmd/mcpd/mcptools"
	"github.com/mcpd/mcpd/cmd/mcpd/server"
)

type mcpCommand struct{ remoteFlags }

func (c *mcpCommand) Run(ctx context.Context) error {
	remote, err := c.client()
	if err != nil {
		return err
	}
	if err := mcptools.New(remote, server.Version, api.QueryParameters).
		Run(ctx, &mcp.StdioTransport{}); ctx.Err() == nil {
		return err
	}
	return nil
}

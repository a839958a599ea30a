package main

import (
	"context"
	"fmt"
	"net/url"
	"os"

	"github.com/go-json-experiment/json/jsontext"

	client "github.com/mcpd/mcpd/clients/go"
)

type pluginAgreementCommand struct {
	Scorer string   `arg:"" help:"The scorer's id."`
	Words  []string `arg:"" optional:"" help:"Only the runs in which these words were said."`
	Limit  uint     `short:"n" default:"20" env:"-" placeholder:"N" help:"The most disagreements to list (default: ${default})."`
	outputFlags
	remoteFlags
	filterFlags
}

func (c *pluginAgreementCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	server, query, err := c.prepare(&c.remoteFlags, c.Words)
	if err != nil {
		return err
	}
	query.Set("limit", fmt.Sprint(c.Limit))
	reply, err := client.Get[jsontext.Value](ctx, server,
		"/v1/api/scorers/"+url.PathEscape(c.Scorer)+"/agreement", query)
	if err != nil {
		return err
	}
	out := printerOn(os.Stdout)
	return printRows(c.outputFlags, out, out.Agreement, reply)
}

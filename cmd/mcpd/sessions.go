package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/api/types"
	client "github.com/mcpd/mcpd/clients/go"
)

type sessionsCommand struct {
	Words []string `arg:"" optional:"" help:"Words that must all be in one step of the session. Without any, the latest."`
	Limit uint     `short:"n" default:"20" env:"-" placeholder:"N" help:"The most sessions to print, or 0 for all (default: ${default})."`
	outputFlags
	remoteFlags
	filterFlags
}

func (c *sessionsCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	server, query, err := c.prepare(&c.remoteFlags, c.Words)
	if err != nil {
		return err
	}
	type reply struct {
		Sessions []jsontext.Value `json:"sessions"`
		Warnings []string         `json:"warnings"`
	}
	query.Set("limit", "200")
	out, printed := printerOn(os.Stdout), uint(0)
	for page, err := range client.Pages[reply](ctx, server, "/v1/api/sessions", query) {
		if err != nil {
			return err
		}
		if printed == 0 {
			printerOn(os.Stderr).Warnings(page.Warnings)
			if len(page.Sessions) == 0 {
				return exitError{errors.New("no session matches"), exitNothingFound}
			}
			if !c.JSON {
				out.SessionHeading()
			}
		}
		for _, row := range page.Sessions {
			if c.Limit > 0 && printed == c.Limit {
				fmt.Fprintln(os.Stderr, "More sessions match: raise --limit, or set it to 0 for all.")
				return nil
			}
			if err := printRows(c.outputFlags, out, out.Session, row); err != nil {
				return err
			}
			printed++
		}
	}
	return nil
}

type sessionCommand struct {
	ID string `arg:"" name:"session" help:"The session's id."`
	outputFlags
	remoteFlags
}

func (c *sessionCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	server, err := c.client()
	if err != nil {
		return err
	}
	type reply struct {
		Turns []jsontext.Value `json:"turns"`
	}
	out := printerOn(os.Stdout)
	for page, err := range client.Pages[reply](ctx, server, "/v1/api/sessions/"+url.PathEscape(c.ID), nil) {
		if err != nil {
			return err
		}
		for _, turn := range page.Turns {
			if err := printRows[types.Turn](c.outputFlags, out, out.Turn, turn); err != nil {
				return err
			}
		}
	}
	return nil
}

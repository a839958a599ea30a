package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/mcpd/mcpd/api/types"
	client "github.com/mcpd/mcpd/clients/go"
	"github.com/mcpd/mcpd/cmd/mcpd/render"
	"github.com/mcpd/mcpd/core/query/match"
)

type findCommand struct {
	Words []string `arg:"" optional:"" help:"Words that must all be in one step. Without any, the latest runs."`
	Limit uint     `short:"n" default:"20" env:"-" placeholder:"N" help:"The most runs to print, or 0 for all (default: ${default})."`
	outputFlags
	remoteFlags
	filterFlags
}

func (c *findCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	server, query, err := c.prepare(&c.remoteFlags, c.Words)
	if err != nil {
		return err
	}
	askForWords(query, c.outputFlags)
	const pageRows = 200
	if query.Set("limit", fmt.Sprint(pageRows)); c.Limit > 0 {
		query.Set("limit", fmt.Sprint(min(c.Limit, pageRows)))
	}
	out, printed := printerOn(os.Stdout), uint(0)
	for page, err := range client.Pages[struct {
		rowsReply
		Page    types.Page
		NoMatch *match.Miss `json:"no_match"`
	}](ctx, server, "/v1/api/traces", query) {
		if err != nil {
			return err
		}
		if printed == 0 {
			if printerOn(os.Stderr).Warnings(page.Warnings); len(page.Traces) == 0 {
				return exitError{errors.New(whyNothing(query.Get("q"), page.NoMatch)), exitNothingFound}
			}
			if !c.JSON {
				out.RunHeading()
			}
		}
		rows := page.Traces
		if c.Limit > 0 {
			rows = rows[:min(uint(len(rows)), c.Limit-printed)]
		}
		if err := printRows(c.outputFlags, out, out.Run, rows...); err != nil {
			return err
		}
		if printed += uint(len(rows)); printed == c.Limit {
			if page.Page.HasMore || len(rows) < len(page.Traces) {
				fmt.Fprintln(os.Stderr, "More runs match: raise --limit, or set it to 0 for all.")
			}
			break
		}
	}
	return nil
}

// whyNothing never calls a run's id absent: ids are not among the words that are searched.
func whyNothing(q string, miss *match.Miss) string {
	if _, isRun := parsePastedRun(q); isRun {
		return "that names a run, and find searches what was said: give it to mcpd show"
	}
	return render.Miss(miss)
}

// askForWords asks for where the words were said or, for a table without words, for each run's question.
func askForWords(query url.Values, output outputFlags) {
	if strings.TrimSpace(query.Get("q")) != "" {
		query.Set("include", "match")
	} else if !output.JSON {
		query.Set("preview", "true")
	}
}

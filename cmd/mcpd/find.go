package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/api/types"
	client "github.com/mcpd/mcpd/clients/go"
	"github.com/mcpd/mcpd/cmd/mcpd/render"
	"github.com/mcpd/mcpd/core/query/match"
)

type findCommand struct {
	Words    []string `arg:"" optional:"" help:"Any text, such as a pasted complaint. Without any, the latest runs."`
	AllWords bool     `env:"-" help:"Only the runs that have all the words in one step, and none that is merely close."`
	Limit    uint     `short:"n" default:"20" env:"-" placeholder:"N" help:"The most runs to print, or 0 for all (default: ${default})."`
	outputFlags
	remoteFlags
	filterFlags
}

// foundPage is a page of runs whose rows are still as the server wrote them.
type foundPage struct {
	Traces []jsontext.Value
	types.Listing
}

func (c *findCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	server, query, err := c.prepare(&c.remoteFlags, c.Words)
	if err != nil {
		return err
	}
	askForWords(query, c.outputFlags)
	if !c.AllWords && !query.Has("like") && !query.Has("phrase") {
		query.Set("search", query.Get("q"))
		query.Del("q")
	}
	const pageRows = 200
	query.Set("limit", fmt.Sprint(min(cmp.Or(c.Limit, pageRows), pageRows)))

	out, printed := printerOn(os.Stdout), uint(0)
	var rows *render.RunList
	var notFound error
	for page, err := range client.Pages[foundPage](ctx, server, "/v1/api/traces", query) {
		if err != nil {
			return err
		}
		if rows == nil {
			printerOn(os.Stderr).Warnings(page.Warnings)
			rows = out.RunList(page.Groups)
			if len(page.Traces) == 0 || page.NoMatch != nil {
				notFound = exitError{errors.New(whyNothing(strings.Join(c.Words, " "), page.NoMatch)), exitNothingFound}
			}
		}
		wanted := page.Traces
		if c.Limit > 0 {
			wanted = wanted[:min(uint(len(wanted)), c.Limit-printed)]
		}
		if err := printRows(c.outputFlags, out, rows.Add, wanted...); err != nil {
			return err
		}
		printed += uint(len(wanted))
		if printed == c.Limit {
			if page.Page.HasMore || len(wanted) < len(page.Traces) {
				fmt.Fprintln(os.Stderr, "More runs match: raise --limit, or set it to 0 for all.")
			}
			break
		}
	}
	return notFound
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
	if strings.TrimSpace(query.Get("q")+query.Get("phrase")+query.Get("like")) != "" {
		query.Set("include", "match")
	} else if !output.JSON {
		query.Set("preview", "true")
	}
}

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/mcpd/mcpd/api/types"
	client "github.com/mcpd/mcpd/clients/go"
	"github.com/mcpd/mcpd/cmd/mcpd/render"
	"github.com/mcpd/mcpd/core"
)

type tailCommand struct {
	Words []string `arg:"" optional:"" help:"Words that must all be in one step, or in one log."`
	outputFlags
	remoteFlags
	filterFlags
}

func (c *tailCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	server, query, err := c.prepare(&c.remoteFlags, c.Words)
	if err != nil {
		return err
	}
	query.Set("since", cmp.Or(query.Get("since"), "-0s"))
	switch strings.ToLower(query.Get("signal")) {
	case "", "traces":
		askForWords(query, c.outputFlags)
	case "spans":
		query.Set("include", "match")
	}
	out, notes := printerOn(os.Stdout), printerOn(os.Stderr)
	drawRun, connected := changedOnly(out), false
	for deltas, err := range client.Follow[rowsReply](ctx, server, query) {
		if err != nil && connected && client.IsPassing(err) {
			notes.Warnings([]string{err.Error() + "; trying again"})
			continue
		}
		if !connected {
			notes.Warnings(deltas.Warnings)
		}
		connected = true
		for _, id := range deltas.Deleted {
			fmt.Fprintln(os.Stderr, "deleted:", render.Line(id))
		}
		if err := errors.Join(err,
			printRows(c.outputFlags, out, drawRun, deltas.Traces...),
			printRows(c.outputFlags, out, out.Span, deltas.Spans...),
			printRows(c.outputFlags, out, out.Log, deltas.Logs...),
		); err != nil {
			return err
		}
	}
	return nil
}

// changedOnly draws a run again only if its line differs. A score, for one, changes the row and not the line.
func changedOnly(out *render.Printer) func(*types.Trace) {
	const remembered = 10_000
	drawn := map[core.TraceID]core.Digest{}
	return func(run *types.Trace) {
		var line strings.Builder
		draft := *out
		draft.Out = &line
		if draft.Run(run); drawn[run.TraceID] == core.DigestOf(line.String()) {
			return
		}
		if len(drawn) == remembered {
			clear(drawn)
		}
		drawn[run.TraceID] = core.DigestOf(line.String())
		out.Run(run)
	}
}

package main

import (
	"cmp"
	"context"
	"net/url"
	"os"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/api/types"
	client "github.com/mcpd/mcpd/clients/go"
)

type showCommand struct {
	Trace string `arg:"" name:"run" help:"The run's id, a traceparent, or a link to the run on the page."`
	Span  string `arg:"" name:"step" optional:"" help:"A step's id, to read its messages."`
	Find  string `short:"f" env:"-" placeholder:"WORDS" help:"Mark the steps that hold these words, or else the closest passage."`
	Logs  bool   `env:"-" help:"Print the run's logs too."`
	outputFlags
	remoteFlags
}

func (c *showCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	if run, ok := parsePastedRun(c.Trace); ok {
		c.Trace, c.Span, c.Project = run.trace, cmp.Or(c.Span, run.span), cmp.Or(run.project, c.Project)
	}
	server, err := c.client()
	if err != nil {
		return err
	}
	path, query := "/v1/api/traces/"+url.PathEscape(c.Trace), url.Values{
		"search":  {c.Find},
		"include": {"scores,feedback"},
	}
	if c.Logs {
		query.Set("include", "logs,scores,feedback")
	}
	if c.Span != "" {
		path += "/spans/" + url.PathEscape(c.Span)
		query.Del("include")
	} else if !c.JSON {
		path += "/outline"
	}
	doc, err := client.Get[jsontext.Value](ctx, server, path, query)
	if err != nil {
		return err
	}
	out, notes := printerOn(os.Stdout), printerOn(os.Stderr)
	if c.Span != "" {
		return printRows(c.outputFlags, out,
			func(step *types.SpanDetail) { notes.Warnings(step.Warnings); out.Step(step) }, doc)
	}
	return printRows(c.outputFlags, out,
		func(run *types.TraceDetail) { notes.Warnings(run.Warnings); out.Waterfall(run) }, doc)
}

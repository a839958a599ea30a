package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"

	"github.com/mcpd/mcpd/api/types"
	client "github.com/mcpd/mcpd/clients/go"
	"github.com/mcpd/mcpd/cmd/mcpd/render"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/cases"
	"github.com/mcpd/mcpd/core/jobs/dataset"
	"github.com/mcpd/mcpd/core/limits"
)

type datasetCommand struct {
	Add    addRunsCommand       `cmd:"" help:"Make a case of each run that matches."`
	Import importCasesCommand   `cmd:"" help:"Add the cases of a CSV or JSON Lines file."`
	List   listDatasetsCommand  `cmd:"" help:"List the datasets."`
	Show   showDatasetCommand   `cmd:"" help:"Print a dataset's cases."`
	Export exportDatasetCommand `cmd:"" help:"Print a dataset's cases as JSON Lines, which import reads."`
	Remove removeCasesCommand   `cmd:"" help:"Remove a dataset, or one of its cases."`
}

// namedDataset is embedded in the commands that work on one dataset.
type namedDataset struct {
	Name string `arg:"" name:"dataset" help:"The dataset's name."`
	remoteFlags
}

func (d *namedDataset) path() string { return "/v1/api/datasets/" + url.PathEscape(d.Name) }

func (d *namedDataset) report(saving dataset.Saving) {
	fmt.Printf("%s: %d added, %d changed, %d there already.\n", render.Line(d.Name), saving.Added, saving.Changed,
		saving.Unchanged)
	if saving.Skipped > 0 {
		fmt.Printf("Runs that were skipped, since no question was found in them: %d.\n", saving.Skipped)
	}
}

type addRunsCommand struct {
	namedDataset
	Words   []string       `arg:"" optional:"" help:"Words that must all be in one step."`
	TraceID []core.TraceID `env:"-" placeholder:"ID" help:"Only these runs."`
	Limit   int            `short:"n" env:"-" placeholder:"N" help:"Only so many runs, the newest."`
	filterFlags
}

func (c *addRunsCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	query, err := c.query(c.Words)
	if err != nil {
		return err
	}
	var saving dataset.Saving
	request := types.AddRunsRequest{TraceIDs: c.TraceID, Limit: c.Limit}
	if err := c.call(ctx, http.MethodPost, c.path()+"/runs", query, request, &saving); err != nil {
		return err
	}
	c.report(saving)
	return nil
}

type importCasesCommand struct {
	namedDataset
	File *os.File `arg:"" help:"A file with the columns id, input, expected, metadata and trace_id, or - for standard input."`
}

// Run reads the whole file before it sends any of it, so a file with a fault adds nothing.
func (c *importCasesCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	defer c.File.Close()
	left, err := cases.Read(c.File)
	if err != nil {
		return exitError{errors.New(render.Line(c.File.Name() + ": " + err.Error())), exitRefused}
	}
	var all dataset.Saving
	for sent := 0; len(left) > 0; {
		batch := firstBatch(left)
		var saving dataset.Saving
		if err := c.call(ctx, http.MethodPost, c.path()+"/cases", nil, types.SaveCasesRequest{Cases: batch},
			&saving); err != nil {
			return fmt.Errorf("after %d cases: %w", sent, err)
		}
		all.Added += saving.Added
		all.Changed += saving.Changed
		all.Unchanged += saving.Unchanged
		sent, left = sent+len(batch), left[len(batch):]
	}
	c.report(all)
	return nil
}

// firstBatch returns as many cases as go well into one request.
func firstBatch(all []core.Case) []core.Case {
	const mostCases = 1000
	size := 0
	for i, c := range all {
		if i == mostCases || size > limits.DocumentBytes {
			return all[:i]
		}
		size += len(c.Input.Sent()) + len(c.Expected.Sent()) + len(c.Metadata.Sent())
	}
	return all
}

type listDatasetsCommand struct {
	outputFlags
	remoteFlags
}

func (c *listDatasetsCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	var list types.DatasetList
	if err := c.call(ctx, http.MethodGet, "/v1/api/datasets", nil, nil, &list); err != nil {
		return err
	}
	if len(list.Datasets) == 0 {
		fmt.Fprintln(os.Stderr, "There is no dataset yet: mcpd dataset add or import makes one.")
	}
	out := printerOn(os.Stdout)
	return printValues(c.outputFlags, out, out.Dataset, list.Datasets)
}

type showDatasetCommand struct {
	namedDataset
	outputFlags
}

func (c *showDatasetCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	remote, err := c.client()
	if err != nil {
		return err
	}
	var stored []dataset.Case
	for page, err := range client.Pages[types.CaseList](ctx, remote, c.path()+"/cases", url.Values{"limit": {"1000"}}) {
		if err != nil {
			return err
		}
		stored = append(stored, page.Cases...)
	}
	slices.SortStableFunc(stored, func(a, b dataset.Case) int { return cmp.Compare(a.AddedAt, b.AddedAt) })
	rows := make([]core.Case, len(stored))
	for i := range stored {
		rows[i] = stored[i].Case
	}
	out := printerOn(os.Stdout)
	return printValues(c.outputFlags, out, out.Case, rows)
}

type exportDatasetCommand struct{ namedDataset }

func (c *exportDatasetCommand) Run(ctx context.Context) error {
	return (&showDatasetCommand{c.namedDataset, outputFlags{JSON: true}}).Run(ctx)
}

type removeCasesCommand struct {
	namedDataset
	Case *string `arg:"" optional:"" help:"A case's id. Without it, the whole dataset goes."`
}

func (c *removeCasesCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	path := c.path()
	if c.Case != nil {
		path += "/cases/" + url.PathEscape(*c.Case)
	}
	var deletion types.CaseDeletion
	if err := c.call(ctx, http.MethodDelete, path, nil, nil, &deletion); err != nil {
		return err
	}
	fmt.Printf("Cases removed: %d.\n", deletion.Deleted)
	return nil
}

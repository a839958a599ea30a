package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/cmd/mcpd/render"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/query/comparison"
)

// exitRegression only ever means that the candidate is worse, or has nothing to show.
const exitRegression = 1

type compareCommand struct {
	Baseline  string `arg:"" help:"Run filters as a query string, such as release=r41 or experiment_id=main."`
	Candidate string `arg:"" help:"The same for the runs to judge."`
	reportFlags
}

// Help implements kong.HelpProvider.
func (*compareCommand) Help() string { return "It exits with 1 if the candidate is worse." }

func (c *compareCommand) Run(ctx context.Context) (err error) {
	defer classifyFailure(&err)
	if !strings.Contains(c.Baseline, "=") || !strings.Contains(c.Candidate, "=") {
		return exitError{errors.New("each side is a filter, such as release=r41 or experiment_id=main"), exitRefused}
	}
	return c.report(ctx, c.Baseline, c.Candidate)
}

// classifyFailure is classify for the commands whose status 1 is a regression.
func classifyFailure(err *error) {
	if errors.As(*err, new(exitError)) {
		return
	}
	classify(err)
	if failure, ok := errors.AsType[exitError](*err); ok && failure.status == exitNothingFound {
		*err = exitError{failure.error, exitRefused}
	}
}

// reportFlags is embedded in the commands that end in a comparison.
type reportFlags struct {
	Scorer    []string `env:"-" placeholder:"ID" help:"The scorers to judge by. A run without such a score is reported."`
	Tolerance *float64 `env:"-" placeholder:"N" help:"Fail on any fall beyond this, such as 0 or 0.05, and on no smaller one (default: on what chance cannot explain)."`
	JUnit     string   `name:"junit" env:"-" placeholder:"FILE" help:"Also write JUnit XML."`
	Markdown  string   `env:"-" placeholder:"FILE" help:"Also write Markdown, for a pull request."`
	outputFlags
	remoteFlags
}

// report prints a comparison, and returns the error that fails a build.
func (f *reportFlags) report(ctx context.Context, baseline, candidate string) error {
	query := url.Values{
		"baseline": {baseline}, "candidate": {candidate}, "scorers": {strings.Join(f.Scorer, ",")},
		"limit": {fmt.Sprint(limits.ComparedCases)},
	}
	if f.Tolerance != nil {
		query.Set("tolerance", fmt.Sprint(*f.Tolerance))
	}
	var result comparison.Comparison
	if err := f.call(ctx, http.MethodGet, "/v1/api/compare", query, nil, &result); err != nil {
		return err
	}
	out := printerOn(os.Stdout)
	if err := printValues(f.outputFlags, out, out.Comparison, []comparison.Comparison{result}); err != nil {
		return err
	}
	for path, write := range map[*string]func(io.Writer, *comparison.Comparison) error{
		&f.JUnit:    render.JUnit,
		&f.Markdown: render.Markdown,
	} {
		if *path == "" {
			continue
		}
		if err := writeWhole(*path, func(file io.Writer) error { return write(file, &result) }); err != nil {
			return err
		}
	}
	if result.IsRegression {
		return exitError{errors.New("the candidate does not pass"), exitRegression}
	}
	return nil
}

type experimentsCommand struct {
	outputFlags
	remoteFlags
}

func (c *experimentsCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	var list types.ExperimentList
	if err := c.call(ctx, http.MethodGet, "/v1/api/experiments", nil, nil, &list); err != nil {
		return err
	}
	if len(list.Experiments) == 0 {
		return exitError{errors.New("there is no experiment yet: mcpd eval makes one"), exitNothingFound}
	}
	out := printerOn(os.Stdout)
	return printValues(c.outputFlags, out, out.Experiment, list.Experiments)
}

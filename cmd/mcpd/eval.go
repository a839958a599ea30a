package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/api/types"
	client "github.com/mcpd/mcpd/clients/go"
	"github.com/mcpd/mcpd/cmd/mcpd/render"
	"github.com/mcpd/mcpd/cmd/mcpd/runner"
	"github.com/mcpd/mcpd/core/jobs/experiment"
)

// exitInterrupted is what shells give a program that Ctrl-C ended.
const exitInterrupted = 130

type evalCommand struct {
	Dataset string   `arg:"" help:"The dataset whose cases to run."`
	Command []string `arg:"" help:"The program, after --. It gets a case as JSON on standard input, and prints its answer."`

	Experiment  string        `required:"" env:"-" placeholder:"ID" help:"What to call these runs. The same command resumes one that was interrupted."`
	Baseline    string        `env:"-" placeholder:"ID" help:"Compare with this experiment, and exit with 1 if it was better."`
	Repeat      int           `env:"-" default:"1" placeholder:"N" help:"Run each case so often, for a program that varies."`
	Concurrency uint          `short:"j" env:"-" default:"4" placeholder:"N" help:"The cases to run at once (default: ${default})."`
	Timeout     time.Duration `env:"-" default:"2m" placeholder:"TIME" help:"Fail a case that takes longer (default: ${default})."`
	Replace     bool          `env:"-" help:"Delete this experiment's earlier runs, and start afresh."`
	reportFlags
}

func (c *evalCommand) Run(ctx context.Context) (err error) {
	defer classifyFailure(&err)
	if _, err := exec.LookPath(c.Command[0]); err != nil {
		return exitError{err, exitRefused}
	}
	if c.Timeout <= 0 || c.Concurrency == 0 {
		return exitError{errors.New("--timeout and --concurrency must be above 0"), exitRefused}
	}
	err = c.evaluate(ctx)
	if ctx.Err() != nil {
		return exitError{errors.New("interrupted: the same command, without --replace, resumes it"), exitInterrupted}
	}
	if err != nil {
		return err
	}
	baseline := ""
	if c.Baseline != "" {
		baseline = url.Values{"experiment_id": {c.Baseline}}.Encode()
	}
	return c.report(ctx, baseline, url.Values{"experiment_id": {c.Experiment}}.Encode())
}

func (c *evalCommand) evaluate(ctx context.Context) error {
	remote, err := c.client()
	if err != nil {
		return err
	}
	program := &runner.Command{
		Args: c.Command, Timeout: c.Timeout, Endpoint: c.Endpoint, APIKey: c.APIKey,
		Project: c.Project,
	}
	bar, skips := newProgress("running", -1), map[string]int{}
	isScoring := false
	err = remote.Evaluate(ctx, &client.Evaluation{
		StartExperimentRequest: types.StartExperimentRequest{
			Baseline: c.Baseline, Replace: c.Replace,
			Plan: experiment.Plan{
				ExperimentID: c.Experiment, Dataset: c.Dataset, Scorers: c.Scorer, Repeat: c.Repeat,
				Program: strings.Join(c.Command, "\x00"),
			},
		},
		Answer: program.Answer, AtOnce: int(c.Concurrency),
		Started: func(progress experiment.Progress) {
			_ = bar.Close() // drawing can only fail on a terminal that is gone
			if progress.Done > 0 {
				fmt.Fprintf(os.Stderr, "Resuming: %d of %d were run before.\n", progress.Done, progress.Total)
			}
			bar = newProgress("running", progress.Total)
			_ = bar.Set64(progress.Done)
		},
		Ran: func(trials int) { _ = bar.Add(trials) },
		Scored: func(step experiment.Scoring) {
			if !isScoring {
				bar, isScoring = newProgress("scoring", bar.GetMax64()), true
			}
			_ = bar.Add(step.Runs)
			for _, skip := range step.Skipped {
				skips[skip.ScorerID+" gave no score, since "+skip.Reason]++
			}
		},
	})
	_ = bar.Close()
	for _, reason := range slices.Sorted(maps.Keys(skips)) {
		fmt.Fprintf(os.Stderr, "%s (runs: %d)\n", render.Line(reason), skips[reason])
	}
	return err
}

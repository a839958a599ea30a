package client

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/experiment"
)

// Evaluation runs a program on a dataset's cases, and has its answers scored.
type Evaluation struct {
	types.StartExperimentRequest
	// Answer is the program. An error is a failed case.
	Answer func(ctx context.Context, trial *experiment.Trial) (string, error)
	// AtOnce is how many cases may run together.
	AtOnce int
	// Started is told how much there is to do. Ran and Scored are told of each step. All three must be set.
	Started func(experiment.Progress)
	Ran     func(trials int)
	Scored  func(experiment.Scoring)
}

const (
	// resultsAtOnce and recordPatience bound one request that records results.
	resultsAtOnce  = 32
	recordPatience = time.Minute
)

func (e *Evaluation) path(step string) string {
	return "/v1/api/experiments/" + url.PathEscape(e.ExperimentID) + "/" + step
}

// Evaluate runs what is left of an experiment, and finishes it. If ctx ends, the cases that have
// ended are still recorded, and the same call resumes it.
func (c *Client) Evaluate(ctx context.Context, e *Evaluation) error {
	var progress experiment.Progress
	if err := c.Call(ctx, http.MethodPost, "/v1/api/experiments", nil, e.StartExperimentRequest,
		&progress); err != nil {
		return err
	}
	e.Started(progress)
	results := make(chan experiment.Result, resultsAtOnce)
	running, stop := context.WithCancel(ctx)
	defer stop()
	recorded := make(chan error)
	go func() {
		err := c.record(context.WithoutCancel(ctx), e, results)
		stop()
		for range results { // after a failure, the trials that are under way must be able to end
		}
		recorded <- err
	}()
	err := c.runTrials(running, e, results)
	close(results)
	if err := cmp.Or(<-recorded, err); err != nil {
		return err
	}
	for after := ""; ; {
		var step experiment.Scoring
		err := retrying(ctx, func(ctx context.Context) error {
			return c.Call(ctx, http.MethodPost, e.path("finish"), url.Values{"after": {after}}, nil, &step)
		})
		if err != nil {
			return err
		}
		e.Scored(step)
		if after = step.Next; after == "" {
			return nil
		}
	}
}

func (c *Client) runTrials(ctx context.Context, e *Evaluation, results chan<- experiment.Result) (err error) {
	var trials errgroup.Group
	trials.SetLimit(max(e.AtOnce, 1))
	for after, isLast := "", false; !isLast && err == nil; {
		var batch experiment.Batch
		batch, err = Get[experiment.Batch](ctx, c, e.path("trials"), url.Values{"after": {after}})
		for i := 0; i < len(batch.Trials) && ctx.Err() == nil; i++ {
			trials.Go(func() error {
				results <- e.try(ctx, &batch.Trials[i])
				return ctx.Err()
			})
		}
		after, isLast = batch.Next, batch.Next == ""
	}
	if interrupted := trials.Wait(); err == nil {
		err = interrupted
	}
	return err
}

// try runs one trial. One that ctx interrupted is abandoned, so that resuming runs it again.
func (e *Evaluation) try(ctx context.Context, trial *experiment.Trial) experiment.Result {
	result := experiment.Result{Ticket: trial.Ticket, StartTime: core.Now()}
	output, failure := e.Answer(ctx, trial)
	result.EndTime, result.IsAbandoned = max(core.Now(), result.StartTime), ctx.Err() != nil
	result.Output = strings.ToValidUTF8(output, "\uFFFD")
	if failure != nil {
		result.Error = strings.ToValidUTF8(failure.Error(), "\uFFFD")
	}
	return result
}

// record sends the results that are waiting together, so that cases share a commit.
func (c *Client) record(ctx context.Context, e *Evaluation, results <-chan experiment.Result) error {
	for first := range results {
		request := types.RecordResultsRequest{Results: []experiment.Result{first}}
		for len(results) > 0 && len(request.Results) < resultsAtOnce {
			request.Results = append(request.Results, <-results)
		}
		bounded, cancel := context.WithTimeout(ctx, recordPatience)
		err := retrying(bounded, func(ctx context.Context) error {
			return c.Call(ctx, http.MethodPost, e.path("results"), nil, request, nil)
		})
		cancel()
		if err != nil {
			return err
		}
		e.Ran(len(request.Results))
	}
	return nil
}

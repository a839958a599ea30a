package sdk

import (
	"errors"
	"slices"

	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// Scorer gives runs a number. The server calls it when a run is complete or has gone quiet, and
// again whenever the run changes.
type Scorer struct {
	// ID is what has_score= takes: up to 64 letters, digits, dots, dashes and underscores.
	ID          string
	Description string
	Reads       Reads
	// Min and Max bound the values. If both are zero, the bounds are 0 and 1.
	Min, Max float64
	// OnDemand keeps the scorer from running by itself.
	OnDemand bool
	// NeedsConfig leaves the scorer out when a caller asks for scores and names no scorers.
	NeedsConfig bool
	// AsksModel lets Score call Ask.
	AsksModel bool
	// Filter is a query string of the run list, such as "environment=production", and Sample a share
	// of runs above 0 and up to 1, chosen by trace id. Only those runs are scored, unless a request
	// names the scorer.
	Filter string
	Sample float64
	// EachStep is a kind of step, such as "tool_call" or "retrieval". Score is then called for each
	// step of that kind, which it finds in run.Step, and the score is that step's.
	EachStep string

	// Score judges a run. config is the JSON object that came with POST /v1/api/score, or {}.
	Score func(run *Run, config []byte) Score
}

// Score is a Value, with a Label and a Reason if there are any.
type Score = wire.Score

// PassIf is 1 with the label "pass" if ok, and 0 with the label "fail" if not.
func PassIf(ok bool, reason string) Score {
	if ok {
		return Score{Value: 1, Label: "pass", Reason: reason}
	}
	return Score{Label: "fail", Reason: reason}
}

// Skip gives no score, for a run that the scorer cannot judge.
func Skip(reason string) Score { return Score{Skipped: true, Reason: reason} }

func (p *Plugin) declareScorers(manifest *wire.Manifest) {
	if len(p.Scorers) > 0 {
		manifest.Abilities = append(manifest.Abilities, wire.Scoring)
	}
	for _, s := range p.Scorers {
		manifest.Scorers = append(manifest.Scorers, wire.Scorer{
			ID: s.ID, Description: s.Description, Reads: s.Reads.declared(),
			OnDemand: s.OnDemand, NeedsConfig: s.NeedsConfig, Min: s.Min, Max: s.Max,
			AsksModel: s.AsksModel, Filter: s.Filter, Sample: s.Sample, EachStep: s.EachStep,
		})
	}
}

func (p *Plugin) score(request string) (wire.Record, error) {
	asked := wire.ScoreRequest{Config: "{}"}
	if err := wire.Decode(request, &asked); err != nil {
		return nil, err
	}
	var scores wire.Scores
	for _, id := range asked.Scorers {
		at := slices.IndexFunc(p.Scorers, func(s Scorer) bool { return s.ID == id })
		if at < 0 {
			return nil, errors.New("there is no scorer " + id)
		}
		scores = append(scores, p.Scorers[at].Score(&asked.Run, []byte(asked.Config)))
	}
	return &scores, nil
}

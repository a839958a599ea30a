// Command standard-scorers is the bundled plugin of pass-or-fail checks. They run on demand, and
// by themselves only if the settings name them:
//
//	{"live": ["no_errors", "latency_budget"], "config": {"max_ms": 8000}}
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func init() {
	sdk.Register(sdk.Plugin{
		Version: "1", Description: "Pass-or-fail checks of a run's answer, tools and budgets.", Configure: configure,
	})
}

func main() {}

type settings struct {
	Live   []string        `json:"live"`
	Config json.RawMessage `json:"config"`
	// Filter and Sample narrow the runs that the live checks score.
	Filter string  `json:"filter"`
	Sample float64 `json:"sample"`
}

// config is what the checks compare with. A request's config is laid over that of the settings.
type config struct {
	Needle        *string  `json:"needle"`
	Expected      *string  `json:"expected"`
	MaxMS         *float64 `json:"max_ms"`
	MaxCost       *float64 `json:"max_cost"`
	MaxToolCalls  *int     `json:"max_tool_calls"`
	SpanKind      string   `json:"span_kind"`
	SpanName      string   `json:"span_name"`
	ToolName      string   `json:"tool_name"`
	CaseSensitive bool     `json:"case_sensitive"`
}

// check is a scorer before it has its config.
type check struct {
	id, passesWhen string
	reads          sdk.Reads
	// needs names the config that it cannot do without, and has says whether that is there.
	needs string
	has   func(*config) bool
	judge func(*sdk.Run, *config) sdk.Score
}

func configure(p *sdk.Plugin, text []byte) error {
	var set settings
	var standing config
	if err := decode(text, &set); err != nil {
		return err
	}
	if err := decode(set.Config, &standing); err != nil {
		return err
	}
	var ids []string
	for _, c := range checks {
		live := slices.Contains(set.Live, c.id)
		if live && c.has != nil && !c.has(&standing) {
			return errors.New(c.id + " is live, so it needs config." + c.needs)
		}
		scorer := c.scorer(set.Config)
		scorer.OnDemand = !live
		if live {
			scorer.Filter = set.Filter
			scorer.Sample = set.Sample
		}
		ids = append(ids, c.id)
		p.Scorers = append(p.Scorers, scorer)
	}
	for _, id := range set.Live {
		if !slices.Contains(ids, id) {
			return errors.New("live names " + id + ", which is none of " + strings.Join(ids, ", "))
		}
	}
	return nil
}

func (c check) scorer(standing []byte) sdk.Scorer {
	return sdk.Scorer{
		ID: c.id, Description: "Passes when " + c.passesWhen + ".", NeedsConfig: c.has != nil,
		Reads: append(sdk.Reads{}, c.reads...), // nil would read everything
		Score: func(run *sdk.Run, asked []byte) sdk.Score {
			var conf config
			if err := errors.Join(decode(standing, &conf), json.Unmarshal(asked, &conf)); err != nil {
				return sdk.Skip("config: " + err.Error())
			}
			if run.Expected != "" {
				conf.Expected = &run.Expected
			}
			var score sdk.Score
			if c.has != nil && !c.has(&conf) {
				score = sdk.Skip("it needs config." + c.needs)
			} else {
				score = c.judge(run, &conf)
			}
			// A request's config serves every plugin's scorers, so a strange key may be another's, or a slip.
			if err := decode(asked, new(config)); err != nil {
				score.Reason += " (ignored in config: " + strings.TrimPrefix(err.Error(), "json: ") + ")"
			}
			return score
		},
	}
}

func decode(text []byte, into any) error {
	if len(text) == 0 || string(text) == "{}" {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

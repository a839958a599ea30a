// Command llm-judge is the bundled plugin that has a model score runs and give them facets. It loads
// only when it has settings:
//
//	{"model": "judge",
//	 "scorers": [{"id": "polite", "question": "Was the assistant polite?"}, {"ready": "groundedness"}],
//	 "facets": [{"name": "topic", "question": "What does the user want?", "choices": ["refund", "other"]}]}
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func init() {
	sdk.Register(sdk.Plugin{Version: "1", Description: "Scores and facets that a model gives.", Configure: configure})
}

func main() {}

type settings struct {
	Model   string           `json:"model"`
	Scorers []scorerSettings `json:"scorers"`
	Facets  []facetSettings  `json:"facets"`
}

// asking is what scorers and facets have in common.
type asking struct {
	Question string `json:"question"`
	// Reads names the parts of a run that the model is shown.
	Reads  []string `json:"reads"`
	Filter string   `json:"filter"`
	Sample *float64 `json:"sample"`
	// needs names the parts without which the question makes no sense.
	needs []string
}

type scorerSettings struct {
	asking
	ID       string             `json:"id"`
	Ready    string             `json:"ready"`
	Choices  map[string]float64 `json:"choices"`
	EachStep string             `json:"each_step"`
	OnDemand bool               `json:"on_demand"`
}

type facetSettings struct {
	asking
	Name    string   `json:"name"`
	Choices []string `json:"choices"`
}

func configure(p *sdk.Plugin, text []byte) error {
	var set settings
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&set); err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	if len(set.Scorers)+len(set.Facets) == 0 {
		return errors.New(
			`it needs scorers or facets, like {"scorers": [{"id": "polite", "question": "Was it polite?"}]}`)
	}
	p.Model = set.Model
	for _, given := range set.Scorers {
		scorer, err := given.scorer()
		if err != nil {
			return errors.New("the scorer " + cmp.Or(given.ID, given.Ready, "without an id") + " " + err.Error())
		}
		p.Scorers = append(p.Scorers, scorer)
	}
	for _, given := range set.Facets {
		facet, err := given.facet()
		if err != nil {
			return errors.New("the facet " + cmp.Or(given.Name, "without a name") + " " + err.Error())
		}
		p.Facets = append(p.Facets, facet)
	}
	return nil
}

func (a *asking) check(choices []string) error {
	distinct := slices.Compact(slices.Sorted(slices.Values(choices)))
	switch {
	case strings.TrimSpace(a.Question) == "":
		return errors.New("needs a question")
	case len(choices) < 2 || len(distinct) < len(choices) || distinct[0] == "":
		return errors.New("needs two or more choices that differ and are not empty")
	case a.Sample != nil && (*a.Sample <= 0 || *a.Sample > 1):
		return errors.New("needs a sample above 0 and up to 1")
	}
	for _, name := range a.Reads {
		if _, known := parts[name]; !known {
			return errors.New("reads " + name + ", which is none of " + namesOf(parts))
		}
	}
	return nil
}

func (a *asking) sample() float64 { return *cmp.Or(a.Sample, new(float64)) }

func (s scorerSettings) scorer() (sdk.Scorer, error) {
	if err := s.fillIn(); err != nil {
		return sdk.Scorer{}, err
	}
	// The best choice comes first. The order is fixed, since a prompt that differs is paid for again.
	choices := slices.SortedFunc(maps.Keys(s.Choices), func(a, b string) int {
		return cmp.Or(cmp.Compare(s.Choices[b], s.Choices[a]), cmp.Compare(a, b))
	})
	if err := s.check(choices); err != nil {
		return sdk.Scorer{}, err
	}
	highest, lowest := s.Choices[choices[0]], s.Choices[choices[len(choices)-1]]
	if highest == lowest {
		return sdk.Scorer{}, errors.New("gives every choice the same value")
	}
	return sdk.Scorer{
		ID: s.ID, Description: s.Question, Reads: s.declaredReads(), Min: lowest, Max: highest,
		OnDemand: s.OnDemand, AsksModel: true, Filter: s.Filter, Sample: s.sample(), EachStep: s.EachStep,
		NeedsConfig: slices.Contains(s.needs, "expected"),
		Score: func(run *sdk.Run, config []byte) sdk.Score {
			run.Expected = cmp.Or(run.Expected, expectedIn(config))
			prompt, lack := s.prompt(run, choices)
			if lack != "" {
				return sdk.Skip("the run has no " + lack)
			}
			reply := sdk.Ask(run, prompt)
			return sdk.Score{Value: s.Choices[reply.Choice], Label: reply.Choice, Reason: reply.Reason}
		},
	}, nil
}

// expectedIn reads the expected answer from a request's config, where exact_match also takes it.
func expectedIn(config []byte) string {
	var given struct{ Expected string }
	_ = json.Unmarshal(config, &given) // the config may be meant for another plugin
	return given.Expected
}

// fillIn takes what is left out from the ready question, or else from the defaults.
func (s *scorerSettings) fillIn() error {
	base := usualScorer
	if s.EachStep != "" {
		base = usualStepScorer
	}
	if s.Ready != "" {
		var known bool
		if base, known = ready[s.Ready]; !known {
			return errors.New("names the ready question " + s.Ready + ", which is none of " + namesOf(ready))
		}
	}
	s.ID = cmp.Or(s.ID, s.Ready)
	s.Question = cmp.Or(s.Question, base.Question)
	s.OnDemand = s.OnDemand || base.OnDemand
	if s.Choices == nil {
		s.Choices = base.Choices
	}
	if s.Reads == nil {
		s.Reads = base.Reads
	}
	s.needs = base.needs
	if slices.Contains(s.Reads, "expected") {
		s.needs = append(slices.Clone(s.needs), "expected")
	}
	return nil
}

func (f facetSettings) facet() (sdk.Facet, error) {
	if f.Reads == nil {
		f.Reads = []string{"question", "answer"}
	}
	return sdk.Facet{
		Name: f.Name, Description: f.Question, Reads: f.declaredReads(),
		AsksModel: true, Filter: f.Filter, Sample: f.sample(),
		Values: func(run *sdk.Run) []string {
			prompt, lack := f.prompt(run, f.Choices)
			if lack != "" {
				return nil
			}
			return []string{sdk.Ask(run, prompt).Choice}
		},
	}, f.check(f.Choices)
}

func namesOf[T any](table map[string]T) string {
	return strings.Join(slices.Sorted(maps.Keys(table)), ", ")
}

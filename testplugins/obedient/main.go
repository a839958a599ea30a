// Command obedient scores runs and gives them facets as their answers tell it to, well or badly.
// The answer "0.5 red blue" scores 0.5 and has the words red and blue. Its settings rename and
// reshape what it declares.
package main

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func init() { sdk.Register(sdk.Plugin{Version: "1.0.0", Configure: configure}) }

func main() {}

func configure(p *sdk.Plugin, text []byte) error {
	settings := struct {
		Scorer, Facet string
		Reads         sdk.Reads
		Min, Max      float64
		OnDemand      bool
	}{Scorer: "told", Facet: "word"}
	err := json.Unmarshal(text, &settings)
	p.Scorers = []sdk.Scorer{{
		ID: settings.Scorer, Reads: settings.Reads, Min: settings.Min, Max: settings.Max,
		OnDemand: settings.OnDemand, Score: score,
	}}
	if settings.Facet != "" {
		p.Facets = []sdk.Facet{{Name: settings.Facet, Reads: settings.Reads, Values: words}}
	}
	return err
}

func score(run *sdk.Run, config []byte) sdk.Score {
	order, _, _ := strings.Cut(run.Answer, " ")
	switch {
	case string(config) == `{"show":true}`:
		seen, _ := json.Marshal(run)
		return sdk.Score{Reason: string(seen)}
	case order == "loop":
		for i := 0; i >= 0; i = (i + 1) % 2 {
			run.StepCount++
		}
	case order == "panic":
		panic("it was told: " + run.Answer)
	case order == "nan":
		return sdk.Score{Value: math.NaN()}
	case order == "flood":
		return sdk.Score{Label: "\xff", Reason: strings.Repeat("é", 1<<20)}
	case order == "leak":
		return sdk.Score{Reason: "Ask jane.doe" + "@example.com"}
	}
	value, err := strconv.ParseFloat(order, 64)
	if err != nil {
		return sdk.Skip("the answer does not start with a number")
	}
	return sdk.Score{Value: value}
}

func words(run *sdk.Run) []string {
	order, rest, _ := strings.Cut(run.Answer, " ")
	if order == "leak" {
		return []string{"jane.doe" + "@example.com"}
	}
	return strings.Split(rest, " ")
}

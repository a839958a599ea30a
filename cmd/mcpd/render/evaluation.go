package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/dataset"
	"github.com/mcpd/mcpd/core/jobs/experiment"
	"github.com/mcpd/mcpd/core/query/comparison"
)

// casesShown is how many of the cases that need a look are written out.
const casesShown = 20

// Dataset writes a dataset as one row.
func (p *Printer) Dataset(d *dataset.Dataset) {
	p.println(fmt.Sprintf("%s  %7d cases", fit(d.Name, 32), d.CaseCount))
}

// Case writes a case's id, input and expected answer.
func (p *Printer) Case(c *core.Case) {
	p.println(cut(c.ID, p.Width))
	p.println(cut("  input     "+c.Input.JSON(), p.Width))
	if !c.Expected.IsZero() {
		p.println(cut("  expected  "+c.Expected.JSON(), p.Width))
	}
}

// Experiment writes an experiment as one row.
func (p *Printer) Experiment(e *experiment.Experiment) {
	row := fmt.Sprintf("%s  %s  %6d runs  %5d failed  %s", fit(e.ExperimentID, 24), fit(e.Dataset, 16), e.RunCount,
		e.ErrorCount, scoresOf(e.Scores))
	if e.StartedAt != 0 && e.FinishedAt == 0 {
		row += " (unfinished)"
	}
	p.println(cut(row, p.Width))
}

func scoresOf(scores map[string]float64) string {
	var each []string
	for _, scorer := range slices.Sorted(maps.Keys(scores)) {
		each = append(each, fmt.Sprintf("%s %.3g", scorer, scores[scorer]))
	}
	return strings.Join(each, ", ")
}

// Comparison writes the measures, and the cases that got worse, failed or went unscored.
func (p *Printer) Comparison(c *comparison.Comparison) {
	p.println(headline(c))
	for _, row := range measureRows(c) {
		line := fit(row[0], 24)
		for i, cell := range row[1:] {
			line += "  " + fit(cell, []int{6, 10, 10, 28, 20}[i])
		}
		p.println(strings.TrimRight(line, " "))
	}
	troubled := troubledCases(c)
	for _, one := range troubled[:min(len(troubled), casesShown)] {
		p.println("")
		p.println(cut(fmt.Sprintf("%s: %s. Run %s", one.CaseID, troubleOf(&one), one.Candidate.TraceID), p.Width))
		for _, text := range textsOf(&one) {
			p.println(cut(fmt.Sprintf("  %-7s %s", text[0], text[1]), p.Width))
		}
	}
	if more := len(troubled) - casesShown; more > 0 {
		p.println(fmt.Sprintf("\nAnd %d more: --json lists them all.", more))
	}
	p.Warnings(c.Warnings)
}

func headline(c *comparison.Comparison) string {
	switch {
	case c.BaselineRuns == 0:
		return fmt.Sprintf("Runs: %d. Cases that failed or went unscored: %d.", c.CandidateRuns, len(troubledCases(c)))
	case c.Pairs == 0:
		return fmt.Sprintf("%s. Runs: %d against %d in the baseline.", conclusion(c), c.CandidateRuns, c.BaselineRuns)
	}
	return fmt.Sprintf("%s. Cases paired: %d. Worse, failed or unscored: %d.", conclusion(c), c.Pairs,
		len(troubledCases(c)))
}

func conclusion(c *comparison.Comparison) string {
	switch {
	case c.IsRegression:
		return "Worse than the baseline"
	case c.Measures[0].Outcome == comparison.TooFew:
		return "Too few to tell"
	}
	return "No regression"
}

// measureRows returns a table with its headings.
func measureRows(c *comparison.Comparison) [][]string {
	rows := [][]string{{"MEASURE", "N", "BASELINE", "CANDIDATE", "DIFFERENCE", "OUTCOME"}}
	if c.BaselineRuns == 0 {
		rows[0] = []string{"MEASURE", "N", "MEAN"}
	}
	for _, m := range c.Measures {
		row := []string{
			m.Name, fmt.Sprint(m.Count), figureOf(m.Name, m.Baseline), figureOf(m.Name, m.Candidate), "-",
			outcomeOf(&m),
		}
		if m.Low != nil {
			row[4] = fmt.Sprintf("%s to %s (%.0f%%)", figureOf(m.Name, m.Low), figureOf(m.Name, m.High),
				100*m.Confidence)
		}
		if c.BaselineRuns == 0 {
			row = []string{row[0], row[1], row[3]}
		}
		rows = append(rows, row)
	}
	return rows
}

func outcomeOf(m *comparison.Measure) string {
	if m.IsRegression && m.Outcome != comparison.Worse {
		return "past the tolerance"
	}
	return strings.ReplaceAll(string(m.Outcome), "_", " ")
}

func figureOf(measure string, value *float64) string {
	switch {
	case value == nil:
		return "-"
	case measure == "duration":
		return fmt.Sprintf("%.0fms", *value)
	case measure == "cost":
		return fmt.Sprintf("$%.4f", *value)
	case strings.HasPrefix(measure, core.AlertScorePrefix):
		return fmt.Sprintf("%.3f", *value)
	}
	return fmt.Sprintf("%.1f%%", 100**value)
}

func troubledCases(c *comparison.Comparison) []comparison.Case {
	return slices.DeleteFunc(slices.Clone(c.Cases), func(one comparison.Case) bool { return troubleOf(&one) == "" })
}

// troubleOf says why a case needs a look, or returns "".
func troubleOf(c *comparison.Case) string {
	switch {
	case c.IsFailed:
		return "failed"
	case c.IsUnscored:
		return "not scored"
	case c.IsWorse:
		return fmt.Sprintf("fell from %s to %s", scoresOf(c.Baseline.Scores), scoresOf(c.Candidate.Scores))
	}
	return ""
}

// textsOf returns what a case has to read, each with its label.
func textsOf(c *comparison.Case) [][2]string {
	texts := [][2]string{
		{"asked", c.Question}, {"before", core.OrZero(c.Baseline).Answer}, {"now", c.Candidate.Answer}, {
			"error",
			c.Candidate.Error,
		},
	}
	return slices.DeleteFunc(texts, func(text [2]string) bool { return text[1] == "" })
}

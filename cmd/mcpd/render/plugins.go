package render

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize/english"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/agreement"
)

// Plugins writes a table of the plugins, then what they spend and whatever is wrong.
func (p *Printer) Plugins(list *types.PluginList) {
	table := tabwriter.NewWriter(p.Out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "NAME\tVERSION\tSTATE\tOFFERS\tCALLS\tTIME\tFAILURES\tHITS\tBACKLOG")
	for i := range list.Plugins {
		plugin := &list.Plugins[i]
		var hits int64
		for _, count := range plugin.Hits {
			hits += count
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%.0f ms\t%d\t%d\t%s\n", Line(plugin.Name), Line(plugin.Version),
			plugin.State, offers(&plugin.Plugin), plugin.Calls, plugin.TimeMS, plugin.Failures, hits, backlog(plugin))
	}
	_ = table.Flush()
	for i := range list.Plugins {
		for _, note := range notesOn(&list.Plugins[i]) {
			p.println(Line(list.Plugins[i].Name + note))
		}
	}
	if list.ConfigProblem != "" {
		p.println(Line("The config file has changed: " + list.ConfigProblem))
	}
}

// offers names a plugin's rules, scorers and facets, or counts them if there are many.
func offers(p *types.Plugin) string {
	var kinds []string
	for i, names := range [...][]string{p.Rules, p.Scorers, p.Facets} {
		switch kind := [...]string{"rule", "scorer", "facet"}[i]; {
		case len(names) == 1:
			kinds = append(kinds, kind+" "+Line(names[0]))
		case len(names) > 1:
			kinds = append(kinds, fmt.Sprintf("%d %ss", len(names), kind))
		}
	}
	return strings.Join(kinds, ", ")
}

func backlog(p *types.PluginStatus) string {
	switch {
	case p.Backlog == nil:
		return "-"
	case p.Backlog.IsPartial:
		return fmt.Sprintf("%d+", p.Backlog.Runs)
	}
	return fmt.Sprint(p.Backlog.Runs)
}

// notesOn returns sentences that follow the plugin's name.
func notesOn(p *types.PluginStatus) (notes []string) {
	add := func(lead, text string) {
		if text != "" {
			notes = append(notes, lead+text)
		}
	}
	if p.State == types.PluginStale {
		add(" is stale, so the version that loaded last goes on serving: ", p.Problem)
	} else {
		add(": ", p.Problem)
	}
	if use := p.Model; use != nil {
		if use.Model != "" {
			add(" asks ", fmt.Sprintf("%s (%s). Today: %s. In all: %s.",
				use.Name, use.Model, spend(use.Today), spend(use.Total)))
			add(": today's budget is at ", budget(use))
		}
		add(" waits because ", use.Waiting)
		if use.LastError != use.Waiting {
			add(" was last held up because ", use.LastError)
		}
	}
	add(" waits because ", core.OrZero(p.Activity).HeldUp)
	add(" last failed because ", p.LastFailure)
	return notes
}

func dollars(amount float64) string { return cost(&core.Cost{Currency: core.USD, TotalCost: amount}) }

func spend(s types.ModelSpend) string {
	text := english.Plural(int(s.Calls), "call", "")
	text += fmt.Sprintf(", %d tokens in, %d out", s.InputTokens, s.OutputTokens)
	if s.Dollars != nil {
		text += ", " + dollars(*s.Dollars)
	}
	return text
}

func budget(use *types.ModelUse) string {
	calls := fmt.Sprintf("%d of %d calls", use.AllToday.Calls, use.CallsPerDay)
	if use.DollarsPerDay == nil {
		return calls + ". The model has no price, so no budget in dollars."
	}
	return fmt.Sprintf("%s, and %s of $%g.", calls, dollars(core.OrZero(use.AllToday.Dollars)), *use.DollarsPerDay)
}

// Agreement writes how a scorer compares with people, and the runs on which they differ.
func (p *Printer) Agreement(a *agreement.Agreement) {
	scorer := Line(a.ScorerID)
	if a.PeopleDiffer > 0 {
		defer p.println(fmt.Sprintf("People differ on %s, which are left out.",
			english.Plural(a.PeopleDiffer, "run", "")))
	}
	if a.Compared == 0 {
		p.println("No run has both a score of " + scorer +
			" and a person's score or thumb, so there is nothing to compare.")
		return
	}
	p.println(fmt.Sprintf("%s agrees with people on %d of %s (%.0f%%).",
		scorer, a.BothGood+a.BothBad, english.Plural(a.Compared, "run", ""), 100*core.OrZero(a.Rate)))
	if a.Kappa != nil {
		p.println(fmt.Sprintf("Kappa is %.2f, where 0 is chance and 1 is full agreement.", *a.Kappa))
	}
	if a.IsPartial {
		p.println("These are the newest of more runs.")
	}
	p.println(fmt.Sprintf("Both good: %d. Both bad: %d. Too lenient: %d. Too strict: %d.",
		a.BothGood, a.BothBad, a.TooLenient, a.TooStrict))
	for _, d := range a.Disagreements {
		people := "bad"
		if d.PeopleGood {
			people = "good"
		}
		p.println()
		p.println(d.TraceID.String(), p.time(d.StartTime),
			fmt.Sprintf("scored %.4g, people say %s (%s)", d.Value, people, Line(d.Basis)))
		p.block(d.Reason)
	}
}

package render

import (
	"cmp"
	"fmt"
	"time"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

const viewRow = "%s  %9s  %-11s  %s"

// ViewHeading goes above ListedView's rows.
func (p *Printer) ViewHeading() {
	p.println(fmt.Sprintf(viewRow, fit("VIEW", 24), "RUNS", "ALERT", "FILTER"))
}

// ListedView writes a view as one row.
func (p *Printer) ListedView(view *types.ListedView) {
	count, state := "-", "-"
	if view.RunCount != nil {
		count = fmt.Sprint(*view.RunCount)
	}
	if view.Status != nil {
		state = stateInWords(view.Status.State)
	}
	p.println(cut(fmt.Sprintf(viewRow, fit(view.Name, 24), count, state, cmp.Or(view.Problem, view.Filter)), p.Width))
}

func stateInWords(state core.AlertState) string {
	if state == core.AlertUnknown {
		return "cannot tell"
	}
	return string(state)
}

// View writes a view with its alert's state and history.
func (p *Printer) View(view *core.View) {
	p.println(Line(view.Name + ": " + cmp.Or(view.Filter, "every run")))
	if view.Alert != nil {
		p.println(Line(fmt.Sprintf("Alerts %s on %s.", view.Alert.Channel, view.Alert.Condition())))
		p.println(Line(fmt.Sprintf("State: %s%s.", stateInWords(view.Status.State), because(view.Status.Reason))))
	}
	for _, change := range view.History {
		line := change.At.Go().Format(time.RFC3339) + "  " + stateInWords(change.State) + because(change.Reason)
		if change.Value != nil {
			line += ", at " + core.Figure(*change.Value)
		}
		if change.IsWaiting() {
			line += ", not yet delivered" + because(change.Delivery.LastError)
		}
		p.println(Line(line))
	}
}

func because(reason string) string {
	if reason == "" {
		return ""
	}
	return " (" + reason + ")"
}

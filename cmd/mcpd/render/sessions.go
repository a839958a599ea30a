package render

import (
	"fmt"
	"strings"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

// SessionHeading writes the heading of Session's columns.
func (p *Printer) SessionHeading() {
	p.println(p.paint(faint, strings.Join([]string{
		fit("LAST RUN", len(p.time(0))), " RUNS", "FAILED", figure("COST"), figure("LOWEST"), "SESSION",
	}, "  ")))
}

// Session writes a row of the session list.
func (p *Printer) Session(session *core.Session) {
	lowest, user := "", ""
	if session.LowestScore != nil {
		lowest = fmt.Sprintf("%.4g", *session.LowestScore)
	}
	if session.UserID != "" {
		user = p.paint(faint, "user "+Line(session.UserID))
	}
	p.println(p.time(session.LastTime), fmt.Sprintf("%5d", session.RunCount), fmt.Sprintf("%6d", session.ErrorCount),
		figure(cost(session.Cost)), figure(lowest), p.paint(blue, Line(session.SessionID)), user)
}

// Turn writes one run of a session as its question and answer.
func (p *Printer) Turn(turn *types.Turn) {
	p.println(p.paint(blue, turn.TraceID.String()), p.time(turn.StartTime), p.status(turn.Status, turn.IsComplete))
	for _, said := range [...]struct{ role, text string }{{"user", turn.Question}, {"assistant", turn.Answer}} {
		if said.text != "" {
			p.println(p.paint(bold, said.role))
			p.block(said.text)
		}
	}
	if turn.IsCut {
		p.println(p.paint(faint, "This turn was cut short: the run has all of it."))
	}
	p.println()
}

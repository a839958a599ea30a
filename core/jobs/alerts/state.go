package alerts

import (
	"crypto/rand"
	"slices"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// An alert fires at the first breach, and is then open. It is resolved only once its figure has
// been within bounds, without doubt, for a whole window or longestCalm. So a figure that hovers at
// the threshold sends one message, and an alert that loses sight of its figure stays open.
const longestCalm = 15 * time.Minute

// advance moves an alert on by one reading, and returns the state to record, if there is news.
func advance(status *core.AlertStatus, alert *core.Alert, r reading, now core.Time) (news core.AlertState) {
	before := *status
	status.Reason, status.CalmSince = "", 0
	switch {
	case r.breaches(alert):
		status.State, status.IsOpen = core.AlertFiring, true
	case r.doubt != "":
		status.State, status.Reason = core.AlertUnknown, r.doubt
	case !status.IsOpen:
		status.State = core.AlertOK
	case before.CalmSince == 0:
		status.State, status.CalmSince = core.AlertFiring, now
	case now < before.CalmSince.Add(min(time.Duration(alert.Over), longestCalm)):
		status.CalmSince = before.CalmSince
	default:
		status.State, status.IsOpen = core.AlertOK, false
	}
	if status.State == before.State {
		return ""
	}
	status.Since = now
	if before.IsOpen && !status.IsOpen {
		return core.AlertResolved
	}
	return status.State
}

// apply advances a view's alert, and notes any news in its history. It reports whether the view changed.
func apply(view *core.View, r reading, now core.Time) bool {
	before := *view.Status
	if news := advance(view.Status, view.Alert, r, now); news != "" {
		note(view, news, r, now, before.IsOpen != view.Status.IsOpen)
	}
	return *view.Status != before
}

func note(view *core.View, state core.AlertState, r reading, now core.Time, isSent bool) {
	change := core.AlertChange{
		ID: newMessageID(), At: now, State: state, Reason: view.Status.Reason,
		Value: r.value, Runs: r.runs, Alert: *view.Alert,
	}
	if isSent {
		change.Delivery = &core.AlertDelivery{NextAttempt: now}
	}
	view.History = append(view.History, change)
	if len(view.History) > limits.AlertHistory {
		forgetOne(view)
	}
}

// forgetOne drops the oldest change that sent no message, or else the oldest that has been
// delivered. So a quiet project's comings and goings do not push out the times that it fired.
func forgetOne(view *core.View) {
	older := view.History[:len(view.History)/2]
	at := slices.IndexFunc(older, func(c core.AlertChange) bool { return c.Delivery == nil })
	if at < 0 {
		at = slices.IndexFunc(older, func(c core.AlertChange) bool { return !c.IsWaiting() })
	}
	if at >= 0 {
		view.History = slices.Delete(view.History, at, at+1)
	}
}

func newMessageID() string { return "msg_" + rand.Text() }

// setAlert gives a view its alert, or none. A channel that was told of a breach, and will hear no
// more of it, is told that it is resolved.
func setAlert(view *core.View, alert *core.Alert, now core.Time) {
	if view.Alert != nil && view.Status.IsOpen && (alert == nil || alert.Channel != view.Alert.Channel) {
		view.Status = &core.AlertStatus{Reason: "the alert was changed"}
		note(view, core.AlertResolved, reading{}, now, true)
		view.Status = nil
	}
	view.Alert = alert
	switch {
	case alert == nil:
		view.Status = nil
	case view.Status == nil:
		view.Status = &core.AlertStatus{State: core.AlertUnknown, Since: now, Reason: "it has not been checked yet"}
	}
}

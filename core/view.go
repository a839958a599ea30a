package core

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// View is a project's named filter, which may alert. It is kept as a Document.
type View struct {
	Name   string `json:"name"`
	Filter string `json:"filter" doc:"A query string of the run list's filters, without what redaction masks."`
	Alert  *Alert `json:"alert,omitzero"`
	// Status and History change together with each other, by compare and swap, so that of several
	// servers only one makes each change.
	Status  *AlertStatus  `json:"status,omitzero"`
	History []AlertChange `json:"history,omitempty" doc:"The alert's latest changes of state, oldest first."`
}

// ViewKind is the Kind of the documents that hold views.
const ViewKind = "view"

// ViewKey returns the key of a view's document.
func ViewKey(project, name string) DocumentKey {
	return DocumentKey{Project: project, Kind: ViewKind, ID: DocumentID(name)}
}

// Alert says when a view's runs are worth a message.
type Alert struct {
	Measure string   `json:"measure" doc:"runs, error_rate (0 to 1), cost (USD), duration_p95 (milliseconds), or score:ID (that scorer's mean)."`
	Above   *float64 `json:"above,omitzero" doc:"It fires when the figure is strictly above this."`
	Below   *float64 `json:"below,omitzero" doc:"It fires when the figure is strictly below this."`
	Over    Period   `json:"over" doc:"The figure covers the runs that arrived this long before now, such as 10m."`
	MinRuns int64    `json:"min_runs,omitzero" doc:"With fewer runs the state is unknown. The default is 20, but 0 for runs and cost."`
	Channel string   `json:"channel,omitzero" doc:"The name of a channel in the server's config file."`
}

// Measures that an Alert can watch.
const (
	AlertRuns        = "runs"
	AlertErrorRate   = "error_rate"
	AlertCost        = "cost"
	AlertDurationP95 = "duration_p95"
	// AlertScorePrefix is followed by a scorer's id.
	AlertScorePrefix = "score:"
)

// Scorer returns the scorer whose mean the alert watches, or "".
func (a *Alert) Scorer() string {
	if scorer, isScore := strings.CutPrefix(a.Measure, AlertScorePrefix); isScore {
		return scorer
	}
	return ""
}

// AlertState is what an alert knows.
type AlertState string

// Alert states. AlertResolved is the change from AlertFiring to AlertOK.
const (
	AlertOK       AlertState = "ok"
	AlertFiring   AlertState = "firing"
	AlertResolved AlertState = "resolved"
	AlertUnknown  AlertState = "unknown"
)

// Values implements Enum.
func (AlertState) Values() []string { return []string{"ok", "firing", "resolved", "unknown"} }

// AlertStatus is where an alert stands.
type AlertStatus struct {
	State  AlertState `json:"state"`
	Since  Time       `json:"since"`
	Reason string     `json:"reason,omitzero" doc:"Why the state is unknown."`
	IsOpen bool       `json:"is_open" doc:"It has fired and has not been resolved, even if its state is unknown now."`
	// CalmSince is when the figure of an open alert came back within its bounds.
	CalmSince Time `json:"calm_since,omitzero" doc:"While it still fires: since when the figure has been within bounds."`
}

// AlertChange is one change of an alert's state. Those to firing and resolved are sent.
type AlertChange struct {
	ID     string     `json:"id" doc:"The same in every attempt to deliver it."`
	At     Time       `json:"at"`
	State  AlertState `json:"state"`
	Reason string     `json:"reason,omitzero"`
	Value  *float64   `json:"value,omitzero"`
	Runs   int64      `json:"runs" doc:"The runs that the figure covers."`
	// Alert is the one in force at the change, since it may be edited before the message is sent.
	Alert    Alert          `json:"alert"`
	Delivery *AlertDelivery `json:"delivery,omitzero"`
}

// AlertDelivery is how far a message has come.
type AlertDelivery struct {
	DeliveredAt Time   `json:"delivered_at,omitzero"`
	Attempts    int    `json:"attempts"`
	NextAttempt Time   `json:"next_attempt,omitzero"`
	LastError   string `json:"last_error,omitzero"`
}

// IsWaiting reports whether the change has a message that has not been delivered.
func (c *AlertChange) IsWaiting() bool { return c.Delivery != nil && c.Delivery.DeliveredAt == 0 }

// Condition puts the alert's threshold and window into words.
func (a *Alert) Condition() string {
	if a.Above != nil {
		return fmt.Sprintf("%s above %s over %s", a.Measure, Figure(*a.Above), a.Over)
	}
	return fmt.Sprintf("%s below %s over %s", a.Measure, Figure(OrZero(a.Below)), a.Over)
}

// Figure writes a measure's value to the millionth, without an exponent.
func Figure(value float64) string { return strconv.FormatFloat(math.Round(value*1e6)/1e6, 'f', -1, 64) }

package alerts

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/mcpd/mcpd/core"
)

// Message is what a channel is sent. It holds nothing that was said in a run, nor the view's filter.
type Message struct {
	ID      string          `json:"id"`
	Project string          `json:"project"`
	View    string          `json:"view"`
	State   core.AlertState `json:"state"`
	At      core.Time       `json:"at"`
	core.Alert
	Value  *float64 `json:"value"`
	Runs   int64    `json:"runs"`
	Link   string   `json:"link"`
	IsTest bool     `json:"test,omitzero"`
}

// arrivals is the filter for a view's runs that arrived in the window that ends at a time. An
// alert's figure and its link both come from it.
func arrivals(view string, over core.Period, end core.Time) url.Values {
	return url.Values{
		"view":         {view},
		"arrived_from": {max(end.Add(-time.Duration(over)), 1).String()},
		"arrived_to":   {end.String()},
	}
}

func (s *Service) messageOf(project, view string, change *core.AlertChange) *Message {
	link := arrivals(view, change.Alert.Over, change.At)
	link.Set("project", project)
	return &Message{
		ID: change.ID, Project: project, View: view, State: change.State, At: change.At, Alert: change.Alert,
		Value: change.Value, Runs: change.Runs, Link: strings.TrimRight(s.PublicURL, "/") + "/?" + link.Encode(),
	}
}

func (m *Message) summary() string {
	subject := fmt.Sprintf("%s, in the project %s", m.View, m.Project)
	switch {
	case m.IsTest:
		return "This is a test of the alert " + subject + "."
	case m.Value == nil:
		return fmt.Sprintf("Resolved, since the alert was changed: %s.", subject)
	}
	state := "Firing"
	if m.State == core.AlertResolved {
		state = "Resolved"
	}
	return fmt.Sprintf("%s: %s. %s is %s. The alert is for %s.",
		state, subject, m.Measure, core.Figure(*m.Value), m.Condition())
}

package types

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/alerts"
)

// SaveViewRequest is a view's filter, and its alert if it has one.
type SaveViewRequest struct {
	Filter string      `json:"filter" doc:"A query string of the run list's filters, such as phrase=full+refund&environment=production."`
	Alert  *core.Alert `json:"alert,omitzero"`
}

// ListedView is a view with what its filter finds now.
type ListedView struct {
	core.View
	RunCount *int64 `json:"run_count,omitzero" doc:"With counts: the runs that it lists."`
	Problem  string `json:"problem,omitzero" doc:"With counts: why the filter cannot be applied, such as a plugin that is gone."`
}

// ViewList is a project's views, by name.
type ViewList struct {
	Views []ListedView `json:"views"`
}

// ViewDeletion confirms that a view is gone.
type ViewDeletion struct {
	Name string `json:"name"`
}

// ChannelList is the channels of the config file, by name.
type ChannelList struct {
	Channels []alerts.ChannelStatus `json:"channels"`
}

// ChannelTest is how a test message fared.
type ChannelTest struct {
	IsDelivered bool   `json:"is_delivered"`
	Failure     string `json:"failure,omitzero"`
}

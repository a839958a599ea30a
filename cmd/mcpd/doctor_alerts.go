package main

import (
	"context"
	"fmt"
	"net/http"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/alerts"
)

func (c *doctorCommand) examineStoredChannels(ctx context.Context, store core.Store) {
	c.reportChannels(alerts.Statuses(ctx, store, c.File.Channels, func(string) bool { return true }))
}

func (c *doctorCommand) examineServedChannels(ctx context.Context, remote remoteFlags) {
	var list types.ChannelList
	err := remote.await(ctx, "asking the server", http.MethodGet, "/v1/api/channels", &list)
	c.reportChannels(list.Channels, err)
}

func (c *doctorCommand) reportChannels(channels []alerts.ChannelStatus, err error) {
	if err != nil {
		c.examined("alerts", err, "")
	}
	for _, channel := range channels {
		var fault error
		if channel.IsFailing {
			fault = fmt.Errorf("the channel %s is failing, with %d messages waiting: %s", channel.Name, channel.Waiting,
				channel.LastError)
		}
		c.examined("alerts", fault, "the channel %s has %d messages waiting", channel.Name, channel.Waiting)
	}
}

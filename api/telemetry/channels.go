package telemetry

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/mcpd/mcpd/core/jobs/alerts"
)

var (
	channelWaiting = prometheus.NewDesc("mcpd_alert_channel_waiting", "Messages that have yet to be delivered.",
		[]string{"channel"}, nil)
	channelFailing = prometheus.NewDesc("mcpd_alert_channel_failing", "1 while a channel keeps failing.",
		[]string{"channel"}, nil)
)

// WatchChannels adds how each channel fares. Channels' names are the operator's own.
func (m *Metrics) WatchChannels(service *alerts.Service) {
	m.registry.MustRegister(prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		channels, err := alerts.Statuses(ctx, service.Store, service.Channels(), func(string) bool { return true })
		for _, channel := range channels {
			var failing int64
			if channel.IsFailing {
				failing = 1
			}
			out <- prometheus.MustNewConstMetric(channelWaiting, prometheus.GaugeValue,
				orNaN(int64(channel.Waiting), err), channel.Name)
			out <- prometheus.MustNewConstMetric(channelFailing, prometheus.GaugeValue,
				orNaN(failing, err), channel.Name)
		}
	}))
}

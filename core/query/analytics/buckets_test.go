package analytics

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

func TestBucketsFollowAZonesClocks(t *testing.T) {
	for _, c := range []struct {
		zone, from string
		width      time.Duration
		want       []string
	}{
		{"Europe/Paris", "2026-03-29T12:00:00Z", day, []string{"29 00:00 +0100", "30 00:00 +0200", "31 00:00 +0200"}},
		{
			"Europe/Paris", "2026-10-25T00:10:00Z", time.Hour,
			[]string{"25 02:00 +0200", "25 02:00 +0100", "25 03:00 +0100"},
		},
		{
			"Europe/Paris", "2026-03-29T00:10:00Z", time.Hour,
			[]string{"29 01:00 +0100", "29 03:00 +0200", "29 04:00 +0200"},
		},
		{
			"Asia/Kathmandu", "2026-05-01T00:00:00Z", time.Hour,
			[]string{"01 05:00 +0545", "01 06:00 +0545", "01 07:00 +0545"},
		},
		// Havana's clocks skip midnight in spring, and pass it twice in autumn.
		{"America/Havana", "2026-03-07T12:00:00Z", day, []string{"07 00:00 -0500", "08 01:00 -0400", "09 00:00 -0400"}},
		{"America/Havana", "2026-11-01T12:00:00Z", day, []string{"01 00:00 -0400", "02 00:00 -0500", "03 00:00 -0500"}},
		{
			"America/Santiago", "2026-04-04T12:00:00Z", day,
			[]string{"04 00:00 -0300", "05 00:00 -0400", "06 00:00 -0400"},
		},
		{
			"America/New_York", "1970-01-01T00:00:01Z", day,
			[]string{"31 00:00 -0500", "01 00:00 -0500", "02 00:00 -0500"},
		},
	} {
		zone, err := time.LoadLocation(c.zone)
		require.NoError(t, err)
		var from core.Time
		require.NoError(t, from.UnmarshalText([]byte(c.from)))
		line, err := Buckets{c.width, zone}.over(core.Window{From: from, To: from.Add(c.width)})
		require.NoError(t, err)
		var edges []string
		for _, edge := range line.edges {
			edges = append(edges, edge.Go().In(zone).Format("02 15:04 -0700"))
		}
		require.Equal(t, c.want, edges, "%s from %s", c.zone, c.from)
	}
}

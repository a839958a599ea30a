package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func TestAFacetJoinsItsAttributes(t *testing.T) {
	var plugin sdk.Plugin
	require.NoError(t, configure(&plugin, []byte(`{"facets":{"region":["cloud.region","app.region"],"plan":"app.plan"}}`)))
	run := &sdk.Run{Attributes: []sdk.Attribute{{Key: "cloud.region", Values: []string{"eu"}}, {Key: "app.region", Values: []string{"uk"}}}}
	plan, region := plugin.Facets[0], plugin.Facets[1]
	require.Equal(t, sdk.Reads{"attribute:app.plan"}, plan.Reads)
	require.Empty(t, plan.Values(run))
	require.Equal(t, []string{"eu", "uk"}, region.Values(run))
}

func TestSettingsOfAnotherShapeAreRefused(t *testing.T) {
	for _, settings := range []string{`{}`, `{"plan":"app.plan"}`, `{"facets":["app.plan"]}`, `{"facets":{"plan":7}}`} {
		require.EqualError(t, configure(new(sdk.Plugin), []byte(settings)), shape, settings)
	}
	require.ErrorContains(t, configure(new(sdk.Plugin), []byte(`{"facets":{"plan":""}}`)), "the facet plan lacks")
}

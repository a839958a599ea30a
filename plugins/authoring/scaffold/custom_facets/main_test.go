package main

import (
	"slices"
	"testing"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func TestValuesAreTheToolsOrNone(t *testing.T) {
	if got := values(&sdk.Run{ToolCalls: []sdk.ToolCall{{Name: "lookup"}}}); !slices.Equal(got, []string{"lookup"}) {
		t.Errorf("a run that called lookup has %v", got)
	}
	if got := values(&sdk.Run{}); !slices.Equal(got, []string{"none"}) {
		t.Errorf("a run without tools has %v", got)
	}
}

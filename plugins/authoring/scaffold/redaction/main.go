// This plugin redacts staff badge numbers, such as EMP-123456.
package main

import sdk "github.com/mcpd/mcpd/sdk-plugin"

func init() {
	sdk.Register(sdk.Plugin{
		Version: "0.1.0",
		Rules:   []sdk.Rule{{Name: "badge", Pattern: `\bEMP-\d{6}\b`, Check: isIssued}},
	})
}

// isIssued decides on each match that the server finds.
func isIssued(hit sdk.Hit) bool {
	return hit.Text != "EMP-000000" // the placeholder on our forms
}

func main() {}

// Command badge is the smallest useful redactor. A benchmark measures what dropping it in costs.
package main

import sdk "github.com/mcpd/mcpd/sdk-plugin"

func init() {
	sdk.Register(sdk.Plugin{Version: "1.0.0", Rules: []sdk.Rule{{
		Name:     "badge",
		Triggers: []string{"EMP-"},
		Pattern:  `\bEMP-\d{6}\b`,
		Check:    func(hit sdk.Hit) bool { return hit.Text != "EMP-000000" },
	}}})
}

func main() {}

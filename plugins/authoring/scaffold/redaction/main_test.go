package main

import (
	"testing"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func TestOnlyThePlaceholderIsKept(t *testing.T) {
	for text, want := range map[string]bool{"EMP-123456": true, "EMP-000000": false} {
		if got := isIssued(sdk.Hit{Text: text}); got != want {
			t.Errorf("isIssued(%s) = %v", text, got)
		}
	}
}

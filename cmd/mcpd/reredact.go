package main

import (
	"context"
	"fmt"
	"net/http"

	"github.com/mcpd/mcpd/api/types"
)

type reredactCommand struct{ remoteFlags }

// Help implements kong.HelpProvider.
func (reredactCommand) Help() string {
	return "It covers every project and cannot be undone. Try a new rule with `mcpd plugin test` first."
}

func (c *reredactCommand) Run(ctx context.Context) error {
	var done types.Reredaction
	if err := c.await(ctx, "redacting", http.MethodPost, "/v1/api/reredact", &done); err != nil {
		return err
	}
	fmt.Printf("Runs and groups of other records rewritten: %d. %s\n", done.Rewritten, describePurge(done.Purge))
	return nil
}

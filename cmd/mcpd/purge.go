package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/mcpd/mcpd/api/types"
)

type purgeCommand struct {
	remoteFlags
	Status bool `env:"-" help:"Only say whether deleted data is still on disk."`
}

func (c *purgeCommand) Run(ctx context.Context) error {
	method := http.MethodPost
	if c.Status {
		method = http.MethodGet
	}
	var status types.PurgeStatus
	if err := c.await(ctx, "purging", method, "/v1/api/purge", &status); err != nil {
		return err
	}
	fmt.Println(describePurge(status))
	return nil
}

func describePurge(status types.PurgeStatus) string {
	const layout = time.RFC3339
	switch {
	case status.Pending:
		return fmt.Sprintf("Data deleted since %s is still on disk. A purge starts by %s.",
			status.PendingSince.Go().Format(layout), status.StartsBy.Go().Format(layout))
	case status.LastPurge != 0:
		return fmt.Sprintf("Nothing awaits a purge. The last one ended at %s.", status.LastPurge.Go().Format(layout))
	}
	return "Nothing awaits a purge."
}

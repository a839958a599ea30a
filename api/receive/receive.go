// Package receive holds the routes that senders write to: OTLP over HTTP and gRPC, and mcpd's own format.
package receive

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/api/overload"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/decode/usage"
	"github.com/mcpd/mcpd/core/ingest"
	"github.com/mcpd/mcpd/core/jobs/placement"
)

// Receiver takes records in.
type Receiver struct {
	Pipeline *ingest.Pipeline
	Placer   *placement.Placer
	Keys     *conventions.Table
	// Counting states, by instrumentation scope, how a sender counts tokens.
	Counting   map[string]usage.Counting
	MaxSignals int
	// Troubles lists what keeps the server from being ready.
	Troubles func(context.Context) []string
}

// Routes lists the routes that OpenAPI can describe. GRPCRoutes has the others.
func (s *Receiver) Routes() []route.Route {
	return slices.Concat(s.otlpRoutes(), s.nativeRoutes(), s.scoreRoutes(), s.langfuseRoutes())
}

func (s *Receiver) checkSignals(count int) error {
	if count > s.MaxSignals {
		return core.Errorf(core.ErrTooLarge,
			"the request holds %d records, over this server's limit of %d: send smaller batches", count, s.MaxSignals)
	}
	return nil
}

// write stores a batch. Its records take memory of their own, which is charged like the body's.
func (s *Receiver) write(c *route.Call, batch *core.Batch) error {
	const recordBytes = 1 << 10
	if batch.Len() == 0 {
		return nil
	}
	if err := overload.Charge(c, int64(batch.Len())*recordBytes); err != nil {
		return err
	}
	return s.Placer.Ingest(c, batch)
}

// Package server holds a server's settings, and joins its parts.
package server

import (
	"cmp"
	"context"
)

// Serve runs a server until ctx ends. started is called once it listens, with its first address.
func Serve(ctx context.Context, s *Settings, started func(ctx context.Context, url string) error) (err error) {
	if err := s.Load(); err != nil {
		return err
	}
	s.limitHeap()
	log := s.logger()
	log.Info("starting", "version", Version, "data", s.Data, "keys", s.Keys.Len(), "memory_limit",
		s.MemoryLimit.String())
	if s.NoAuth {
		log.Warn("--no-auth: anyone who can connect may read and delete everything")
	}

	// A signal during start-up waits for it, so that what was opened is closed in order.
	d := &daemon{log: log}
	defer func() {
		if failure := d.close(); err == nil {
			err = failure
			log.Info("stopped")
		}
	}()
	if err := d.assemble(context.WithoutCancel(ctx), s); err != nil || ctx.Err() != nil {
		return err
	}
	door, err := s.listen(d.handler, log, func(url string) { d.api.Alerts.PublicURL = cmp.Or(s.PublicURL, url) })
	if err != nil {
		return err
	}
	defer door.close()
	defer d.api.Drain()
	d.background(ctx, d.api.Alerts.Run)

	if err := started(ctx, door.urls[0]); err != nil && ctx.Err() == nil {
		return err
	}
	select {
	case err := <-door.failed:
		return err
	case <-ctx.Done():
		log.Info("stopping")
		return nil
	}
}

// Version is set by the linker in a release build.
var Version = "0.1.0"

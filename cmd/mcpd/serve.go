package main

import "context"

type serveCommand struct{ settings }

func (c *serveCommand) Run(ctx context.Context) error {
	return serve(ctx, &c.settings, func(context.Context, string) error { return nil })
}

// serve runs a server until ctx ends. started is called once it listens, with its first address.
func serve(ctx context.Context, s *settings, started func(ctx context.Context, url string) error) (err error) {
	if err := s.load(); err != nil {
		return err
	}
	s.limitHeap()
	log := s.logger()
	log.Info("starting", "version", version, "data", s.Data, "keys", s.keys.Len(), "memory_limit", s.MemoryLimit.String())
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
	door, err := s.listen(d.handler, log)
	if err != nil {
		return err
	}
	defer door.close()
	defer d.api.Drain()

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

package main

import (
	"context"
	"errors"
	"os"

	"github.com/mcpd/mcpd/cmd/mcpd/server"
	"github.com/mcpd/mcpd/core/ingest"
	"github.com/mcpd/mcpd/core/ingest/pricing"
	"github.com/mcpd/mcpd/core/store/badgerstore"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/models"
)

// trialModels is a config file's models at work without a server. The prompts pass the bundled
// redactor, and the budgets start afresh in a store that is thrown away.
type trialModels struct {
	*models.Service
	dir   string
	store *badgerstore.Store
	host  *plugins.Host
}

// open must be followed by close, even if it fails.
func (t *trialModels) open(ctx context.Context, file *server.ConfigFile) error {
	if err := models.Check(file.Models); err != nil {
		return err
	}
	book, err := pricing.Load("")
	if err != nil {
		return err
	}
	if t.dir, err = os.MkdirTemp("", "mcpd-plugin-test"); err != nil {
		return err
	}
	if t.store, err = badgerstore.Open(badgerstore.Options{Dir: t.dir}); err != nil {
		return err
	}
	redactorsOnly := plugins.Config{
		Settings: file.Plugins, CacheDir: plugins.DefaultCacheDir(),
		Disabled: []string{"attribute-facets", "llm-judge", "standard-scorers"},
	}
	if t.host, err = plugins.Open(ctx, redactorsOnly); err != nil {
		return err
	}
	pipeline, err := ingest.New(ctx, ingest.Config{Store: t.store})
	if err != nil {
		return err
	}
	t.Service = models.New(models.Config{Store: t.store, Redactor: t.host, Hash: pipeline.Hash, Price: book.Price})
	t.Configure(file.Models)
	return nil
}

func (t *trialModels) close() (err error) {
	if t.Service != nil {
		t.Close()
	}
	if t.host != nil {
		t.host.Close()
	}
	if t.store != nil {
		err = t.store.Close()
	}
	return errors.Join(err, os.RemoveAll(t.dir))
}

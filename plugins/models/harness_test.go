package models_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/coretest"
	"github.com/mcpd/mcpd/core/ingest"
	"github.com/mcpd/mcpd/core/ingest/pricing"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/models"
	"github.com/mcpd/mcpd/plugins/models/modeltest"
	"github.com/mcpd/mcpd/plugins/plugintest"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

const key = "opensesame"

// rig is a store, the standard redactor and a stand-in model, which any number of servers may share.
type rig struct {
	*testing.T
	store    core.Store
	host     *plugins.Host
	pipeline *ingest.Pipeline
	standIn  *modeltest.Model
}

func newRig(t *testing.T) *rig {
	coretest.AvoidMidnight()
	t.Setenv("JUDGE_KEY", key)
	r := &rig{T: t, host: plugintest.Open(t, plugins.Config{}), standIn: modeltest.Start(t, modeltest.Echoes)}
	r.pipeline, r.store = plugintest.Pipeline(t, r.host)
	return r
}

// server starts the models of one server, and returns them with the one that the plugin "p" may ask.
func (r *rig) server(settings models.Settings) (*models.Service, *models.Model) {
	book, err := pricing.Load("")
	require.NoError(r, err)
	service := models.New(models.Config{Store: r.store, Redactor: r.host, Hash: r.pipeline.Hash, Price: book.Price})
	r.Cleanup(service.Close)
	if settings.URL == "" {
		settings.URL = r.standIn.URL
	}
	settings.Model = "gpt-5-mini"
	settings.APIKeyEnv = "JUDGE_KEY"
	settings.Plugins = []string{"p"}
	service.Configure(map[string]models.Settings{"judge": settings})
	model, err := service.For("p", "")
	require.NoError(r, err)
	return service, model
}

func about(text string) models.Request {
	return models.Request{Plugin: "p", Prompt: wire.Prompt{
		Instructions: "Is it polite?", Data: []wire.Attribute{{Key: "answer", Values: []string{text}}},
		Choices: []string{"yes", "no"},
	}}
}

func (r *rig) status(model *models.Model) models.Status {
	status, err := model.Status(r.Context(), "p")
	require.NoError(r, err)
	return status
}

// storeRun returns a request about a stored run of the user "ana".
func (r *rig) storeRun(n int) models.Request {
	span := enrich.Exchange("shop", "Why?", "Yes")
	span.TraceID = coretest.TraceID(n)
	span.Correlation.UserID = "ana"
	require.NoError(r, r.pipeline.Ingest(r.Context(), &core.Batch{Spans: []core.Span{span}}))
	run, _, err := r.store.Run(r.Context(), "shop", span.TraceID, core.Outline)
	require.NoError(r, err)
	request := about("Yes")
	request.Run = &run
	return request
}

func (r *rig) keptAnswers() int {
	documents, err := r.store.Documents(r.Context(), core.DocumentFilter{Project: "shop"}, 100)
	require.NoError(r, err)
	return len(documents)
}

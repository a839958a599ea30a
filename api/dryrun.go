package api

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/plugins"
)

var (
	paramPluginName = route.Text("name", "The plugin's name, which is its file's without `.wasm`.")
	paramAbility    = route.Choice("ability", "The ability to try.",
		types.CapRedaction, types.CapScoring, types.CapCustomFacets)
)

func (s *Server) dryRunRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodPost, Path: "/v1/api/redact", ID: "redact", Scope: route.ScopeRead, Needs: types.CapRedaction,
		Summary:   "A text as every loaded redactor leaves it",
		Doc:       "Nothing is stored or logged.",
		Params:    []route.Parameter{route.ParamProject},
		Mandatory: []string{"text"},
		Handler:   route.Accepts(s.redact),
	}, {
		Method: http.MethodPost, Path: "/v1/api/plugins/{name}/{ability}", ID: "tryPlugin", Scope: route.ScopeRead,
		Audit: "try_plugin", LatestPlugins: true,
		Summary: "Try one plugin on a text or a stored run",
		Doc: "No result is stored. If the plugin lacks the ability, the answer is 501 and names them both. " +
			"Trying one that asks a model spends its budget, and so needs `model_calls` and the `write` scope.",
		Params:  []route.Parameter{paramPluginName, paramAbility, route.ParamProject},
		Handler: route.Replies(s.tryPlugin).Takes(route.MediaJSON, types.DryRunRequest{}),
	}}
}

func (s *Server) redact(c *route.Call, body *types.RedactRequest) (redaction types.Redaction, err error) {
	if body.Text == nil {
		return redaction, core.FieldErrorf("text", "text is required")
	}
	redaction.Text, redaction.Hits, err = s.pluginSet().DryRun(c, *body.Text)
	if failure, failed := errors.AsType[*plugins.Failure](err); failed { // the text has the marker that ingest would store
		redaction.Hits = append(redaction.Hits, plugins.Hit{Rule: "redaction-failed", Plugin: failure.Plugin})
		return redaction, nil
	}
	return redaction, err
}

// ablePlugin refuses with a 501 that names the plugin unless it has the ability.
func (s *Server) ablePlugin(name string, ability types.Capability) (*plugins.Plugin, error) {
	lack := s.require(ability)
	if lack == nil {
		p, err := s.pluginNamed(name)
		if err != nil || p.Has(string(ability)) {
			return p, err
		}
		var able []string
		for _, other := range s.pluginSet().With(string(ability)) {
			able = append(able, other.Name)
		}
		lack = notImplemented(ability, fmt.Sprintf("the plugin %s does not support %s, only %s. Ask one that does: %s",
			name, ability, strings.Join(p.Abilities, " and "), strings.Join(able, ", ")))
	}
	problem := route.ProblemOf(lack)
	problem.Plugin = core.Cut(name, 100)
	return nil, problem
}

func (s *Server) tryPlugin(c *route.Call) (*types.DryRun, error) {
	result := &types.DryRun{Plugin: paramPluginName.Of(c), Ability: paramAbility.Of(c)}
	p, err := s.ablePlugin(result.Plugin, result.Ability)
	if err != nil {
		return nil, err
	}
	var body types.DryRunRequest
	if err := c.DecodeBody(&body); err != nil {
		return nil, err
	}
	if (body.Text == nil) == body.TraceID.IsZero() {
		return nil, core.FieldErrorf("text", "give either text or trace_id")
	}
	config, err := scorerConfig(body.Config)
	if err != nil {
		return nil, err
	}
	if p.AsksModel() && result.Ability != types.CapRedaction {
		if err := s.maySpend(c, p); err != nil {
			return nil, err
		}
	}
	enricher := p.Enricher(s.Plugins.Grants())
	var subject *enrich.Subject
	if body.Text == nil || result.Ability != types.CapRedaction {
		subject, err = s.subjectOf(c, &body, enricher.Offer().Needs())
		if err == nil {
			err = s.Enrich.Expect(c, subject, body.Expected)
		}
		if err != nil {
			return nil, err
		}
	}

	began := time.Now()
	switch result.Ability {
	case types.CapScoring:
		result.Scores, result.Skipped, err = s.Enrich.Try(c, enricher, subject, config)
		result.Scores, result.Skipped = orEmpty(result.Scores), orEmpty(result.Skipped)
	case types.CapCustomFacets:
		result.Facets, err = enricher.FacetValues(c, subject, enricher.Offer().Facets)
		maps.DeleteFunc(result.Facets, func(_ string, values []string) bool { return len(values) == 0 })
	default:
		if body.Text == nil {
			body.Text = new(subject.Texts())
		}
		result.Text = new(string)
		*result.Text, result.Hits, err = plugins.DryRun(c, *body.Text, p)
		result.Hits = orEmpty(result.Hits)
	}
	result.TimeMS = inMilliseconds(time.Since(began))
	// The plugin's own words may quote its input, which this caller sent or may read.
	if failure, failed := errors.AsType[*plugins.Failure](err); failed {
		result.Failure = strings.TrimSpace(failure.Reason + "\n" + failure.Detail)
		return result, nil
	}
	return result, err
}

// maySpend keeps a key that only reads from using up a model's budget.
func (s *Server) maySpend(c *route.Call, p *plugins.Plugin) error {
	if s.Admit != nil {
		writer, err := s.Admit(c.Request, route.ScopeWrite)
		if err != nil {
			return err
		}
		c.Caller = writer
		if _, err := c.ProjectFor(c.Project); err != nil {
			return err
		}
	}
	return s.requireModel(p)
}

// subjectOf reads the run, or makes one of the text, redacted as a stored one would be.
func (s *Server) subjectOf(c *route.Call, body *types.DryRunRequest, needs enrich.Needs) (*enrich.Subject, error) {
	if body.Text == nil {
		needs.Texts = true // for a redactor, too
		subject, err := s.Enrich.Read(c, c.Project, body.TraceID, needs)
		if err == nil {
			c.Touched(body.TraceID.String(), len(subject.Spans))
		}
		return subject, err
	}
	batch := core.Batch{Spans: []core.Span{enrich.Exchange(c.Project, cmp.Or(body.Question, *body.Text), *body.Text)}}
	if err := s.Pipeline.Redact(c, &batch); err != nil {
		return nil, err
	}
	return enrich.SubjectOf(batch.Spans), nil
}

package api

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/plugins"
)

// RedactRequest is a text to try the redaction rules on.
type RedactRequest struct {
	Text *string `json:"text"`
}

// Redaction is a text as it would be stored.
type Redaction struct {
	Text string        `json:"text"`
	Hits []plugins.Hit `json:"hits"`
}

// DryRunRequest gives a plugin either a text or a stored run.
type DryRunRequest struct {
	Text     *string      `json:"text,omitzero" doc:"A text to redact, or the answer of a run of one step."`
	Question string       `json:"question,omitzero" doc:"That run's question. Without it, the text is the question too."`
	TraceID  core.TraceID `json:"trace_id,omitzero"`
	Config   core.Payload `json:"config,omitzero"`
}

// DryRun is what one plugin made of its input. It has the fields of the ability that was asked for.
type DryRun struct {
	Plugin  string              `json:"plugin"`
	Ability Capability          `json:"ability"`
	Text    *string             `json:"text,omitzero" doc:"For a stored run: a JSON array of its names, messages and attributes."`
	Hits    []plugins.Hit       `json:"hits,omitzero"`
	Scores  []core.Score        `json:"scores,omitzero"`
	Skipped []enrich.Skip       `json:"skipped,omitzero"`
	Facets  map[string][]string `json:"facets,omitzero"`
	Failure string              `json:"failure,omitzero" doc:"Why the plugin gave no result, with what it said itself."`
	TimeMS  float64             `json:"time_ms"`
}

var paramAbility = Choice("ability", "The ability to try.", CapRedaction, CapScoring, CapCustomFacets)

func (s *Server) dryRunRoutes() []Route {
	return []Route{{
		Method: http.MethodPost, Path: "/v1/api/redact", ID: "redact", Scope: ScopeRead, Needs: CapRedaction,
		Summary:   "A text as every loaded redactor leaves it",
		Doc:       "Nothing is stored or logged.",
		Params:    []Parameter{paramProject},
		Mandatory: []string{"text"},
		Handler:   Accepts(s.redact),
	}, {
		Method: http.MethodPost, Path: "/v1/api/plugins/{name}/{ability}", ID: "tryPlugin", Scope: ScopeRead, Audit: "try_plugin", LatestPlugins: true,
		Summary: "Try one plugin on a text or a stored run",
		Doc:     "Nothing is stored. If the plugin lacks the ability, the answer is 501 and names them both.",
		Params:  []Parameter{paramPluginName, paramAbility, paramProject},
		Handler: Replies(s.tryPlugin).Takes(mediaJSON, DryRunRequest{}),
	}}
}

func (s *Server) redact(c *Call, body *RedactRequest) (redaction Redaction, err error) {
	if body.Text == nil {
		return redaction, core.FieldErrorf("text", "text is required")
	}
	redaction.Text, redaction.Hits, err = s.pluginSet().DryRun(c, *body.Text)
	return redaction, err
}

// ablePlugin refuses with a 501 that names the plugin unless it has the ability.
func (s *Server) ablePlugin(name string, ability Capability) (*plugins.Plugin, error) {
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
	problem := ProblemOf(lack)
	problem.Plugin = core.Cut(name, 100)
	return nil, problem
}

func (s *Server) tryPlugin(c *Call) (*DryRun, error) {
	result := &DryRun{Plugin: paramPluginName.Of(c), Ability: paramAbility.Of(c)}
	p, err := s.ablePlugin(result.Plugin, result.Ability)
	if err != nil {
		return nil, err
	}
	var body DryRunRequest
	if err := c.decodeBody(&body); err != nil {
		return nil, err
	}
	if (body.Text == nil) == body.TraceID.IsZero() {
		return nil, core.FieldErrorf("text", "give either text or trace_id")
	}
	config, err := scorerConfig(body.Config)
	if err != nil {
		return nil, err
	}
	var subject *enrich.Subject
	if body.Text == nil || result.Ability != CapRedaction {
		if subject, err = s.subjectOf(c, &body); err != nil {
			return nil, err
		}
	}

	began := time.Now()
	switch result.Ability {
	case CapScoring:
		result.Scores, result.Skipped, err = s.Enrich.Try(c, p.Enricher(), subject, config)
		result.Scores, result.Skipped = orEmpty(result.Scores), orEmpty(result.Skipped)
	case CapCustomFacets:
		result.Facets, err = p.Enricher().FacetValues(c, subject)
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
		result.Failure, err = strings.TrimSpace(failure.Reason+"\n"+failure.Detail), nil
	}
	return result, err
}

// subjectOf reads the run, or makes one of the text, redacted as a stored one would be.
func (s *Server) subjectOf(c *Call, body *DryRunRequest) (*enrich.Subject, error) {
	if body.Text == nil {
		subject, err := s.Enrich.Read(c, c.Project, body.TraceID, core.Whole)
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

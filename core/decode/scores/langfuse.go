package scores

import (
	"cmp"
	"crypto/rand"
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// LangfuseEvent is one item of what Langfuse's SDKs post to their ingestion route.
type LangfuseEvent struct {
	ID        string         `json:"id"`
	Type      string         `json:"type"`
	Timestamp string         `json:"timestamp"`
	Body      jsontext.Value `json:"body"`
}

// LangfuseScoreType is the one type of event that is taken.
const LangfuseScoreType = "score-create"

// LangfuseEvents reads a request to the ingestion route.
func LangfuseEvents(body []byte) ([]LangfuseEvent, error) {
	var request struct {
		Batch []LangfuseEvent `json:"batch"`
	}
	if json.Unmarshal(body, &request) != nil || request.Batch == nil {
		return nil, core.Errorf(core.ErrInvalid, `the body is not a JSON object with a list of events under "batch"`)
	}
	return request.Batch, nil
}

// FromLangfuse reads the body of a score. Its project is left to the caller.
func FromLangfuse(body []byte, timestamp string) (*Evaluation, error) {
	var sent struct {
		ID            string         `json:"id"`
		Name          string         `json:"name"`
		TraceID       string         `json:"traceId"`
		ObservationID string         `json:"observationId"`
		SessionID     string         `json:"sessionId"`
		DatasetRunID  string         `json:"datasetRunId"`
		Environment   string         `json:"environment"`
		DataType      string         `json:"dataType"`
		Comment       string         `json:"comment"`
		Value         jsontext.Value `json:"value"`
		Metadata      jsontext.Value `json:"metadata"`
	}
	if json.Unmarshal(body, &sent) != nil {
		return nil, errors.New("it is not a JSON object with a score's fields")
	}
	e := &Evaluation{
		ID: cmp.Or(sent.ID, rand.Text()), Name: sent.Name, Explanation: sent.Comment, Metadata: string(sent.Metadata),
		Correlation: core.Correlation{SessionID: sent.SessionID, Environment: sent.Environment, ExperimentID: sent.DatasetRunID},
	}
	if e.Time.UnmarshalText([]byte(timestamp)) != nil || e.Time <= 0 {
		e.Time = core.Now()
	}
	switch {
	case sent.Value.Kind() == '"' && sent.DataType == "CATEGORICAL":
		e.Label = jsonwalk.Unquote(string(sent.Value))
	case sent.Value.Kind() == '{' || sent.Value.Kind() == '[':
		return nil, errors.New("value must be a number, a string or a boolean")
	case len(sent.Value) > 0:
		e.set("value", string(sent.Value))
	}
	if sent.TraceID != "" && e.TraceID.UnmarshalText([]byte(strings.ReplaceAll(sent.TraceID, "-", ""))) != nil {
		return nil, errors.New("traceId must be 32 hexadecimal digits")
	}
	if sent.ObservationID != "" && e.SpanID.UnmarshalText([]byte(sent.ObservationID)) != nil {
		return nil, errors.New("observationId must be 16 hexadecimal digits")
	}
	if e.TraceID.IsZero() && e.SpanID.IsZero() && sent.SessionID+sent.DatasetRunID == "" {
		return nil, errors.New("it names no trace, observation, session or dataset run")
	}
	return e, nil
}

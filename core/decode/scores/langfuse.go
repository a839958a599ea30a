package scores

import (
	"cmp"
	"crypto/rand"
	"errors"
	"strconv"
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
		Correlation: core.Correlation{
			SessionID: sent.SessionID, Environment: sent.Environment,
			ExperimentID: sent.DatasetRunID,
		},
	}
	if e.Time.UnmarshalText([]byte(timestamp)) != nil || e.Time <= 0 {
		e.Time = core.Now()
	}
	said := string(sent.Value)
	if sent.Value.Kind() == '"' {
		said = jsonwalk.Unquote(said)
		sent.DataType = cmp.Or(sent.DataType, "CATEGORICAL")
	}
	if err := e.SetLangfuseValue(sent.DataType, said, said); err != nil {
		return nil, err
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

// langfuseFeedback has the types of score that have no number to chart.
var langfuseFeedback = map[string]core.FeedbackKind{
	"CATEGORICAL": core.FeedbackTag, "TEXT": "comment", "CORRECTION": "correction",
}

// SetLangfuseValue takes a score's number or its words, whichever its type has.
func (e *Evaluation) SetLangfuseValue(dataType, number, words string) error {
	dataType = strings.ToUpper(dataType)
	e.Feedback = langfuseFeedback[dataType]
	if e.Feedback != "" {
		e.Label = words
		return nil
	}
	value, err := strconv.ParseFloat(cmp.Or(map[string]string{"true": "1", "false": "0"}[number], number), 64)
	if err != nil {
		return errors.New("a numeric score has no number as its value")
	}
	e.Value, e.IsYesOrNo = &value, dataType == "BOOLEAN"
	return nil
}

package models

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"regexp"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mcpd/mcpd/core/limits"
)

// This file speaks OpenAI's Chat Completions. What a provider or the network says of an error may
// hold the address, the key or the run's text, so errors are in our own words.

const (
	completionsPath = "/chat/completions"
	// quotaPause is how long an account without credit is left alone. Only a person can mend that.
	quotaPause = time.Minute
	// longestRetryAfter is what a provider's daily limit could ask for.
	longestRetryAfter = 24 * time.Hour
)

type object = map[string]any

func (m *Model) requestBody(system, user string, choices []string) ([]byte, error) {
	// A model writes the properties in this order, so it reasons before it answers.
	properties := struct {
		Reason object `json:"reason"`
		Answer object `json:"answer"`
	}{object{"type": "string"}, object{"type": "string", "enum": choices}}
	schema := object{
		"type": "object", "properties": properties, "required": []string{
			"reason",
			"answer",
		}, "additionalProperties": false,
	}
	return json.Marshal(object{
		"model":                 m.settings.Model,
		"messages":              []object{{"role": "system", "content": system}, {"role": "user", "content": user}},
		"max_completion_tokens": m.settings.MaxOutputTokens,
		"response_format": object{
			"type": "json_schema", "json_schema": object{"name": "judgement", "strict": true, "schema": schema},
		},
	}, json.Deterministic(true))
}

// completion is what we read of a reply, be it a success or an error.
type completion struct {
	Choices []struct {
		FinishReason string `json:"finish_reason"`
		Message      struct {
			Content string `json:"content"`
			Refusal string `json:"refusal"`
		} `json:"message"`
	} `json:"choices"`
	Usage tokenCounts `json:"usage"`
	Error *struct {
		Type any `json:"type"`
		Code any `json:"code"`
	} `json:"error"`
}

type tokenCounts struct {
	Prompt        int64 `json:"prompt_tokens"`
	Completion    int64 `json:"completion_tokens"`
	Total         int64 `json:"total_tokens"`
	PromptDetails struct {
		Cached     int64 `json:"cached_tokens"`
		CacheWrite int64 `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
}

func (c *completion) content() (string, error) {
	if len(c.Choices) == 0 {
		return "", failure("the model's reply is not a chat completion")
	}
	switch choice := &c.Choices[0]; {
	case choice.Message.Refusal != "":
		return "", failure("the model refused to answer")
	case choice.FinishReason == "content_filter":
		return "", failure("the provider's content filter withheld the reply")
	case choice.FinishReason == "length":
		return "", failure("the model's reply was cut off: raise its max_output_tokens")
	default:
		return choice.Message.Content, nil
	}
}

// trouble is a call that may succeed later.
type trouble struct {
	message string
	// retryAfter is the least wait, if the provider states one.
	retryAfter time.Duration
	// unbilled says that the model cannot have worked on the prompt.
	unbilled bool
	// suspect says that the prompt itself may be the cause.
	suspect bool
}

func (t *trouble) Error() string { return t.message }

// rejection is a failure that cost nothing.
type rejection struct{ failure }

func (r rejection) Unwrap() error { return r.failure }

// complete makes one call. The error is a *trouble, a rejection or a failure.
func (m *Model) complete(ctx context.Context, body []byte) (*completion, error) {
	timeout := time.Duration(m.settings.TimeoutSeconds * float64(time.Second))
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})
	response, text, err := m.post(ctx, body) //nolint:bodyclose // post has read and closed it
	switch {
	case err != nil && !connected.Load():
		return nil, &trouble{message: "the model cannot be reached: check its url, and its certificate", unbilled: true}
	case errors.Is(err, context.DeadlineExceeded):
		return nil, &trouble{message: "the model did not answer within " + timeout.String(), suspect: true}
	case err != nil:
		return nil, &trouble{message: "the connection to the model broke", suspect: true}
	}
	var reply completion
	malformed := json.Unmarshal(text, &reply)
	switch {
	case response.StatusCode != http.StatusOK || reply.Error != nil:
		return nil, m.errorOf(response, &reply)
	case len(text) > limits.ModelReplyBytes:
		return nil, failure(fmt.Sprintf("the model's reply is over the limit of %d MiB", limits.ModelReplyBytes>>20))
	case malformed != nil:
		return nil, failure("the model's reply is not a chat completion")
	}
	return &reply, nil
}

func (m *Model) post(ctx context.Context, body []byte) (*http.Response, []byte, error) {
	address, err := url.JoinPath(m.settings.URL, completionsPath)
	if err != nil {
		return nil, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if m.key != "" {
		request.Header.Set("Authorization", "Bearer "+m.key)
	}
	response, err := m.service.client.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, limits.ModelReplyBytes+1))
	return response, text, err
}

var errorCode = regexp.MustCompile(`^[a-z_]{1,48}$`)

// errorOf fails the run only where the provider blames the request. A wrong key or address is no
// fault of a run's, so the work waits until it is put right.
func (m *Model) errorOf(response *http.Response, reply *completion) error {
	status := response.StatusCode
	t := &trouble{
		message:    "the model answered " + strconv.Itoa(status),
		retryAfter: retryAfter(response.Header.Get("Retry-After")),
		unbilled:   true,
	}
	var code, kind string
	if reply.Error != nil {
		code, _ = reply.Error.Code.(string)
		kind, _ = reply.Error.Type.(string)
	}
	if errorCode.MatchString(code) {
		t.message += " (" + m.withoutKey(code) + ")"
	}
	switch {
	case kind == "insufficient_quota" || status == http.StatusPaymentRequired:
		t.message += ": the account has no credit left"
		t.retryAfter = max(t.retryAfter, quotaPause)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		t.message += ": check its key"
	case status == http.StatusNotFound || code == "model_not_found":
		t.message += ": check its url and model"
	case code == "unsupported_parameter" || code == "unsupported_value":
		t.message += ": it must take response_format and max_completion_tokens"
	case status == http.StatusRequestEntityTooLarge || code == "context_length_exceeded" || code == "content_filter":
		return rejection{failure(t.message + ": it does not take this prompt")}
	case status == http.StatusBadRequest || status == http.StatusUnprocessableEntity:
		// Some providers answer so to a wrong key too. Only other prompts' fate tells whose fault it is.
		t.suspect = true
	case status >= http.StatusMultipleChoices && status < http.StatusBadRequest:
		t.message += ": a redirect is not followed, so put the final address in its url"
	case status == http.StatusOK: // a gateway that had sent its status before the model failed
		t.message = "the model answered with an error"
		t.suspect = true
	case status >= http.StatusInternalServerError:
		t.suspect = t.retryAfter == 0
	}
	return t
}

// retryAfter reads both forms of the header: seconds, and a date.
func retryAfter(header string) time.Duration {
	var wait time.Duration
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds > 0 {
		wait = time.Duration(min(seconds, longestRetryAfter.Seconds()) * float64(time.Second))
	} else if date, err := http.ParseTime(header); err == nil {
		wait = time.Until(date)
	}
	return min(max(wait, 0), longestRetryAfter)
}

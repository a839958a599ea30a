// Package client calls an mcpd server.
package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"
)

// Config says which server to call, and as whom.
type Config struct {
	// Endpoint is the server's address, such as http://localhost:4317.
	Endpoint string
	APIKey   string
	// Project is left to the server if it is empty.
	Project string
	// HTTPClient defaults to one that follows no redirects, which would turn a write into a read.
	HTTPClient *http.Client
}

// Client is safe for concurrent use.
type Client struct{ config Config }

// New checks the configuration. It does not call the server.
func New(config Config) (*Client, error) {
	endpoint, err := url.Parse(config.Endpoint)
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, fmt.Errorf("the endpoint %q is not an address such as http://localhost:4317", config.Endpoint)
	}
	config.Endpoint = strings.TrimRight(config.Endpoint, "/")
	config.HTTPClient = cmp.Or(config.HTTPClient, &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	})
	return &Client{config}, nil
}

// Error is a server's refusal.
type Error struct {
	Status int `json:"-"`
	// Code is a word such as bad_parameter or not_implemented.
	Code    string `json:"error"`
	Message string `json:"message"`
	// Field is the parameter at fault, if one is.
	Field string `json:"field"`
	// Capability is what the server lacks, when Status is 501.
	Capability string `json:"capability"`
	// RetryAfter is how long the server asked to be left alone.
	RetryAfter time.Duration `json:"-"`
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s (HTTP %d)", cmp.Or(e.Message, http.StatusText(e.Status)), e.Status)
}

// NewRequest makes a request that carries the key and the project. path must be escaped already.
func (c *Client) NewRequest(
	ctx context.Context, method, path string, query url.Values, body io.Reader,
) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.config.Endpoint+path, body)
	if err != nil {
		return nil, err
	}
	request.URL.RawQuery = query.Encode()
	if c.config.APIKey != "" {
		request.Header.Set("Authorization", "Bearer "+c.config.APIKey)
	}
	if c.config.Project != "" {
		request.Header.Set("X-Mcpd-Project", c.config.Project)
	}
	return request, nil
}

// Do sends a request. Any reply but a success is an *Error; otherwise the caller closes the body.
func (c *Client) Do(request *http.Request) (*http.Response, error) {
	response, err := c.config.HTTPClient.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		failed.URL = request.URL.Path // the query may be a customer's words
	}
	if err != nil {
		return nil, fmt.Errorf("no answer from mcpd at %s: %w", c.config.Endpoint, err)
	}
	if response.StatusCode/100 == 2 {
		return response, nil
	}
	defer response.Body.Close()
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	refusal := &Error{Status: response.StatusCode, RetryAfter: time.Duration(seconds) * time.Second}
	// A body that is not ours, such as a proxy's, leaves the status to speak.
	_ = json.NewDecoder(response.Body).Decode(refusal)
	return nil, refusal
}

// Call sends body as JSON unless it is nil, and decodes the answer into reply unless that is nil.
func (c *Client) Call(ctx context.Context, method, path string, query url.Values, body, reply any) error {
	var encoded bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&encoded).Encode(body); err != nil {
			return err
		}
	}
	request, err := c.NewRequest(ctx, method, path, query, &encoded)
	if err != nil {
		return err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := c.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if reply == nil {
		return nil
	}
	if err := json.NewDecoder(response.Body).Decode(reply); err != nil {
		return fmt.Errorf("read the answer from %s: %w", c.config.Endpoint, err)
	}
	return nil
}

package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"time"

	json "github.com/go-json-experiment/json/v1"
)

const (
	readAttempts = 3
	firstPause   = 250 * time.Millisecond
	longestPause = 10 * time.Second
	// pollWait is below the idle timeout of common proxies.
	pollWait = 25 * time.Second
	// readTimeout outlasts both a poll and the server's own deadline, whose refusal says more.
	readTimeout = 2 * time.Minute
)

// IsPassing reports whether the same call may succeed later: the server was away or busy.
func IsPassing(err error) bool {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Status == http.StatusTooManyRequests ||
			refusal.Status >= http.StatusBadGateway && refusal.Status <= http.StatusGatewayTimeout
	}
	return errors.As(err, new(*url.Error)) || errors.Is(err, io.ErrUnexpectedEOF)
}

// pause waits before the attempt that follows a failure, and reports whether ctx is still live.
func pause(ctx context.Context, failures int, err error) bool {
	wait := firstPause << min(failures-1, 6)
	if refusal, ok := errors.AsType[*Error](err); ok {
		wait = max(wait, refusal.RetryAfter)
	}
	select {
	case <-time.After(min(wait, longestPause)):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// Get reads a route into a T, such as one of package api/types' replies. It outlasts brief trouble.
func Get[T any](ctx context.Context, c *Client, path string, query url.Values) (reply T, err error) {
	err = retrying(ctx, func(ctx context.Context) error {
		bounded, cancel := context.WithTimeout(ctx, readTimeout)
		defer cancel()
		return c.Call(bounded, http.MethodGet, path, query, nil, &reply)
	})
	return reply, err
}

// retrying makes a call that is safe to repeat.
func retrying(ctx context.Context, call func(context.Context) error) error {
	for attempt := 1; ; attempt++ {
		err := call(ctx)
		if !IsPassing(err) || attempt == readAttempts || !pause(ctx, attempt, err) {
			return err
		}
	}
}

// continued is what a page or a poll says of how to go on.
type continued struct {
	Cursor string `json:"cursor"`
	Page   struct {
		NextCursor string `json:"next_cursor"`
	} `json:"page"`
}

func getContinued[T any](
	ctx context.Context, c *Client, path string, query url.Values,
) (reply T, next continued, err error) {
	doc, err := Get[json.RawMessage](ctx, c, path, query)
	if err == nil {
		if err = errors.Join(json.Unmarshal(doc, &reply), json.Unmarshal(doc, &next)); err != nil {
			err = fmt.Errorf("the answer from %s is not mcpd's: %w", c.config.Endpoint, err)
		}
	}
	return reply, next, err
}

func with(query url.Values, name, value string) url.Values {
	extended := url.Values{}
	maps.Copy(extended, query)
	extended.Set(name, value)
	return extended
}

// Pages yields each page of a list. It ends at the first error.
func Pages[T any](ctx context.Context, c *Client, path string, query url.Values) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for query := query; ; {
			page, next, err := getContinued[T](ctx, c, path, query)
			if !yield(page, err) || err != nil || next.Page.NextCursor == "" {
				return
			}
			query = with(query, "cursor", next.Page.NextCursor)
		}
	}
}

// Follow yields each reply of the delta poll until ctx ends. The first comes at once. After an
// error, a caller that goes on resumes where the poll was and misses nothing.
func Follow[T any](ctx context.Context, c *Client, query url.Values) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for query, failures := query, 0; ; {
			deltas, next, err := getContinued[T](ctx, c, "/v1/api/deltas", query)
			if ctx.Err() != nil || !yield(deltas, err) {
				return
			}
			if err == nil {
				query, failures = with(with(query, "cursor", next.Cursor), "wait", pollWait.String()), 0
			} else if failures++; !pause(ctx, failures, err) {
				return
			}
		}
	}
}

package api

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/gzip"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/overload"
)

// readBody returns the request's body, inflated.
func (c *Call) readBody() ([]byte, error) {
	var body io.Reader = c.Request.Body
	switch encoding := strings.ToLower(c.Request.Header.Get("Content-Encoding")); encoding {
	case "", "identity":
	case "gzip":
		inflated, err := gzip.NewReader(body)
		if err != nil {
			return nil, core.Errorf(core.ErrInvalid, "the body is not gzip: %v", err)
		}
		body = overload.Reader(c, inflated)
	default:
		return nil, core.Errorf(core.ErrInvalid, "Content-Encoding %s is not supported", quote(encoding))
	}
	data, err := io.ReadAll(io.LimitReader(body, limits.BodyBytes+1))
	if errors.Is(err, core.ErrUnavailable) || errors.Is(err, core.ErrTooLarge) {
		return nil, err
	}
	if err != nil {
		return nil, core.Errorf(core.ErrInvalid, "the body cannot be read: %v", err)
	}
	if len(data) > limits.BodyBytes {
		return nil, core.Errorf(core.ErrTooLarge, "the body is over the limit of %d bytes", limits.BodyBytes)
	}
	return data, nil
}

// decodeBody reads a JSON body whatever its Content-Type, which curl -d gets wrong. An empty body is {}.
func (c *Call) decodeBody(into any) error {
	data, err := c.readBody()
	if data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\uFEFF"))); err != nil || len(data) == 0 {
		return err
	}
	err = json.Unmarshal(data, into, json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true))
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONPointer != "" {
		field := strings.ReplaceAll(string(wrong.JSONPointer[1:]), "/", ".")
		switch {
		case errors.Is(wrong.Err, json.ErrUnknownName):
			return core.FieldErrorf(field, "unknown field %s", quote(field))
		case wrong.Err != nil:
			return core.FieldErrorf(field, "%s: %v", field, wrong.Err)
		}
		return core.FieldErrorf(field, "%s has the wrong type: it is %s", field, describeType(wrong.GoType))
	}
	if err != nil {
		return core.Errorf(core.ErrInvalid, "the body is not a JSON object: %v", err)
	}
	return nil
}

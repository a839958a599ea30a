package route

import (
	"bytes"
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// DecodeBody reads a JSON body whatever its Content-Type, which curl -d gets wrong. An empty body is {}.
func (c *Call) DecodeBody(into any) error {
	data, err := c.ReadBody()
	if data = bytes.TrimSpace(jsonwalk.WithoutBOM(data)); err != nil || len(data) == 0 {
		return err
	}
	err = json.Unmarshal(data, into, json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true))
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONPointer != "" {
		field := strings.ReplaceAll(string(wrong.JSONPointer[1:]), "/", ".")
		switch {
		case errors.Is(wrong.Err, json.ErrUnknownName):
			return core.FieldErrorf(field, "unknown field %s", Quote(field))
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

package api

import (
	"strings"
	"unicode"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// checkName checks what a user calls a view, a dataset or an experiment. It refuses what redaction
// would mask, since a name is stored, shown and sent as it is.
func (s *Server) checkName(c *route.Call, field, name string) error {
	isPlain := name == strings.TrimSpace(name) && !strings.ContainsFunc(name, unicode.IsControl)
	if !isPlain || strings.Trim(name, ".") == "" || len(name) > limits.GivenNameBytes {
		return core.FieldErrorf(field, "a name is one line of 1 to %d bytes, without spaces at its ends",
			limits.GivenNameBytes)
	}
	_, isMasked, err := s.Pipeline.CleanQuery(c, name)
	if isMasked {
		return core.FieldErrorf(field, "this name holds something that redaction masks: choose another")
	}
	return err
}

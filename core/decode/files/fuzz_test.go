package files_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core/decode/files"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// FuzzRequests checks that whatever a file holds becomes valid JSON or an error.
func FuzzRequests(f *testing.F) {
	f.Add(`{"data":[{"processes":{"p":{"tags":[{"key":"a","value":[1e9,null]}]}},"spans":[{"traceID":"1","spanID":"2","startTime":5,"processID":"p"}]}]}`)
	f.Add(`{"trace":{"id":"t","timestamp":"2026-01-01T00:00:00Z","input":"\"a\"","scores":[{"timestamp":"2026-01-01 00:00:00","value":1}]},` +
		`"observations":[{"id":"o","type":"SPAN","startTime":"2026-01-01T00:00:00Z","metadata":"{\"resourceAttributes\":{},\"attributes\":{\"a\":{}}}"}]}`)
	f.Add(`{"batches":[{"resource":{"attributes":[{"key":"mcpd.project"}]}}]}` + "\n" + `{"spans":[{"correlation":{"project":"p"}}],"x":NaN}`)
	f.Add("id,timestamp,tags,input\n" + `t,"""2026-01-01T00:00:00Z""",[],"a ""b"""` + "\nbroken\n")
	f.Fuzz(func(t *testing.T, text string) {
		// A file that cannot be read is no fault here.
		_ = files.Read(strings.NewReader(text), func(d files.Document) error {
			requests, _ := files.Requests(d.Text)
			for _, request := range requests {
				_, isJSON := jsonwalk.Compact(request.WithoutProject().JSON)
				require.True(t, isJSON, request.JSON)
			}
			return nil
		})
	})
}

package sending

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/core/limits"
)

func (s server) importFile(content []byte, flags ...string) mcpdtest.Result {
	path := filepath.Join(s.t.TempDir(), "file.json")
	require.NoError(s.t, os.WriteFile(path, content, 0o600))
	return mcpdtest.Run(s.t, append([]string{"import", "--endpoint", s.URL, path}, flags...)...)
}

func TestImportTakesFilesAsTheyAreSaved(t *testing.T) {
	const logs = `{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"timeUnixNano":"1788422400000000000","body":{"stringValue":"hello"}}]}]}]}`
	const metrics = `{"resourceMetrics":[{"scopeMetrics":[{"metrics":[{"name":"m","gauge":{"dataPoints":[{"asInt":"1"}]}}]}]}]}`
	documents := []string{asJSON(span{trace: 1}), logs, metrics, asJSON(span{trace: 2}), batchOf(ownSpan(3, ""))}
	lines := []byte(strings.Join(documents, "\n"))
	var indented bytes.Buffer
	require.NoError(t, json.Indent(&indented, []byte("["+strings.Join(documents, ",")+"]"), "", "  "))
	s := start(t)
	for project, content := range map[string][]byte{
		"lines": lines, "gzip": compress("gzip", lines), "indented": indented.Bytes(),
		"windows": must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(strings.Join(documents, "\r\n\r\n")))),
	} {
		require.Equal(t, "Records imported: 5\n", s.importFile(content, "--project", project).Succeeded(t))
		require.Len(t, s.list("project="+project), 3)
		require.Len(t, s.logs("project="+project), 1)
	}
}

func TestImportNamesBrokenLinesAndLoadsTheRest(t *testing.T) {
	s := start(t)
	lines := []string{
		asJSON(span{trace: 1}), "not json", batchOf(ownSpan(2, "")), batchOf(ownSpan(3, `,"kind":"llm"`)), batchOf(ownSpan(4, "")),
		asJSON(span{trace: 5}, span{trace: 0}), `{"other":1}`, asJSON(span{trace: 6})[:50],
	}
	complaint := s.importFile([]byte(strings.Join(lines, "\n"))).Failed(t)
	for _, want := range []string{"file.json:2:", "file.json:4: batch 1, spans[0]: kind", "trace_id must be", "file.json:7:", "file.json:8: the JSON is cut short", "rejected: 1, documents skipped: 4"} {
		require.Contains(t, complaint, want)
	}
	s.finds("step", 1, 2, 4, 5)
	require.Contains(t, s.importFile(asProtobuf(span{trace: 1})).Failed(t), "is not JSON")
	require.Contains(t, s.importFile(nil).Failed(t), "holds nothing")
}

func TestImportPutsEverythingInTheProjectThatIsNamed(t *testing.T) {
	s := start(t)
	named := asJSON(span{trace: 1, attrs: attrs{"mcpd.project": "old"}}) + "\n" + batchOf(ownSpan(2, `,"correlation":{"project":"old"}`))
	s.importFile([]byte(named), "--project", "new").Succeeded(t)
	require.Len(t, s.list("project=new"), 2)
	require.Empty(t, s.list("project=old"))
	s.importFile([]byte(named)).Succeeded(t)
	require.Len(t, s.list("project=old"), 2)
}

func TestImportingNothingIsAnError(t *testing.T) {
	s := start(t)
	for _, content := range []string{`{"title":"x","scores":[]}`, `{}`, `{"data":[]}`, `{"resourceSpans":[]}`} {
		require.Contains(t, s.importFile([]byte(content)).Failed(t), "holds nothing", content)
	}
}

func TestImportSplitsADocumentOverTheServersLimit(t *testing.T) {
	s, spans := start(t), make([]string, limits.Signals+1)
	for i := range spans {
		spans[i] = rawSpan(traceID(uint64(i%100+1)).String(), spanID(uint64(i+1)).String(), "")
	}
	require.Equal(t, "Records imported: 50001\n", s.importFile([]byte(request(spans...))).Succeeded(t))
	run, _ := s.run(1)
	require.Equal(t, 501, run.SpanCount)
}

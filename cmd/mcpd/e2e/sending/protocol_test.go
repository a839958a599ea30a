package sending

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/mcpd/mcpd/api"
	"github.com/mcpd/mcpd/api/access"
	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

var compressors = map[string]func(io.Writer) io.WriteCloser{
	"gzip":    func(w io.Writer) io.WriteCloser { return must(gzip.NewWriterLevel(w, gzip.BestSpeed)) },
	"deflate": func(w io.Writer) io.WriteCloser { return must(zlib.NewWriterLevel(w, zlib.BestSpeed)) },
	"Deflate": func(w io.Writer) io.WriteCloser { return must(flate.NewWriter(w, flate.BestSpeed)) },
	"zstd":    func(w io.Writer) io.WriteCloser { return must(zstd.NewWriter(w)) },
}

func compress(encoding string, body []byte) []byte {
	var out bytes.Buffer
	w := compressors[encoding](&out)
	must(w.Write(body))
	must(0, w.Close())
	return out.Bytes()
}

// refusal requires a status and a google.rpc.Status in the request's encoding, and returns its message.
func (s server) refusal(want int, media string, body []byte, headers ...string) string {
	s.t.Helper()
	reply := s.Do(http.MethodPost, "/v1/traces", body, append(headers, "Content-Type", media)...)
	require.Equal(s.t, want, reply.Status, "%s", reply.Body)
	require.Equal(s.t, media, reply.Header.Get("Content-Type"))
	var refusal status.Status
	if media == protobuf {
		require.NoError(s.t, proto.Unmarshal(reply.Body, &refusal))
	} else {
		require.NoError(s.t, protojson.Unmarshal(reply.Body, &refusal))
	}
	require.NotEqual(s.t, codes.OK, codes.Code(refusal.GetCode()))
	require.Equal(s.t, want == http.StatusServiceUnavailable, reply.Header.Get("Retry-After") != "")
	return refusal.GetMessage()
}

// partly requires a 200, and returns its partial success.
func (s server) partly(media string, body []byte, headers ...string) (int, string) {
	s.t.Helper()
	reply, response := s.Do(http.MethodPost, "/v1/traces", body, append(headers, "Content-Type", media)...).OK(), ptraceotlp.NewExportResponse()
	if media == protobuf {
		require.NoError(s.t, response.UnmarshalProto(reply.Body))
	} else {
		require.NoError(s.t, response.UnmarshalJSON(reply.Body))
	}
	return int(response.PartialSuccess().RejectedSpans()), response.PartialSuccess().ErrorMessage()
}

const mediaJSON = "application/json"

func request(spans ...string) string {
	return `{"resourceSpans":[{"scopeSpans":[{"spans":[` + strings.Join(spans, ",") + `]}]}]}`
}

func rawSpan(trace, id, more string) string {
	return fmt.Sprintf(`{"traceId":%q,"spanId":%q,"name":"step","startTimeUnixNano":"1788422400000000000"%s}`, trace, id, more)
}

func TestIDsInHexAndBase64(t *testing.T) {
	s, id := start(t), traceID(0xfbff_abcd_ef01_2345)
	for i, written := range []string{id.String(), strings.ToUpper(id.String()), base64.StdEncoding.EncodeToString(id[:]), base64.URLEncoding.EncodeToString(id[:])} {
		body := request(rawSpan(written, spanID(uint64(i+1)).String(), `,"novel":{"a":[1]}`))
		s.Do(http.MethodPost, "/v1/traces", []byte(body), "Content-Type", "application/json; charset=utf-8").OK()
	}
	require.Equal(t, []string{id.String()}, s.list(""))
	run, _ := s.runOf(id.String())
	require.Equal(t, 4, run.SpanCount)

	good := spanID(9).String()
	for _, bad := range []string{"", "abc", strings.Repeat("a", 22), strings.Repeat("a", 24), strings.Repeat("a", 16), strings.Repeat("a", 34), strings.Repeat("0", 32), strings.Repeat("g", 32)} {
		rejected, message := s.partly(mediaJSON, []byte(request(rawSpan(bad, good, ""), rawSpan(id.String(), bad+"0", ""), rawSpan(id.String(), good, ""), "7")))
		require.Equal(t, 3, rejected, bad)
		require.Regexp(t, "trace_id.*span_id", message)
	}
	require.Len(t, s.list(""), 1)
}

func TestMalformedFieldsAreDroppedAndTheSpanKept(t *testing.T) {
	s := start(t)
	rejected, message := s.partly(mediaJSON, []byte(request(rawSpan(traceID(1).String(), "AAAAAAAAAAE=", `,"parentSpanId":"xyz","kind":{},"flags":[],
		"end_time_unix_nano":1.7884224010e18,"status":{"code":"STATUS_CODE_ERROR","message":null},"events":7,"links":[{"traceId":"1"}],
		"droppedAttributesCount":3,"droppedEventsCount":"2","attributes":[null,{"key":"a"},{"key":"b","value":"bare"},
		{"key":"c","value":{"intValue":"99999999999999999999"}},{"key":"d","value":{"bytesValue":"\/w=="}},{"key":"input.value","value":{"string_value":"kept"}}]`))))
	require.Zero(t, rejected)
	require.Contains(t, message, "parent_span_id")
	got := s.only(1)
	require.Equal(t, []any{core.StatusError, "unspecified error", int64(1e9), core.Dropped{Attributes: 3, Events: 2, Links: 1}},
		[]any{got.Status, got.Error.Message, *got.DurationNS, got.Dropped})
	require.JSONEq(t, `{"a":null,"b":"bare","c":"99999999999999999999","d":"/w=="}`, got.Attributes.JSON())
	s.finds("kept", 1)
}

func TestBrokenProtobufSpanCostsOnlyItself(t *testing.T) {
	s := start(t)
	body := asProtobuf(span{trace: 1}, span{trace: 2, name: "BROKEN"}, span{trace: 3})
	body[bytes.Index(body, []byte("BROKEN"))-1] = 0x7f
	rejected, message := s.partly(protobuf, body)
	require.Equal(t, 1, rejected)
	require.Contains(t, message, "protobuf")
	s.finds("step", 1, 3)
}

func TestCompressedBodies(t *testing.T) {
	s, one := start(t), span{trace: 1, attrs: attrs{"input.value": strings.Repeat("long enough to grow the buffer ", 2000)}}
	for media, body := range map[string][]byte{protobuf: asProtobuf(one), mediaJSON: []byte(asJSON(one))} {
		s.partly(media, body, "Content-Encoding", "identity")
		for encoding := range compressors {
			packed := compress(encoding, body)
			rejected, _ := s.partly(media, packed, "Content-Encoding", encoding)
			require.Zero(t, rejected)
			require.Contains(t, s.refusal(400, media, packed[:len(packed)-9], "Content-Encoding", encoding), "cut short")
		}
		require.Contains(t, s.refusal(400, media, body, "Content-Encoding", "gzip"), "gzip")
		require.Contains(t, s.refusal(400, media, body, "Content-Encoding", "br"), "gzip,deflate,zstd")
		require.Contains(t, s.refusal(400, media, compress("gzip", body)), "Content-Encoding")
	}
	require.Len(t, s.only(1).Input.JSON(), 62002)
}

func TestLimitsAreNamed(t *testing.T) {
	s, huge := start(t), make([]byte, limits.BodyBytes+1)
	require.Contains(t, s.refusal(413, protobuf, huge), fmt.Sprint(limits.BodyBytes))
	for _, encoding := range []string{"gzip", "zstd"} {
		require.Contains(t, s.refusal(413, mediaJSON, compress(encoding, huge), "Content-Encoding", encoding), fmt.Sprint(limits.BodyBytes))
	}
	require.Contains(t, s.refusal(413, mediaJSON, []byte(request(strings.Repeat("{},", limits.Signals)+"{}"))), fmt.Sprint(limits.Signals))
	events := `,"events":[` + strings.Repeat("{},", limits.Events) + "{}]"
	require.Contains(t, s.refusal(413, mediaJSON, []byte(request(rawSpan(traceID(1).String(), spanID(1).String(), events)))), fmt.Sprint(limits.Events))

	nested := func(depth int) []byte {
		value := strings.Repeat(`{"arrayValue":{"values":[`, depth) + strings.Repeat(`]}}`, depth)
		return []byte(request(rawSpan(traceID(1).String(), spanID(1).String(), `,"attributes":[{"key":"deep","value":`+value+`}]`)))
	}
	require.Contains(t, s.refusal(400, mediaJSON, nested(100_000)), fmt.Sprint(limits.Nesting))
	require.Empty(t, s.list(""))
	s.partly(mediaJSON, nested(1000))
	require.Contains(t, s.only(1).Input.JSON(), `[["[too deeply nested]"]]`)

	rejected, message := s.partly(protobuf, asProtobuf(span{trace: 2, attrs: attrs{"mcpd.tags": strings.Repeat("t,", 2*limits.Tags)}}))
	require.Zero(t, rejected)
	require.Contains(t, message, fmt.Sprint(limits.Tags))
	require.Len(t, s.only(2).Tags, limits.Tags)
}

func TestBodiesThatAreNotRequests(t *testing.T) {
	s, one := start(t), asProtobuf(span{trace: 1})
	for body, cause := range map[string]string{
		`{"resourceLogs":[]}`: "resourceSpans", `{"spans":[{}]}`: "resourceSpans", `"text"`: "resourceSpans", "": "empty", `{"resourceSpans":7}`: "list of objects",
		`{"resourceSpans":[{"scopeSpans":[{"spans":"x"}]}]}`: "list of objects", `{"resourceSpans":[`: "cut short", "{\n\n nope}": "line 3",
		asJSON(span{trace: 1}) + "junk": "line 1", string(one): "Content-Type",
	} {
		require.Contains(t, s.refusal(400, mediaJSON, []byte(body)), cause, body)
	}
	s.refusal(400, protobuf, one[:len(one)-1])
	s.refusal(400, protobuf, []byte(asJSON(span{trace: 1})))
	require.Empty(t, s.list(""))

	s.export("/v1/traces", nil)
	s.exportJSON("/v1/traces", "{}")
	s.exportJSON("/v1/traces", "\uFEFF"+asJSON(span{trace: 1})+"\r\n"+asJSON(span{trace: 2})+"\r\n")
	s.finds("step", 1, 2)
}

func withKeys(grants ...access.Grant) apitest.Options {
	return apitest.Options{Configure: func(c *api.Config) { c.Admit = api.AdmitBy(must(access.NewKeyring(grants)), &access.Sites{}) }}
}

func TestProjectIsChosenAndKeptWithinReach(t *testing.T) {
	s := startWith(t, withKeys(
		access.Grant{Key: "admin-key-for-everything", Scope: access.Admin}, access.Grant{Key: "key-for-the-shop-only", Scope: access.Ingest, Project: "shop"},
	))
	admin, shop := []string{"Authorization", "Bearer admin-key-for-everything"}, []string{"Authorization", "Bearer key-for-the-shop-only"}
	inResource := tracesOf(span{trace: 4}, span{trace: 5, attrs: attrs{"mcpd.project": "span"}})
	inResource.ResourceSpans().At(0).Resource().Attributes().PutStr("mcpd.project", "resource")

	s.export("/v1/traces", asProtobuf(span{trace: 1}), admin...)
	s.export("/v1/traces", asProtobuf(span{trace: 2}), append(admin, "X-Mcpd-Project", "header")...)
	s.export("/v1/traces", must(new(ptrace.ProtoMarshaler).MarshalTraces(inResource)), append(admin, "X-Mcpd-Project", "header")...)
	rejected, message := s.partly(protobuf, asProtobuf(span{trace: 3}, span{trace: 6, attrs: attrs{"mcpd.project": "span"}}), shop...)
	require.Equal(t, 1, rejected)
	require.Contains(t, message, `"span"`)
	s.refusal(403, protobuf, asProtobuf(span{trace: 7}), append(shop, "X-Mcpd-Project", "header")...)
	s.refusal(401, mediaJSON, []byte("{}"))

	for project, trace := range map[string]uint64{"default": 1, "header": 2, "shop": 3, "resource": 4, "span": 5} {
		rows := apitest.As[types.TraceList](s.Get("/v1/api/traces?project="+project, admin...)).Traces
		require.Len(t, rows, 1, project)
		require.Equal(t, core.TraceID(traceID(trace)), rows[0].TraceID)
	}
}

type failingStore struct{ core.Store }

func (failingStore) Write(context.Context, *core.Batch) error {
	return errors.New("input/output error")
}

func TestFailureOfTheStoreIsRetried(t *testing.T) {
	s := startWith(t, apitest.Options{Store: failingStore{apitest.NewStore(t)}})
	s.refusal(503, protobuf, asProtobuf(span{trace: 1}))
}

package native_test

import (
	"cmp"
	"errors"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/native"
)

const (
	ids  = `"trace_id":"4bf92f3577b34da6a3ce929d0e0e4736","span_id":"00f067aa0ba902b7"`
	span = `{` + ids + `,"name":"chat","kind":"model_generation","status":"ok","start_time":"2026-09-03T08:00:00Z",
		"end_time":"2026-09-03T08:00:01Z","input":[{"role":"user","content":"Where is my parcel?"}],"output":"In Leeds.",
		"usage":{"input_tokens":25,"output_tokens":3,"input_details":{"cache_read":75}},"model":"gpt-4o"}`
	score = `{` + ids + `,"scorer_id":"tone","value":0.5,"max":null,"cost":{"input_cost":1}}`
)

func anyProject(named string) (string, error) { return cmp.Or(named, "default"), nil }

// FuzzDecode requires a worded refusal, or records that are taken back as they are written.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		`{"ingest_key":"k","spans":[` + span + `]}`, score, `[{"scores":[` + score + `]},{"aspect_notes":[1]}]`,
		`{"spans":[{` + ids + `,"name":"n","kind":"GENERIC","status":"error","start_time":"2026-09-03T08:00:00+02:00","error":{"message":"m"},
			"links":[{"trace_id":"x"}],"events":[{"name":"e","attributes":{"a":NaN}}],"tags":[""],"dropped":{"links":-1}}]}`,
		`{"logs":[{"message":"m","fields":{"a":1}}]}` + "\n" + `{"feedback":[{` + ids + `,"kind":"thumbs","value":"up"}]}`,
		`{"metrics":[{"name":"m","kind":"histogram","value":1,"labels":{"a":1,"b":null},"buckets":{"bounds":[1],"counts":[1,2],"count":3}}]}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		_, scoreErr := native.DecodeScore(body)
		_, feedbackErr := native.DecodeFeedback(body)
		request, err := native.Decode(body, anyProject)
		for _, refusal := range []error{scoreErr, feedbackErr, err} {
			require.True(t, refusal == nil || errors.Is(refusal, core.ErrInvalid), "%v", refusal)
		}
		if err != nil {
			return
		}
		written, err := json.Marshal(request.Batches)
		require.NoError(t, err)
		if len(request.Batches) > 0 {
			again, err := native.Decode(written, anyProject)
			require.NoError(t, err)
			require.Zero(t, again.Rejected)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	const spans = 512
	body := []byte(`{"spans":[` + strings.Repeat(span+",", spans-1) + span + "]}")
	b.ReportAllocs()
	for b.Loop() {
		_, err := native.Decode(body, anyProject)
		require.NoError(b, err)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*spans), "ns/span")
}

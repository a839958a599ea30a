package plugins_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

func redact(t testing.TB, rules core.Rules, docs []string) error {
	_, err := rules.Redact(t.Context(), docs)
	return err
}

// requireSound redacts a document, and checks that the result is JSON that is then left alone.
func requireSound(t *testing.T, rules core.Rules, doc string) string {
	t.Helper()
	docs := []string{doc}
	require.NoError(t, redact(t, rules, docs))
	once := docs[0]
	require.True(t, json.Valid([]byte(once)), "%s became %s", doc, once)
	require.Equal(t, strings.Count(doc, core.RedactionFailed) > 0, strings.Count(once, core.RedactionFailed) > 0, "%s broke the redactor", doc)
	require.NoError(t, redact(t, rules, docs))
	require.Equal(t, once, docs[0], "from %s", doc)
	return once
}

// wrap buries a JSON value one level deeper, in one of the ways that senders do.
func wrap(rng *rand.Rand, doc string) string {
	switch rng.IntN(6) {
	case 0:
		return jsonwalk.Quote(doc)
	case 1:
		return `{"content": ` + doc + `, "n": 1}`
	case 2:
		return `[0.5, "x", ` + doc + `]`
	case 3:
		return jsonwalk.Quote(`{"cut": ` + doc + `, "sho`)
	case 4:
		return jsonwalk.Quote("The tool said:\n" + doc + "\nDone.")
	}
	return strings.Replace(doc, "@", `\u0040`, 1)
}

func TestNoWayOfBuryingASecretHidesIt(t *testing.T) {
	rules, rng := standard(t, "{}").Rules(), rand.New(rand.NewPCG(1, 2))
	for doc, secret := range map[string]string{
		`"Hello\nzanzibar@example.org\n"`:                            "anzibar",
		`"key:\tsk-` + noise + `"`:                                   noise,
		`{"db_password": "zanzibar \" leak"}`:                        "leak",
		`{"apiKey": ["zanzibar"]}`:                                   "zanzibar",
		`"a\npassword=\"zanzibar\""`:                                 "zanzibar",
		`{"data": {"url": "zanzibar"}, "kind": "Secret"}`:            "zanzibar",
		`{"rows": [[1, "zanzibar"]], "columns": ["id", "password"]}`: "zanzibar",
		`["sshpass", "-p", "zanzibar"]`:                              "zanzibar",
		`"secret = 'one\nzanzibar'"`:                                 "zanzibar",
		`4111111111111111`:                                           "41111111",
		`"line\n+44 20 7946 0958"`:                                   "7946",
	} {
		for range 150 {
			buried := doc
			for range 1 + rng.IntN(4) {
				buried = wrap(rng, buried)
			}
			require.NotContains(t, requireSound(t, rules, buried), secret, "from %s", buried)
		}
	}
}

func allSamples() (samples []string) {
	for _, rule := range slices.Sorted(maps.Keys(standardSamples)) {
		for _, sample := range standardSamples[rule] {
			samples = append(samples, marked.ReplaceAllString(sample, "$2"))
		}
	}
	for _, syntax := range slices.Sorted(maps.Keys(samplesBySyntax)) {
		for _, sample := range samplesBySyntax[syntax] {
			samples = append(samples, marked.ReplaceAllString(fillIn.Replace(sample), "$2"))
		}
	}
	return samples
}

func TestRedactingTwiceChangesNothingMore(t *testing.T) {
	rules, rng, samples := standard(t, "{}").Rules(), rand.New(rand.NewPCG(3, 4)), allSamples()
	jumble := func() string {
		var text strings.Builder
		for range 1 + rng.IntN(5) {
			text.WriteString(samples[rng.IntN(len(samples))] + []string{"", " ", "\n", `\n`, `"`, "':", "="}[rng.IntN(7)])
		}
		return jsonwalk.Quote(text.String())
	}
	for range 1500 {
		requireSound(t, rules, wrap(rng, fmt.Sprintf(`{%s:%s}`, jumble(), jumble())))
	}
}

func FuzzRedact(f *testing.F) {
	for _, sample := range allSamples() {
		f.Add(sample)
	}
	rules := standard(f, "{}").Rules()
	f.Fuzz(func(t *testing.T, text string) { requireSound(t, rules, jsonwalk.Quote(text)) })
}

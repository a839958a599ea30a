package ingest_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest"
)

func TestARecordMentionsTheAddressesThatWereMaskedInIt(t *testing.T) {
	p := pipelineWith(t, &wordRules{word: "@example"})
	mentionsOf := func(addresses ...string) (mentions []string) {
		for _, address := range addresses {
			mentions = append(mentions, p.Mention(address))
		}
		slices.Sort(mentions)
		return mentions
	}
	talk := `[` + turn(1) + `,{"role":"user","content":"I am Ana@example.org or ana@example.org"}]`
	for _, pass := range []string{"new", "from the cache"} {
		batch := &core.Batch{
			Spans: []core.Span{
				{Input: core.SentPayload(talk), Correlation: core.Correlation{UserID: "bo@example.org"}},
				{Input: core.SentPayload(history(2))},
				{Input: core.SentPayload(talk)},
			},
			Logs:   []core.LogRecord{{Message: "mailed cy@example.org"}},
			Scores: []core.Score{{Reason: "asked by di@example.org"}},
		}
		for range 2 { // the second time is what reredact does
			require.NoError(t, p.Redact(t.Context(), batch))
			require.Equal(t, mentionsOf("ANA@example.org", "bo@example.org"), batch.Spans[0].Mentions, pass)
			require.Empty(t, batch.Spans[1].Mentions, pass)
			require.Equal(t, mentionsOf("ana@example.org"), batch.Spans[2].Mentions, pass)
			require.Equal(t, mentionsOf("cy@example.org"), batch.Logs[0].Mentions, pass)
		}
	}
	require.NotEqual(t, p.Mention("ana@example.org"), pipelineWith(t, nil).Mention("ana@example.org"))

	addresses, err := p.AddressesIn(t.Context(), "ana@example.org wrote to ana@example.org")
	require.NoError(t, err)
	require.Equal(t, []string{"ana@example.org"}, addresses)
}

func TestAnAddressIsOneUserInAnyLetterCase(t *testing.T) {
	p := pipelineWith(t, &wordRules{word: "@"})
	batch := &core.Batch{
		Spans:    []core.Span{{Correlation: core.Correlation{UserID: "Ana@Example.org"}, OtherUserIDs: []string{"ANA@example.org"}}},
		Feedback: []core.Feedback{{AuthorID: "ana@EXAMPLE.org"}},
	}
	require.NoError(t, p.Redact(t.Context(), batch))
	forms := formsOf(t, p, "aNa@example.org")
	require.Subset(t, forms, []string{batch.Spans[0].Correlation.UserID, batch.Spans[0].OtherUserIDs[0], batch.Feedback[0].AuthorID})
	require.Contains(t, forms, core.SubjectOf("Ana@Example.org"), "stored while redaction was off")
	require.Contains(t, forms, p.Pseudonym("aNa@example.org"), "stored in format 1")
	require.NotContains(t, formsOf(t, p, "Ana"), "ana")
}

// sharedStore stands for a database that several servers use.
type sharedStore struct {
	core.Store
	states map[string][]byte
}

func (s sharedStore) InitState(_ context.Context, key string, value []byte) ([]byte, error) {
	if s.states[key] == nil {
		s.states[key] = value
	}
	return s.states[key], nil
}

func (s sharedStore) State(_ context.Context, key string) ([]byte, error) { return s.states[key], nil }

func TestAKeyThatOneServerAdoptsReachesTheOthersAtOnce(t *testing.T) {
	config := ingest.Config{Store: sharedStore{states: map[string][]byte{}}}
	first, err := ingest.New(t.Context(), config)
	require.NoError(t, err)
	second, err := ingest.New(t.Context(), config)
	require.NoError(t, err)

	foreign := pipelineWith(t, nil)
	keys, err := foreign.Keys(t.Context())
	require.NoError(t, err)
	require.NoError(t, first.Adopt(t.Context(), keys[0]))
	require.Contains(t, formsOf(t, second, "ana@example.org"), foreign.Pseudonym("ana@example.org"))
	mentions, err := second.MentionForms(t.Context(), "ana@example.org")
	require.NoError(t, err)
	require.Contains(t, mentions, foreign.Mention("ana@example.org"))
}

package words_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core/words"
)

// Hits reads every token, so it says what InText must find.
func TestSkippingATextChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"退", "款", "豈", "\uF900", "カ", "ｶ", "ガ", "ｶﾞ", "カ\u3099", "ー", "가", "\u1100\u1161", "\uFE00", " ", "，", "a"}
	draw := func(most int) string {
		var text strings.Builder
		for range 1 + random.IntN(most) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return text.String()
	}
	for range 3000 {
		typed := draw(3)
		query, err := words.Parse(typed)
		require.NoError(t, err)
		for i := 0; query != nil && i < 10; i++ {
			text, matcher, want := draw(8), query.Matcher(), map[int]bool{}
			matcher.Hits(text, func(hit words.Hit) { want[hit.Word] = true })
			found := matcher.InText(text)
			require.Equal(t, len(want), found.Len(), "%q in %q", typed, text)
		}
	}
}

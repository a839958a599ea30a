package words_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core/words"
)

func requireHashesOfTerms(t *testing.T, text string) {
	var tokenizer words.Tokenizer
	for _, forms := range []words.Forms{words.Words, words.SaidForms, words.Words | words.SaidForms} {
		want := []words.Hash{0}
		add := func(term []byte) { want = append(want, words.HashOf(term)) }
		tokenizer.Text(text, func(term []byte) {
			if forms&words.Words != 0 {
				add(term)
			}
			if forms&words.SaidForms != 0 {
				tokenizer.EmitSaid(term, add)
			}
		})
		require.Equal(t, want, tokenizer.AppendHashes([]words.Hash{0}, text, forms), "%q", text)
	}
}

func FuzzHashesAreThoseOfTheTerms(f *testing.F) {
	f.Add("Can't find INV-40122 in Leeds@depot`{}: café 退款 [redacted email] a+b data:,x y")
	f.Fuzz(requireHashesOfTerms)
}

func TestHashesAreThoseOfTheTerms(t *testing.T) {
	pieces := []string{
		"a", "Z", "7", "the", "Refund", "eightchr", "sixteencharacter", " ", " ", "         ", "-", "\n", "\x00", "@", "`",
		"{", "[", "+", "/", ":", "é", "\u0301", "退", "款", "’", "\xff", "[redacted email]", "data:,", strings.Repeat("QUJD", 70),
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		requireHashesOfTerms(t, text.String())
	}
}

// Among this many terms, 32 random bits repeat about 10 times.
func TestTermsThatAreAlikeGetHashesThatAreNot(t *testing.T) {
	const terms = 300_000
	for _, prefix := range []string{"", "order", "0123456789"} {
		first, last := map[uint32]bool{}, map[uint32]bool{}
		for n := range terms {
			hash := words.HashOf([]byte(prefix + strconv.Itoa(n)))
			first[uint32(hash>>32)], last[uint32(hash)] = true, true
		}
		require.Greater(t, min(len(first), len(last)), terms-30, prefix)
	}
}

func TestEveryByteOfAShortTermCounts(t *testing.T) {
	hashes := map[words.Hash]bool{}
	for length := 1; length <= 20; length++ {
		for changed := range length + 1 {
			term := []byte(strings.Repeat("a", length+1))
			term[changed] = 'b'
			hashes[words.HashOf(term[:length])] = true
		}
	}
	require.Len(t, hashes, 20*23/2)
}

package columns_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/index/columns"
)

func save(t *testing.T, w *columns.Writer) (path string, content []byte) {
	var out bytes.Buffer
	require.NoError(t, w.Finish(&out))
	path = filepath.Join(t.TempDir(), "columns")
	require.NoError(t, os.WriteFile(path, out.Bytes(), 0o600))
	return path, out.Bytes()
}

func TestEveryListComesBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lists := [][]int64{
		{},
		{0},
		{columns.Missing, columns.Missing},
		{7, columns.Missing, 7},
		{math.MaxInt64, columns.Missing},
		{math.MaxInt64, columns.Missing + 1, columns.Missing, 0},
	}
	for width := range 64 {
		spread, stepped, few := make([]int64, 300), make([]int64, 300), make([]int64, 300)
		for i := range spread {
			spread[i] = random.Int64()>>width - 5
			stepped[i] = 1000 * (spread[i] >> 12)
			few[i] = spread[random.IntN(min(i+1, 5))]
		}
		stepped[width] = columns.Missing
		lists = append(lists, spread, stepped, few, few)
	}
	texts := []string{"", "a", "ab", "退款"}
	var w columns.Writer
	for _, list := range lists {
		w.Numbers(list)
	}
	w.Texts(texts)
	path, _ := save(t, &w)
	file, err := columns.Open(path)
	require.NoError(t, err)
	defer func() { require.NoError(t, file.Close()) }()
	for _, list := range lists {
		numbers := file.Numbers()
		got, places := make([]int64, numbers.Len()), make([]int, numbers.Len())
		for i := range got {
			got[i], places[i] = numbers.At(i), i
		}
		require.Equal(t, list, got)
		clear(got)
		numbers.Pick(got, places)
		require.Equal(t, list, got)
	}
	stored := file.Texts()
	for i, text := range texts {
		require.Equal(t, text, stored.At(i))
		require.Equal(t, i, stored.Search(0, stored.Len(), text))
	}
}

func TestAnyDamageIsNoticed(t *testing.T) {
	var w columns.Writer
	w.Numbers([]int64{1, 2, 3})
	path, content := save(t, &w)
	for i := range content {
		flipped := bytes.Clone(content)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, content[:i], make([]byte, i)} {
			require.NoError(t, os.WriteFile(path, damaged, 0o600))
			_, err := columns.Open(path)
			require.ErrorIs(t, err, columns.ErrDamaged)
		}
	}
}

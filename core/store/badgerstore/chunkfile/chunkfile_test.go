package chunkfile

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// row is a folder of chunk files, and what it should hold.
type row struct {
	*testing.T
	*Writer
	random    *rand.Rand
	addresses []Address
	chunks    [][]byte
	committed int64
}

func newRow(t *testing.T, from int64) *row {
	r := &row{T: t, random: rand.New(rand.NewPCG(1, 2)), committed: from}
	require.True(t, r.start(Dir(t.TempDir())))
	return r
}

func (r *row) start(dir Dir) (isSound bool) {
	reader := &Reader{Dir: dir}
	r.Cleanup(reader.CloseFiles)
	writer, isSound, err := NewWriter(reader, r.committed)
	require.NoError(r, err)
	r.Writer = writer
	return isSound
}

func (r *row) restart() (isSound bool) {
	r.reader.CloseFiles()
	return r.start(r.reader.Dir)
}

// text has words that other texts have too.
func (r *row) text(words int) (text []byte) {
	for range words {
		text = fmt.Appendf(text, "%x ", uint64(r.random.IntN(5000))*0x9E3779B97F4A7C15)
	}
	return text
}

func (r *row) commit(chunks ...[]byte) {
	for _, chunk := range chunks {
		a, err := r.Add(chunk)
		require.NoError(r, err)
		r.addresses, r.chunks, r.committed = append(r.addresses, a), append(r.chunks, chunk), a.End()
		if r.random.IntN(2) == 0 {
			r.Break()
		}
	}
	require.NoError(r, r.Sync())
}

func (r *row) commitTexts(count int) {
	chunks := make([][]byte, count)
	for i := range chunks {
		chunks[i] = r.text(1 + r.random.IntN(1+r.random.IntN(1500)))
	}
	r.commit(chunks...)
}

func (r *row) pack(p Packing) {
	if p.Committed = r.committed; p.Proceed == nil {
		p.Proceed = r.Context().Err
	}
	require.NoError(r, r.Pack(p))
}

func (r *row) lost() (count int) {
	for i, a := range r.addresses {
		chunk, err := r.reader.Read(a)
		if errors.Is(err, ErrDamaged) {
			count++
			continue
		}
		require.NoError(r, err)
		require.True(r, bytes.Equal(r.chunks[i], chunk), "chunk %d", i)
	}
	return count
}

func (r *row) stored() []byte {
	content, err := os.ReadFile(r.reader.Dir.path(0))
	require.NoError(r, err)
	return content
}

// changeInPlace harms a file that may be open.
func (r *row) changeInPlace(change func(*os.File) error) {
	stored, err := os.OpenFile(r.reader.Dir.path(0), os.O_WRONLY, 0)
	require.NoError(r, err)
	require.NoError(r, errors.Join(change(stored), stored.Close()))
}

func TestChunksKeepTheirAddressesWhateverIsDoneToTheirFile(t *testing.T) {
	r := newRow(t, 0)
	for range 60 {
		r.commitTexts(1 + r.random.IntN(8))
		switch r.random.IntN(4) {
		case 0:
			require.True(t, r.restart())
		case 1:
			r.pack(Packing{IsHasty: r.random.IntN(3) > 0})
		case 2:
			i := r.random.IntN(len(r.addresses))
			erased := r.addresses[i]
			r.addresses, r.chunks = slices.Delete(r.addresses, i, i+1), slices.Delete(r.chunks, i, i+1)
			r.pack(Packing{IsHasty: true, Erased: []Address{erased}})
			_, err := r.reader.Read(erased)
			require.ErrorIs(t, err, ErrDamaged)
		}
		require.Zero(t, r.lost())
	}
}

func TestWhatIsAppendedDuringAPackingStays(t *testing.T) {
	r := newRow(t, 0)
	r.commitTexts(20)
	r.pack(Packing{Proceed: func() error {
		r.commitTexts(1)
		require.Zero(t, r.lost())
		return nil
	}})
	r.commitTexts(1)
	require.True(t, r.restart())
	require.Zero(t, r.lost())
}

func TestAStartRemovesWhatNoCommitCounts(t *testing.T) {
	r := newRow(t, fileBytes-1<<20)
	r.commitTexts(20)
	orphan := bytes.Repeat([]byte("orphan "), 4000)
	for range 60 {
		_, err := r.Add(orphan)
		require.NoError(t, err)
	}
	require.NoError(t, r.Sync())
	require.FileExists(t, r.reader.Dir.path(1))
	r.pack(Packing{IsHasty: true})
	require.True(t, bytes.Contains(r.stored(), orphan))

	require.True(t, r.restart())
	require.NoFileExists(t, r.reader.Dir.path(1))
	require.False(t, bytes.Contains(r.stored(), []byte("orphan")))
	r.commitTexts(400)
	require.Zero(t, r.lost())
}

func TestAnErasedChunkLeavesTheDictionaryAndGivesItsRoomBack(t *testing.T) {
	r := newRow(t, 0)
	r.commit(slices.Repeat([][]byte{append([]byte("secret "), r.text(50)...)}, 1000)...)
	r.commitTexts(1)
	r.pack(Packing{})
	dictionary := r.stored()[headerBytes:r.shapes[0].tableAt()]
	require.True(t, bytes.Contains(dictionary, []byte("secret")))

	erased := r.addresses[:1000]
	r.addresses, r.chunks = r.addresses[1000:], r.chunks[1000:]
	r.pack(Packing{Erased: erased})
	require.False(t, bytes.Contains(r.stored(), []byte("secret")))
	require.NoError(t, r.RemoveBlank())
	require.Zero(t, r.lost())

	r.pack(Packing{Erased: r.addresses})
	require.NoError(t, r.RemoveBlank())
	require.NoFileExists(t, r.reader.Dir.path(0))
	r.addresses, r.chunks = nil, nil
	r.commitTexts(1)
	require.Zero(t, r.lost())
}

func TestDamageCostsOnlyTheChunksThatItReaches(t *testing.T) {
	const sectorBytes = 4 << 10
	r := newRow(t, 0)
	r.commitTexts(300)
	r.pack(Packing{})
	h := r.shapes[0]
	wipe := func(at int64) {
		r.changeInPlace(func(stored *os.File) error {
			_, err := stored.WriteAt(make([]byte, sectorBytes), at)
			return err
		})
		r.reader.CloseFiles()
	}

	require.Greater(t, h.DictionaryBytes, uint32(2*sectorBytes))
	wipe(sectorBytes)
	require.Zero(t, r.lost(), "the spare stands in for the dictionary")
	r.pack(Packing{})

	wipe(h.RestAt - 20*sectorBytes)
	require.Positive(t, r.lost())
	require.Less(t, r.lost(), 12)
	require.ErrorIs(t, r.Pack(Packing{Committed: r.committed, Proceed: t.Context().Err}), ErrDamaged)
}

func TestWritingGoesOnPastALastFileThatIsDamaged(t *testing.T) {
	for _, size := range []int64{0, headerBytes - 1, 1000} {
		r := newRow(t, 0)
		r.commitTexts(5)
		r.changeInPlace(func(stored *os.File) error { return stored.Truncate(size) })
		require.False(t, r.restart())
		lost := r.lost()
		require.Positive(t, lost)
		r.commitTexts(5)
		require.Equal(t, lost, r.lost())
	}
}

func TestWhatIsDue(t *testing.T) {
	r := newRow(t, 0)
	due := func() Backlog { return r.Backlog(r.committed) }
	r.commitTexts(2)
	require.Zero(t, due())
	r.commitTexts(100)
	require.Equal(t, Backlog{Unpacked: []int64{0}}, due())
	r.pack(Packing{IsHasty: true})
	require.Equal(t, Backlog{Hasty: []int64{0}}, due())
	r.pack(Packing{})
	require.Zero(t, due())

	for file := range int64(4) {
		require.False(t, due().IsOverdue)
		r.committed = (file+2)*fileBytes - 1 // the files are sparse
		require.True(t, r.restart())
		r.commit([]byte("x"))
	}
	require.Equal(t, Backlog{Unpacked: []int64{1, 2, 3, 4}, IsOverdue: true}, due())
}

func TestWritingGoesOnPastPagesThatNoCommitCounts(t *testing.T) {
	r := newRow(t, 0)
	r.commitTexts(100)
	end := r.committed
	r.commitTexts(20)
	r.pack(Packing{})
	r.addresses, r.chunks, r.committed = r.addresses[:100], r.chunks[:100], end
	require.False(t, r.restart())
	r.commitTexts(10)
	require.Zero(t, r.lost())
}

func TestDamageInsideErasedChunksDoesNotStopAnErasure(t *testing.T) {
	r := newRow(t, 0)
	r.commitTexts(100)
	r.pack(Packing{})
	r.changeInPlace(func(stored *os.File) error {
		_, err := stored.WriteAt([]byte("harm"), r.shapes[0].RestAt-100)
		return err
	})
	r.pack(Packing{Erased: r.addresses[50:]})
	require.Equal(t, 50, r.lost())
}

func TestADamagedTableGivesNoWrongChunk(t *testing.T) {
	r := newRow(t, 0)
	r.commitTexts(30)
	r.pack(Packing{})
	sound, h := r.stored(), r.shapes[0]
	for i := range 60 {
		harmed := bytes.Clone(sound)
		at := h.tableAt() + r.random.Int64N(h.spareAt()-h.tableAt())
		harmed[at] ^= 1 << r.random.IntN(8)
		if i%5 == 0 {
			harmed = harmed[:r.random.IntN(len(harmed))]
		}
		r.reader.CloseFiles()
		require.NoError(t, os.WriteFile(r.reader.Dir.path(0), harmed, 0o600))
		lost := r.lost()
		if r.Pack(Packing{Committed: r.committed, IsHasty: true, Proceed: t.Context().Err}) == nil {
			require.LessOrEqual(t, r.lost(), lost)
		}
	}
}

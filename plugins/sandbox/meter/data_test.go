package meter_test

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"

	"github.com/mcpd/mcpd/plugins/sandbox/meter"
)

const pageBytes = 64 << 10

// withData is a module with one page of memory, and a data section.
func withData(section []byte) []byte {
	return slices.Concat([]byte("\x00asm\x01\x00\x00\x00\x05\x03\x01\x00\x01\x0b"),
		binary.AppendUvarint(nil, uint64(len(section))), section)
}

// segmentAt writes its offset in three bytes, which the format allows for any that fits.
func segmentAt(offset int, content []byte) []byte {
	return append([]byte{
		0, 0x41, byte(offset) | 0x80, byte(offset>>7) | 0x80, byte(offset>>14) & 0x7f, 0x0b, byte(len(content)),
	}, content...)
}

// memoryOf returns nil for a module that does not start.
func memoryOf(t *testing.T, code []byte) []byte {
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer func() { require.NoError(t, runtime.Close(t.Context())) }()
	module, err := runtime.Instantiate(t.Context(), code)
	if err != nil {
		return nil
	}
	memory, _ := module.Memory().Read(0, pageBytes)
	return slices.Clone(memory)
}

func TestJoinedSegmentsFillMemoryAlike(t *testing.T) {
	started := 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		section := []byte{byte(1 + random.IntN(6))}
		for i := range section[0] {
			// Some overlap, and a few lie before the memory or past it.
			offset := []int{0, 0, 0, 9000, pageBytes - 190}[random.IntN(5)] + random.IntN(200) - 2
			section = append(section, segmentAt(offset, slices.Repeat([]byte{i + 1}, random.IntN(12)))...)
		}
		metered, _, err := meter.Instrument(withData(section))
		require.NoError(t, err)
		want := memoryOf(t, withData(section))
		require.True(t, slices.Equal(want, memoryOf(t, metered)), "seed %d", seed)
		started += len(want) / pageBytes
	}
	require.InDelta(t, 270, started, 29)
}

func TestNeighbouringSegmentsBecomeOne(t *testing.T) {
	metered, _, err := meter.Instrument(withData(slices.Concat(
		[]byte{3}, segmentAt(20, []byte("ef")), segmentAt(10, []byte("ab")), segmentAt(14, []byte("cd")))))
	require.NoError(t, err)
	require.Contains(t, string(metered), "ab\x00\x00cd\x00\x00\x00\x00ef")
}

func FuzzJoiningKeepsWhatMemoryStartsWith(f *testing.F) {
	f.Add(slices.Concat(segmentAt(20, []byte("ef")), segmentAt(10, []byte("ab"))))
	f.Fuzz(func(t *testing.T, segments []byte) {
		code := withData(append([]byte{2}, segments...))
		metered, _, err := meter.Instrument(code)
		if want := memoryOf(t, code); want != nil {
			require.NoError(t, err)
			require.True(t, slices.Equal(want, memoryOf(t, metered)))
		}
	})
}

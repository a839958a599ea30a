package chunkfile

import (
	"encoding/binary"

	"github.com/klauspost/compress/zstd"
)

const (
	// dictionaryID is in each page's frame. A file has one dictionary, so any number serves.
	dictionaryID = 1
	// perDictionaryByte is how many bytes of a file there are, at least, to each of its dictionary.
	perDictionaryByte = 32
)

// zstd refuses none of the constant options here.

func newDecoder(dictionary []byte) *zstd.Decoder {
	d, _ := zstd.NewReader(nil, zstd.WithDecoderDictRaw(dictionaryID, dictionary),
		zstd.WithDecoderMaxMemory(fileBytes))
	return d
}

func newEncoder(level zstd.EncoderLevel, more ...zstd.EOption) *zstd.Encoder {
	e, _ := zstd.NewWriter(nil, append(more, zstd.WithEncoderLevel(level), zstd.WithEncoderConcurrency(1),
		zstd.WithLowerEncoderMem(true), zstd.WithWindowSize(fileBytes/perDictionaryByte),
		zstd.WithAllLitEntropyCompression(true), // or base64, in which nothing repeats, would not shrink
	)...)
	return e
}

// A dictionary is made of samples from all over its file. A sample is worth the phrases that it adds and that
// other samples have too. So a prompt that every run sends is there once, and ids and pictures not at all.
const (
	sampleBytes = 1 << 10
	// sampleStride is a prime above the number of samples in a file, so stepping by it meets none twice.
	sampleStride = 1_000_003
	// For each sample that there is room for, so many tell which phrases recur, and so many others are tried.
	samplesSurveyed = 3
	samplesTried    = 6
)

// In each round a sample must be worth less of its phrases, and may fill less of the room: a long dictionary
// makes each page slower to pack.
var rounds = [...]struct{ leastWorthPercent, roomPercent int64 }{{40, 100}, {20, 25}, {10, 8}}

// sampleDictionary returns up to so many bytes from the first length of what read gives.
func sampleDictionary(bytes, length int64, read func(into []byte, offset int64) error) (dictionary []byte, err error) {
	sample, room := make([]byte, sampleBytes), bytes/sampleBytes
	take := func(i int64) bool {
		if err == nil {
			err = read(sample, i*sampleStride%(length/sampleBytes)*sampleBytes)
		}
		return err == nil && !isZeros(sample)
	}
	wanted := new(phraseSet)
	for i := range samplesSurveyed * room {
		if take(samplesTried*room + i) {
			wanted.add(sample)
		}
	}
	for _, round := range rounds {
		full := room * round.roomPercent / 100 * sampleBytes
		for i := int64(0); i < samplesTried*room && int64(len(dictionary)) < full; i++ {
			if take(i) && 100*wanted.count(sample) >= round.leastWorthPercent*sampleBytes {
				wanted.remove(sample)
				dictionary = append(dictionary, sample...)
			}
		}
	}
	return dictionary, err
}

// A phrase is any twelve bytes in a row.
const (
	phraseBytes    = 12
	phraseHashBits = 25
)

// phraseSet has a bit for the hash of each phrase.
type phraseSet [1 << phraseHashBits / 8]byte

func hashPhrase(text []byte) uint64 {
	const spread = 0x9E3779B97F4A7C15
	first, last := binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[phraseBytes-8:])
	return (first*spread + last) * spread >> (64 - phraseHashBits)
}

func (s *phraseSet) add(text []byte) {
	for ; len(text) >= phraseBytes; text = text[1:] {
		hash := hashPhrase(text)
		s[hash/8] |= 1 << (hash % 8)
	}
}

func (s *phraseSet) remove(text []byte) {
	for ; len(text) >= phraseBytes; text = text[1:] {
		hash := hashPhrase(text)
		s[hash/8] &^= 1 << (hash % 8)
	}
}

// count counts a text's phrases that are in the set.
func (s *phraseSet) count(text []byte) (count int64) {
	for ; len(text) >= phraseBytes; text = text[1:] {
		hash := hashPhrase(text)
		count += int64(s[hash/8] >> (hash % 8) & 1)
	}
	return count
}

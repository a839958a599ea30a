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

// A dictionary is made of samples from all over its file. One is left out if the others have most of it, so
// a prompt that every run sends is there once, and a file of runs that are much alike has a short one.
const (
	sampleBytes = 2 << 10
	// sampleStride is a prime above the number of samples in a file, so stepping by it meets none twice.
	sampleStride = 40_507
	// samplesTried is how many are looked at for each that there is room for.
	samplesTried = 8
	// leastNewPercent is the share of a sample's phrases that must be new.
	leastNewPercent = 40
)

// sampleDictionary returns about so many bytes from the first length of what read gives.
func sampleDictionary(bytes, length int64, read func(into []byte, offset int64) error) ([]byte, error) {
	samples, sample, known := length/sampleBytes, make([]byte, sampleBytes), new(phraseSet)
	dictionary := make([]byte, 0, bytes+sampleBytes)
	for i := int64(0); i < min(samples, samplesTried*bytes/sampleBytes) && int64(len(dictionary)) < bytes; i++ {
		if err := read(sample, i*sampleStride%samples*sampleBytes); err != nil {
			return nil, err
		}
		if !isZeros(sample) && 100*known.countNew(sample) >= leastNewPercent*sampleBytes {
			known.add(sample)
			dictionary = append(dictionary, sample...)
		}
	}
	return dictionary, nil
}

// A phrase is any twelve bytes in a row.
const (
	phraseBytes    = 12
	phraseHashBits = 24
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

func (s *phraseSet) countNew(text []byte) (count int) {
	for ; len(text) >= phraseBytes; text = text[1:] {
		hash := hashPhrase(text)
		count += int(^s[hash/8] >> (hash % 8) & 1)
	}
	return count
}

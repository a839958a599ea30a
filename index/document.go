package index

import (
	"crypto/rand"
	"encoding/binary"
	"slices"

	bleve "github.com/blevesearch/bleve_index_api"
)

const (
	// keyField is indexed, and says what a document stores in valueField.
	keyField   = "k"
	valueField = "v"

	// filterKey is that of a Filter of one flush's terms. A search that forgives typos looks up thousands
	// that are not there, and would otherwise read a bucket for each.
	filterKey  = "f"
	filterBits = 10
)

func bucketKey(bucket int) []byte { return binary.BigEndian.AppendUint16(nil, uint16(bucket)) }

// filterHash spreads the bits that the index keeps of a term. A Filter takes its place from the first
// bits of a hash, and its mask from the last.
func filterHash(bucket int, check uint64) uint64 {
	return uint64(bucket)<<(64-bucketBits) | check>>30<<(64-bucketBits-10) | check&(1<<30-1)
}

// document is a packed bucket or a filter. Bleve has nothing to analyse in it.
type document struct {
	id, key string
	value   []byte
}

// usualTerms is about how many different terms a full buffer has.
const usualTerms = 1 << 17

func documentsOf(t *table) (documents []*document) {
	flush := rand.Text()[:13]
	var p packer
	var packed []byte
	hashes := make([]uint64, 0, usualTerms)
	for bucket := range t {
		packed = p.pack(packed[:0], &t[bucket],
			func(check uint64) { hashes = append(hashes, filterHash(bucket, check)) })
		if key := string(bucketKey(bucket)); len(packed) > 0 {
			documents = append(documents, &document{flush + key, key, slices.Clone(packed)})
		}
	}
	filter := NewFilter(len(hashes), filterBits)
	for _, hash := range hashes {
		filter.Add(hash)
	}
	return append(documents, &document{flush + filterKey, filterKey, filter})
}

func (d *document) VisitFields(visit bleve.FieldVisitor) {
	const indexed = bleve.IndexField | bleve.SkipFreqNorm
	visit(&field{name: "_id", value: []byte(d.id), options: indexed | bleve.StoreField, frequencies: oneTerm(d.id)})
	visit(&field{name: keyField, options: indexed, frequencies: oneTerm(d.key)})
	visit(&field{name: valueField, value: d.value, options: bleve.StoreField})
}

func oneTerm(term string) bleve.TokenFrequencies {
	return bleve.TokenFrequencies{term: new(bleve.TokenFreq)}
}

func (*document) AddIDField()                                {}
func (d *document) ID() string                               { return d.id }
func (*document) Size() int                                  { return 0 }
func (*document) VisitComposite(bleve.CompositeFieldVisitor) {}
func (*document) HasComposite() bool                         { return false }
func (*document) NumPlainTextBytes() uint64                  { return 0 }
func (*document) StoredFieldsBytes() uint64                  { return 0 }
func (*document) Indexed() bool                              { return true }

type field struct {
	name        string
	value       []byte
	options     bleve.FieldIndexingOptions
	frequencies bleve.TokenFrequencies
}

func (f *field) Name() string                                     { return f.name }
func (f *field) Value() []byte                                    { return f.value }
func (f *field) Options() bleve.FieldIndexingOptions              { return f.options }
func (f *field) AnalyzedTokenFrequencies() bleve.TokenFrequencies { return f.frequencies }
func (*field) ArrayPositions() []uint64                           { return nil }
func (*field) EncodedFieldType() byte                             { return 't' }
func (*field) Analyze()                                           {}
func (*field) AnalyzedLength() int                                { return 1 }
func (*field) NumPlainTextBytes() uint64                          { return 0 }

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
	id     string
	fields [3]field
}

func newDocument(flush, key string, value []byte) *document {
	const indexed = bleve.IndexField | bleve.SkipFreqNorm
	id := flush + key
	return &document{id, [...]field{
		{name: "_id", value: []byte(id), options: indexed | bleve.StoreField, frequencies: oneTerm(id)},
		{name: keyField, options: indexed, frequencies: oneTerm(key)},
		{name: valueField, value: value, options: bleve.StoreField},
	}}
}

// batchOf makes the documents of one flush or merge.
func batchOf(postingsIn func(bucket int) *blocks) *bleve.Batch {
	flush := rand.Text()[:13]
	var p packer
	var packed []byte
	var values [buckets][]byte
	for bucket := range buckets {
		packed = p.pack(packed[:0], postingsIn(bucket))
		values[bucket] = slices.Clone(packed)
	}
	batch, filter := bleve.NewBatch(), NewFilter(p.terms, filterBits)
	for bucket, value := range &values {
		for check := range packedTerms(value) {
			filter.Add(filterHash(bucket, check))
		}
		if len(value) > 0 {
			batch.Update(newDocument(flush, string(bucketKey(bucket)), value))
		}
	}
	batch.Update(newDocument(flush, filterKey, filter))
	return batch
}

func (d *document) VisitFields(visit bleve.FieldVisitor) {
	for i := range d.fields {
		visit(&d.fields[i])
	}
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

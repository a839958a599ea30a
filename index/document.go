package index

import (
	"crypto/rand"
	"slices"

	bleve "github.com/blevesearch/bleve_index_api"
)

const (
	termField = "t"
	// filterField stores a Filter of the document's terms. Looking a rare term up means unpacking its
	// whole bucket, and a search that forgives typos looks up thousands that are not there.
	filterField = "f"
	filterBits  = 10
)

// document hands Bleve finished terms, with nothing to analyse.
type document struct {
	id     string
	terms  bleve.TokenFrequencies
	filter Filter
}

func documentOf(t *table) *document {
	d := &document{id: rand.Text(), terms: bleve.TokenFrequencies{}, filter: NewFilter(t.terms, filterBits)}
	var buckets [1 << bucketBits][]byte
	var set codeSet
	var codes []code
	var positions []uint64
	for _, s := range t.cells {
		if !s.used {
			continue
		}
		d.filter.Add(uint64(s.term))
		codes = t.appendCodes(codes[:0], &s)
		if len(codes) <= rarePostings {
			bucket := &buckets[s.term.bucket()]
			*bucket = appendRare(*bucket, s.term, codes)
			continue
		}
		set.add(codes...)
		positions = set.drain(positions[:0])
		d.terms[string(s.term.key())] = token(slices.Clone(positions))
	}
	for number, bucket := range &buckets {
		if len(bucket) > 0 {
			d.terms[string(bucketKey(number))] = token(positionsOf(bucket))
			buckets[number] = nil
		}
	}
	return d
}

// token is a term that occurs once, at a place in nested arrays, which Bleve stores as plain numbers.
func token(positions []uint64) *bleve.TokenFreq {
	t := new(bleve.TokenFreq)
	t.SetFrequency(1)
	if positions != nil {
		t.Locations = []*bleve.TokenLocation{{ArrayPositions: positions}}
	}
	return t
}

func (d *document) VisitFields(visit bleve.FieldVisitor) {
	visit(&field{
		name: "_id", value: []byte(d.id), options: bleve.IndexField | bleve.StoreField,
		frequencies: bleve.TokenFrequencies{d.id: token(nil)},
	})
	visit(&field{name: termField, options: bleve.IndexField | bleve.IncludeTermVectors, frequencies: d.terms})
	visit(&field{name: filterField, value: d.filter, options: bleve.StoreField})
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

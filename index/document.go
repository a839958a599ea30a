package index

import (
	"unsafe"

	bleve "github.com/blevesearch/bleve_index_api"
)

const termField = "t"

// pageTerm is in every document, with the page's number plus one as its frequency. Reading it is
// much cheaper than asking Bleve for each document's id.
const pageTerm = "\xfe"

// document hands Bleve finished terms, with nothing stored, analysed or positioned.
type document struct {
	id    string
	page  page
	table *table
	terms field
}

func (d *document) VisitFields(visit bleve.FieldVisitor) {
	visit(&field{name: "_id", value: d.id, options: bleve.IndexField | bleve.StoreField, frequencies: single(d.id, 1)})
	visit(&d.terms)
}

// AddIDField is Bleve's first call to a document, so this is where its terms are made.
func (d *document) AddIDField() {
	frequencies := make(bleve.TokenFrequencies, d.table.used+1)
	all := make([]bleve.TokenFreq, d.table.used+1)
	add := func(term string, frequency int) {
		all[0].SetFrequency(frequency)
		frequencies[term], all = &all[0], all[1:]
	}
	add(pageTerm, int(d.page)+1)
	for i := range d.table.slots {
		if s := &d.table.slots[i]; s.mask != 0 {
			term := s.term.bytes() // a table no longer changes once it is being flushed
			add(unsafe.String(&term[0], len(term)), int(s.mask))
		}
	}
	d.terms = field{name: termField, options: bleve.IndexField, frequencies: frequencies}
}

func single(term string, frequency int) bleve.TokenFrequencies {
	token := &bleve.TokenFreq{Term: []byte(term)}
	token.SetFrequency(frequency)
	return bleve.TokenFrequencies{term: token}
}

func (d *document) ID() string                               { return d.id }
func (*document) Size() int                                  { return 0 }
func (*document) VisitComposite(bleve.CompositeFieldVisitor) {}
func (*document) HasComposite() bool                         { return false }
func (*document) NumPlainTextBytes() uint64                  { return 0 }
func (*document) StoredFieldsBytes() uint64                  { return 0 }
func (*document) Indexed() bool                              { return true }

type field struct {
	name, value string
	options     bleve.FieldIndexingOptions
	frequencies bleve.TokenFrequencies
}

func (f *field) Name() string                                     { return f.name }
func (f *field) Value() []byte                                    { return []byte(f.value) }
func (f *field) Options() bleve.FieldIndexingOptions              { return f.options }
func (f *field) AnalyzedTokenFrequencies() bleve.TokenFrequencies { return f.frequencies }
func (*field) ArrayPositions() []uint64                           { return nil }
func (*field) EncodedFieldType() byte                             { return 't' }
func (*field) Analyze()                                           {}
func (*field) AnalyzedLength() int                                { return 1 }
func (*field) NumPlainTextBytes() uint64                          { return 0 }

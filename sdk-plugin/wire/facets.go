package wire

// Facet declares one dimension of runs. The SDK's Facet explains the fields.
type Facet struct {
	Name, Description string
	Reads             []string
	AsksModel         bool
	Filter            string
	Sample            float64
}

// Fields implements Record.
func (f *Facet) Fields(c *Codec) {
	c.Text(1, &f.Name)
	c.Text(2, &f.Description)
	c.Texts(3, &f.Reads)
	c.Bool(4, &f.AsksModel)
	c.Text(5, &f.Filter)
	c.Float(6, &f.Sample)
}

// FacetRequest is the request of the custom_facets ability: a Run's own fields, and one more.
type FacetRequest struct {
	Run
	// Facets names those that are wanted. Without any, all are.
	Facets []string
}

// Fields implements Record.
func (r *FacetRequest) Fields(c *Codec) {
	r.Run.Fields(c)
	c.Texts(100, &r.Facets)
}

// FacetValues is the reply of the custom_facets ability: each facet's name, with the run's values.
type FacetValues []Attribute

// Fields implements Record.
func (v *FacetValues) Fields(c *Codec) { List(c, 1, (*[]Attribute)(v)) }

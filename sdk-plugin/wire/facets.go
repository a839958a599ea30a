package wire

// Facet declares one dimension of runs. The SDK's Facet explains the fields.
type Facet struct {
	Name, Description string
	Reads             []string
}

// Fields implements Record.
func (f *Facet) Fields(c *Codec) {
	c.Text(1, &f.Name)
	c.Text(2, &f.Description)
	c.Texts(3, &f.Reads)
}

// FacetValues is the reply of the custom_facets ability: each facet's name, with the run's values.
type FacetValues []Attribute

// Fields implements Record.
func (v *FacetValues) Fields(c *Codec) { List(c, 1, (*[]Attribute)(v)) }

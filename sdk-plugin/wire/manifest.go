package wire

// The abilities. A plugin serves each through the export named ExportPrefix plus the ability.
const (
	Redaction    = "redaction"
	Scoring      = "scoring"
	CustomFacets = "custom_facets"
)

// Names that a module exports.
const (
	ExportPrefix = "mcpd_"
	// VersionPrefix, followed by the ABI's version, names a function that is never called.
	VersionPrefix = ExportPrefix + "abi_v"
	Version       = "1"
	// Buffer returns where the host may write a request of a given size.
	Buffer = ExportPrefix + "buffer"
	// Configure, after ExportPrefix, takes the settings and returns the Manifest.
	Configure = "configure"
)

// The first byte of a reply. Zero is none of them, so untouched memory never passes for an answer.
const (
	StatusOK     = 1 // a record follows
	StatusFailed = 2 // a message follows
	StatusAsks   = 3 // Prompts follow
)

// Manifest is what a plugin says of itself once it has its settings.
type Manifest struct {
	Version     string
	Description string
	Abilities   []string
	Rules       []Rule
	Scorers     []Scorer
	Facets      []Facet
	// Model is the one that it asks. Empty means the only one that lists the plugin.
	Model string
}

// Fields implements Record.
func (m *Manifest) Fields(c *Codec) {
	c.Text(1, &m.Version)
	c.Text(2, &m.Description)
	c.Texts(3, &m.Abilities)
	List(c, 4, &m.Rules)
	List(c, 5, &m.Scorers)
	List(c, 6, &m.Facets)
	c.Text(7, &m.Model)
}

package types

// ProjectHeader names the project of a request whose parameters and body name none.
const ProjectHeader = "X-Mcpd-Project"

// QueryParameter describes a parameter to the programs that offer it under their own syntax: the
// terminal's flags and the MCP tools.
type QueryParameter struct {
	Name, Doc, Default string
	// Type and Format are those of JSON Schema. An object's entries are each sent as NAME.KEY=VALUE,
	// and an array's items joined by commas.
	Type, Format string
	Choices      []string
	Required     bool
}

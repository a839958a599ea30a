package access

import "slices"

// Caller is the holder of one key.
type Caller struct {
	// Name stands for the key in the audit log: the start of its hash.
	Name   string
	rights []right
}

type right struct {
	scope Scope
	// project is empty for every project.
	project string
}

func (r right) covers(scope Scope) bool { return r.scope == scope || r.scope == Admin }

// Has reports whether the caller has the scope in any project.
func (c *Caller) Has(scope Scope) bool {
	return slices.ContainsFunc(c.rights, func(r right) bool { return r.covers(scope) })
}

// Reaches reports whether the caller has the scope in the project.
func (c *Caller) Reaches(scope Scope, project string) bool {
	return slices.ContainsFunc(c.rights, func(r right) bool { return r.covers(scope) && (r.project == "" || r.project == project) })
}

// ReachesAll reports whether the caller has the scope in every project.
func (c *Caller) ReachesAll(scope Scope) bool { return c.Reaches(scope, "") }

// OnlyProject returns the project in which the caller has the scope if there is just one, or else "".
func (c *Caller) OnlyProject(scope Scope) (only string) {
	for _, r := range c.rights {
		if !r.covers(scope) {
			continue
		}
		if r.project == "" || only != "" && only != r.project {
			return ""
		}
		only = r.project
	}
	return only
}

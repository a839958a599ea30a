package access

import "slices"

// Holder is whoever has one key.
type Holder struct {
	// Name stands for the key in the audit log: the start of its hash.
	Name   string
	digest []byte
	rights []right
}

type right struct {
	scope Scope
	// project is empty for every project.
	project string
}

// Reach reports whether the holder has a scope, and in which projects. Nil is all of them.
func (h *Holder) Reach(scope Scope) (projects []string, granted bool) {
	for _, r := range h.rights {
		switch {
		case r.scope != scope && r.scope != Admin:
		case r.project == "":
			return nil, true
		case !slices.Contains(projects, r.project):
			projects = append(projects, r.project)
		}
	}
	return projects, projects != nil
}

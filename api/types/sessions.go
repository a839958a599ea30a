package types

import "github.com/mcpd/mcpd/core"

// SessionList is a page of sessions.
type SessionList struct {
	Sessions []core.Session `json:"sessions"`
	Page     Page           `json:"page"`
	Warnings []string       `json:"warnings,omitempty"`
}

// SessionDetail is a session with a page of its turns.
type SessionDetail struct {
	Session core.Session `json:"session"`
	Turns   []Turn       `json:"turns" doc:"Oldest first."`
	Page    Page         `json:"page"`
}

// Turn is one run of a session, with what was said in it.
type Turn struct {
	core.Run
	Question string `json:"question"`
	Answer   string `json:"answer"`
	IsCut    bool   `json:"is_cut,omitzero" doc:"The question or the answer goes on: the run has all of it."`
}

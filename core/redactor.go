package core

import "context"

// Redactor supplies the redaction rules in force.
type Redactor interface {
	// Rules returns the rules loaded now, or nil if there are none.
	Rules() Rules
}

// Rules is one fixed set of redaction rules. It is safe for concurrent use.
type Rules interface {
	// Fingerprint differs whenever the rules or their settings do.
	Fingerprint() string

	// WatchesKey reports whether lying beneath this JSON key can change how a value is redacted.
	// Values beneath other keys are redacted, and remembered, apart from their surroundings.
	WatchesKey(key string) bool

	// Binds reports whether a frame has something, such as a table's heading, that can change how the
	// values in its holes are redacted. Nothing is then cut from its document.
	Binds(frame string) bool

	// ReachesOut reports whether a compact value has something that can change how the values around it
	// are redacted, and IsExposed whether a value or a frame has something that could be so changed.
	// Nothing is cut from a document that has both.
	ReachesOut(value string) bool
	IsExposed(value string) bool

	// Redact replaces each of docs that needs it. Each is valid JSON and stays so, and every byte
	// outside the keys and values that it changes is kept. It covers keys, strings, numbers, and
	// JSON inside strings. A text that breaks a redactor becomes RedactionFailed. If a redactor
	// cannot be run, the error is ErrUnavailable and docs must be thrown away.
	// It returns the e-mail addresses that it masked.
	Redact(ctx context.Context, docs []string) ([]MaskedAddress, error)
}

// MaskedAddress is an e-mail address, with any escapes decoded, and the index of the document that held it.
type MaskedAddress struct {
	Doc     int
	Address string
}

// RedactionFailed stands for a text that could not be checked.
const RedactionFailed = "[redacted redaction-failed]"

// RedactionHit names the rule and the plugin behind one redaction.
type RedactionHit struct {
	Rule   string `json:"rule"`
	Plugin string `json:"plugin"`
}

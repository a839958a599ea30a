package sandbox

import (
	"strings"
	"unicode"
)

// Failure is a call in which a plugin went wrong.
type Failure struct {
	Plugin string
	// Reason is in the host's words, and safe to log.
	Reason string
	// Detail is in the plugin's words. It may quote the text that the plugin was given: never log it.
	Detail string
}

func (f *Failure) Error() string { return "the plugin " + f.Plugin + " failed: " + f.Reason }

func (f *Failure) inFull() string {
	if f.Detail == "" {
		return f.Reason
	}
	return f.Reason + ": " + Printable(f.Detail)
}

// Printable returns the first line of a plugin's words, without what could steer a terminal.
func Printable(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, line)
}

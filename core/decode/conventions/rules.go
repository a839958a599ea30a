package conventions

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// This file answers from all the tables at once.

func gather[T any](part func(*Convention) []T) (items []T) {
	for _, c := range all {
		items = append(items, part(c)...)
	}
	return items
}

var (
	pauses       = gather(func(c *Convention) []string { return c.Pauses })
	notProviders = gather(func(c *Convention) []string { return c.NotProviders })
	unsaid       = gather(func(c *Convention) []string { return c.Unsaid })
	repeats      = gather(func(c *Convention) []string { return c.Repeats })
	loggers      = slices.DeleteFunc(gather(func(c *Convention) []*Logs { return []*Logs{c.Logs} }),
		func(l *Logs) bool { return l == nil })

	// CountingRules lists every convention's, in order of trust.
	CountingRules = gather(func(c *Convention) []CountingRule { return c.Counting })
)

// IsPause reports whether an error only waits for someone or steers the run. Some senders give the
// exception's class, and others its text.
func IsPause(e *core.SpanError) bool {
	class := e.Kind[strings.LastIndexByte(e.Kind, '.')+1:]
	message := strings.TrimLeft(e.Message, "([")
	head := message[:max(strings.IndexAny(message, "(:"), 0)]
	head = head[strings.LastIndexByte(head, '.')+1:]
	return slices.ContainsFunc(pauses, func(name string) bool {
		return name == class || name == head || name == message || strings.Contains(e.Message, "\n\n"+name+": ")
	})
}

// IsProvider is false of a framework's own name.
func IsProvider(name string) bool { return !slices.Contains(notProviders, name) }

// IsRepeat reports whether spans of this name only repeat another span.
func IsRepeat(name string) bool { return slices.Contains(repeats, name) }

// RepeatsLogs reports whether the spans of a scope repeat their sender's log events.
func RepeatsLogs(scope string) bool {
	hasScope := func(l *Logs) bool { return l.Scope != "" && strings.HasPrefix(scope, l.Scope) }
	return slices.ContainsFunc(loggers, hasScope)
}

// HasOwnVersion reports whether a resource's attribute shows that its service.version is a library's.
func HasOwnVersion(key, value string) bool {
	return value != "" && slices.ContainsFunc(all[:], func(c *Convention) bool { return c.OwnVersion[key] == value })
}

// LoggerOf returns the sender of a log event, or nil.
func LoggerOf(event string) *Logs {
	for _, l := range loggers {
		if strings.HasPrefix(event, l.Prefix) {
			return l
		}
	}
	return nil
}

// StepOf returns the kind of step that an event stands for, or "". Coding agents copy each other's
// names, so those of a sender that is not listed are read as any listed one's.
func StepOf(event string) core.SpanKind {
	if l := LoggerOf(event); l != nil {
		return l.Steps[event[len(l.Prefix):]]
	}
	for _, l := range loggers {
		if kind := l.Steps[event[strings.LastIndexByte(event, '.')+1:]]; kind != "" {
			return kind
		}
	}
	return ""
}

package sqlstore

import (
	"fmt"
	"strings"
)

// SQL is a statement, or a piece of one, with a ? for each argument. Users' values are only ever
// arguments, which have the types that Type lists.
type SQL struct {
	Text string
	Args []any
}

// Build fills each ? of text with an argument. One that is SQL is spliced in; any other stays bound.
func Build(text string, args ...any) SQL {
	var built SQL
	var out strings.Builder
	for _, arg := range args {
		before, after, found := strings.Cut(text, "?")
		if !found {
			panic("sqlstore: more arguments than places")
		}
		piece, spliced := arg.(SQL)
		if !spliced {
			piece = SQL{"?", []any{arg}}
		}
		out.WriteString(before)
		out.WriteString(piece.Text)
		built.Args, text = append(built.Args, piece.Args...), after
	}
	built.Text = out.String() + text
	return built
}

// Bind returns the text with each ? replaced by the database's own way to name that argument.
func (s SQL) Bind(name func(i int, arg any) string) string {
	names := make([]any, len(s.Args))
	for i, arg := range s.Args {
		names[i] = SQL{Text: name(i, arg)}
	}
	return Build(s.Text, names...).Text
}

func join(separator string, pieces []SQL) SQL {
	var joined SQL
	texts := make([]string, len(pieces))
	for i, piece := range pieces {
		texts[i], joined.Args = piece.Text, append(joined.Args, piece.Args...)
	}
	joined.Text = strings.Join(texts, separator)
	return joined
}

func and(conditions ...SQL) SQL { return join(" AND ", conditions) }

var always, never = Build("1 = 1"), Build("1 = 0")

// Dialect writes what the databases spell differently. Lists count from one in both.
type Dialect interface {
	// Seeks says that the database has an index for each sort, and can look up one row cheaply.
	// One that does not is best left to scan.
	Seeks() bool
	// From is what follows FROM for the current rows of a table that meet a condition.
	From(table *Table, where SQL) SQL

	InProject(project string) SQL
	OneOf(column string, values []string) SQL
	// OneOfKeys holds for the rows whose trace and id are at the same place in the two lists.
	OneOfKeys(traces, ids []string) SQL
	// HasAny and HasAll test a column of Hashes through its inverted index.
	HasAny(column string, hashes Hashes) SQL
	HasAll(column string, hashes Hashes) SQL
	// IndexOf is the place of a value in a list. It is not above zero if the value is absent.
	IndexOf(column string, value any) SQL
	// EachIndex follows a FROM, and repeats each row for every place i of a list.
	EachIndex(column string) SQL

	// SpansWith is the bits of a passage's spans that hold all the terms, given that the passage does.
	SpansWith(terms Hashes) SQL
	// SpanAmong holds for a span whose bit is in the mask of a passage that meets a condition.
	SpanAmong(passages, mask SQL) SQL

	// Greatest aggregates a column of strings, bytewise. It is empty if all are null.
	Greatest(column string) SQL
	// Percentile aggregates a column of floats by nearest rank.
	Percentile(column string, percent int) SQL

	// Projects selects, once each, at least the projects that have a row in Traces.
	Projects() SQL
	// Discover selects value and last arrival from Sightings, for the first limit values from low
	// up to but not including high.
	Discover(project, key, low, high string, limit int64) SQL
}

// TypeOf returns the Type of an argument.
func TypeOf(value any) Type {
	switch value.(type) {
	case string:
		return Bytes
	case int64:
		return Integer
	case float64:
		return Float
	case []string:
		return Strings
	case []int64:
		return Integers
	case []float64:
		return Floats
	case Hashes:
		return HashList
	}
	panic(fmt.Sprintf("sqlstore: no column holds a %T", value))
}

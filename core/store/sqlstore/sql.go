package sqlstore

import (
	"fmt"
	"strings"
)

// SQL is a statement, or a clause of one, with a ? for each argument. Users' values are only ever
// arguments, which have the types that Type lists, or are lists of Term.
type SQL struct {
	Text string
	Args []any
	// IsSteady says of a whole query that one plan suits all its arguments, so that it may be kept.
	IsSteady bool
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
		clause, spliced := arg.(SQL)
		if !spliced {
			clause = SQL{Text: "?", Args: []any{arg}}
		}
		out.WriteString(before)
		out.WriteString(clause.Text)
		built.Args = append(built.Args, clause.Args...)
		text = after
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

// Join puts a separator between clauses.
func Join(separator string, clauses []SQL) SQL {
	var joined SQL
	texts := make([]string, len(clauses))
	for i, clause := range clauses {
		texts[i] = clause.Text
		joined.Args = append(joined.Args, clause.Args...)
	}
	joined.Text = strings.Join(texts, separator)
	return joined
}

// JoinEach joins a clause for each item, in brackets.
func JoinEach[T any](separator string, items []T, clauseOf func(T) SQL) SQL {
	clauses := make([]SQL, len(items))
	for i, item := range items {
		clauses[i] = clauseOf(item)
	}
	return Build("(?)", Join(separator, clauses))
}

func and(conditions ...SQL) SQL { return Join(" AND ", conditions) }

func or(conditions ...SQL) SQL { return Build("(?)", Join(" OR ", conditions)) }

var always, never = Build("1 = 1"), Build("1 = 0")

// TypeOf returns the Type of an argument.
func TypeOf(value any) Type {
	switch value.(type) {
	case string:
		return Bytes
	case int64:
		return Integer
	case float64:
		return Float
	case []string, []Term:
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

package main

import (
	"slices"
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

// This file is about secrets that are known by the heading of their column.

const (
	columns     = `[\w\s,"` + "`" + `]*`
	headings    = `[\w \t,|;"-]*`
	secretTitle = `(?i:passw|pwd|secret|api_?key|token)`
)

var tableRules = []sdk.Rule{
	{
		Name:     "password",
		Find:     findInserted,
		Triggers: []string{"insert into"},
		Pattern: `\(` + columns + secretTitle + columns + `\)\s*(?i:values)\s*` +
			`(?:\((?:[^'()]|'[^']*'|\([^()]*\))*\)[\s,]*)+`,
	},
	{
		// CSV, Markdown, and what a database's shell prints.
		Name: "password",
		Find: findInColumns,
		Triggers: []string{
			",password", "password,", "| password", "|password", "password |", "\tpassword", "_password\n", "_password\r",
		},
		Pattern: `(?m:^)` + headings + secretTitle + headings + `\r?\n(?:(?:.*[,|;\t].*|[-+]+)(?:\n|$))+`,
	},
}

func isSecretHeading(heading string) bool {
	words := sdk.Words(heading)
	isNamed := mentions(heading, "passw", "pwd", "secret", "api_key", "apikey") || slices.Contains(words, "token")
	isSentence := len(words) > 3 && strings.Contains(strings.TrimSpace(heading), " ")
	return isNamed && !isSentence && !isDescription(words)
}

// findInColumns takes the cells beneath a secret's heading that look the part, in rows that have all their cells.
func findInColumns(hit sdk.Hit) (values []sdk.Range) {
	heading, rows, _ := strings.Cut(hit.Text, "\n")
	at := strings.IndexAny(heading, ",|;\t")
	if at < 0 {
		return nil
	}
	separator := heading[at : at+1]
	titles := strings.Split(heading, separator)
	isSecretColumn := make([]bool, len(titles))
	for i, title := range titles {
		isSecretColumn[i] = isSecretHeading(title)
	}
	at = len(heading) + 1
	for row := range strings.Lines(rows) {
		cells, start := strings.Split(row, separator), at
		at += len(row)
		for i := 0; len(cells) == len(titles) && i < len(cells); i++ {
			value := strings.Trim(cells[i], " \t\r\n"+quotes)
			if isSecretColumn[i] && !isPlaceholder(value) && looksSecret(sdk.Hit{Key: titles[i], Text: value}) {
				offset := start + strings.Index(cells[i], value)
				values = append(values, sdk.Range{Start: offset, End: offset + len(value)})
			}
			start += len(cells[i]) + 1
		}
	}
	return values
}

// findInserted takes the strings that (user, password) VALUES (…), (…) puts in a secret's column.
func findInserted(hit sdk.Hit) (values []sdk.Range) {
	heading, _, _ := strings.Cut(hit.Text, ")")
	var isSecretColumn []bool
	for column := range strings.SplitSeq(heading, ",") {
		isSecretColumn = append(isSecretColumn, isSecretHeading(column))
	}
	column, depth := 0, 0
	for i := len(heading) + 1; i < len(hit.Text); i++ {
		switch c := hit.Text[i]; {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth == 0:
			column = 0
		case c == ',' && depth == 1:
			column++
		case c == '\'':
			text, _, _ := strings.Cut(hit.Text[i+1:], "'")
			if column < len(isSecretColumn) && isSecretColumn[column] && !isPlaceholder(text) {
				values = append(values, sdk.Range{Start: i + 1, End: i + 1 + len(text)})
			}
			i += len(text) + 1
		}
	}
	return values
}

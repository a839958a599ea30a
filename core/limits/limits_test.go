package limits_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"
	"github.com/stretchr/testify/require"
)

//go:generate go test -run TestDocsStateEveryLimit -update

var update = flag.Bool("update", false, "rewrite the table in docs/limits.md")

const (
	page      = "../../docs/limits.md"
	tableHead = "| Limit | Value | What it bounds |\n|---|---|---|\n"
)

func TestDocsStateEveryLimit(t *testing.T) {
	saved, err := os.ReadFile(page)
	require.NoError(t, err)
	before, rest, found := strings.Cut(string(saved), tableHead)
	require.True(t, found, "the page has no table of limits")
	rows, after, _ := strings.Cut(rest, "\n\n")
	if *update {
		require.NoError(t, os.WriteFile(page, []byte(before+tableHead+table(t)+"\n\n"+after), 0o644))
		return
	}
	require.Equal(t, table(t), rows, "run: go generate ./core/limits")
}

// table makes a row of each constant and its comment.
func table(t *testing.T) string {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "limits.go", nil, parser.ParseComments)
	require.NoError(t, err)
	checked, err := new(types.Config).Check("limits", files, []*ast.File{file}, nil)
	require.NoError(t, err)
	var rows []string
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok {
			continue
		}
		name := spec.Names[0].Name
		limit := checked.Scope().Lookup(name).(*types.Const).Val()
		value, isInteger := constant.Int64Val(constant.ToInt(limit))
		shown := humanize.Comma(value)
		if !isInteger {
			shown = limit.String()
		} else if strings.Contains(name, "Bytes") {
			shown = strings.Replace(humanize.IBytes(uint64(value)), ".0 ", " ", 1)
		}
		what, named := strings.CutPrefix(strings.Join(strings.Fields(spec.Doc.Text()), " "), name+" ")
		require.True(t, named, "%s needs a comment that starts with its name", name)
		what = strings.TrimPrefix(what, "bounds ")
		rows = append(rows, fmt.Sprintf("| `%s` | %s | %s |", name, shown, strings.ToUpper(what[:1])+what[1:]))
	}
	return strings.Join(rows, "\n")
}

package e2e_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mcpd/mcpd/core/store/badgerstore/badgertest"
	"github.com/mcpd/mcpd/index/indextest"
)

// remains is what badgertest.Remains returns.
type remains map[string][]byte

func decodeFolder(t *testing.T, dir string) remains {
	t.Helper()
	return badgertest.Remains(t, dir)
}

// holding lists the kinds of file in which a text lies. To be seen in the index, it is one word in
// lower case.
func (r remains) holding(text string) (kinds []string) {
	for path, content := range r {
		if bytes.Contains(content, []byte(text)) || bytes.Contains(content, []byte(indextest.Trace(text))) {
			kinds = append(kinds, filepath.Ext(path))
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

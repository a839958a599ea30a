package e2e_test

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/core/store/badgerstore"
)

var writeFixture = flag.Bool("write-fixture", false, "write the fixture of the current format; never replace that of a released one")

// A fixture holds a data folder, a backup of it, and the answers that it gave.
const (
	fixtureFolder  = "data"
	fixtureBackup  = "backup"
	fixtureAnswers = "answers.json"
)

func TestEveryFormatStillOpens(t *testing.T) {
	t.Parallel()
	fixture := func(version int) string { return fmt.Sprintf("testdata/format-%d.zip", version) }
	if *writeFixture {
		makeFixture(t, fixture(badgerstore.FormatVersion))
	}
	for version := 1; version <= badgerstore.FormatVersion; version++ {
		archive, err := zip.OpenReader(fixture(version))
		require.NoError(t, err, "a new format needs its fixture: run this test with -write-fixture")
		dir := t.TempDir()
		require.NoError(t, errors.Join(os.CopyFS(dir, archive), archive.Close()))
		saved, err := os.ReadFile(filepath.Join(dir, fixtureAnswers))
		require.NoError(t, err)
		var want map[string]string
		require.NoError(t, json.Unmarshal(saved, &want))

		restored := t.TempDir()
		mcpdtest.Run(t, "restore", filepath.Join(dir, fixtureBackup), "--data", restored).Succeeded(t)
		for _, folder := range []string{filepath.Join(dir, fixtureFolder), restored} {
			got := answers(t, startUnscored(t, folder))
			for question, reply := range want {
				requireHolds(t, decodeJSON(t, reply), decodeJSON(t, got[question]), question)
			}
		}
	}
}

func decodeJSON(t *testing.T, text string) (value any) {
	require.NoError(t, json.Unmarshal([]byte(text), &value))
	return value
}

// requireHolds lets an answer gain fields, and nothing else.
func requireHolds(t *testing.T, want, got any, place string) {
	require.IsType(t, want, got, place)
	switch want := want.(type) {
	case map[string]any:
		for key, value := range want {
			requireHolds(t, value, got.(map[string]any)[key], place+"."+key)
		}
	case []any:
		require.Len(t, got, len(want), place)
		for i, value := range want {
			requireHolds(t, value, got.([]any)[i], fmt.Sprintf("%s[%d]", place, i))
		}
	default:
		require.Equal(t, want, got, place)
	}
}

func makeFixture(t *testing.T, path string) {
	dir := t.TempDir()
	server := startUnscored(t, filepath.Join(dir, fixtureFolder))
	fill(t, server)
	replies, err := json.Marshal(answers(t, server))
	require.NoError(t, errors.Join(err, os.WriteFile(filepath.Join(dir, fixtureAnswers), replies, 0o600)))
	server.Run("backup", filepath.Join(dir, fixtureBackup)).Succeeded(t)
	server.Stop()

	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.Create(path)
	require.NoError(t, err)
	archive := zip.NewWriter(file)
	require.NoError(t, errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close(), file.Close()))
}

func TestNewerFormatIsRefused(t *testing.T) {
	dir := filepath.Dir(writeFile(t, "FORMAT", fmt.Sprintf("mcpd store format %d\n", badgerstore.FormatVersion+1)))
	require.Contains(t, mcpdtest.Run(t, "serve", "--listen", "127.0.0.1:0", "--data", dir).Failed(t), "upgrade mcpd")
}

package e2e_test

import (
	"archive/zip"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/core/store/badgerstore"
)

var writeFixture = flag.Bool("write-fixture", false,
	"write the fixture of the current format; never replace that of a released one")

// A fixture holds a data folder, a backup of it, and the answers that it gave.
const (
	fixtureFolder  = "data"
	fixtureBackup  = "backup"
	fixtureAnswers = "answers.json"
)

func TestEveryFormatStillOpens(t *testing.T) {
	t.Parallel()
	if *writeFixture {
		makeFixture(t, fmt.Sprintf("testdata/format-%d.zip", badgerstore.FormatVersion))
	}
	for version := 1; version <= badgerstore.FormatVersion; version++ {
		require.FileExists(t, fmt.Sprintf("testdata/format-%d.zip", version),
			"a new format needs its fixture: run this test with -write-fixture")
	}
	archives, err := filepath.Glob("testdata/format-*.zip")
	require.NoError(t, err)
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			f := unpack(t, archive)
			restored := t.TempDir()
			mcpdtest.Run(t, "restore", f.backup, "--data", restored).Succeeded(t)
			f.requireAnswers(t, startUnscored(t, f.folder))
			f.requireAnswers(t, startUnscored(t, restored))
		})
	}
}

type fixture struct {
	folder, backup string
	answers        map[string]string
}

func unpack(t *testing.T, path string) fixture {
	archive, err := zip.OpenReader(path)
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, errors.Join(os.CopyFS(dir, archive), archive.Close()))
	f := fixture{folder: filepath.Join(dir, fixtureFolder), backup: filepath.Join(dir, fixtureBackup)}
	saved, err := os.ReadFile(filepath.Join(dir, fixtureAnswers))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(saved, &f.answers))
	return f
}

func (f fixture) requireAnswers(t *testing.T, server *mcpdtest.Server) {
	t.Helper()
	for question, want := range f.answers {
		got := succeed(t, server, http.MethodGet, "/v1/api/"+question, "")
		reply := decodeJSON(t, want)
		if strings.HasPrefix(question, "analytics/cost") {
			delete(reply.(map[string]any), "groups") // the first release also grouped steps that are not calls
		}
		requireHolds(t, reply, decodeJSON(t, got), question)
	}
	require.Contains(t, succeed(t, server, http.MethodGet, "/v1/api/check", ""), `"sound":true`)
}

// killedFixture was written by the first release, which was killed with an erasure still to be purged.
const killedFixture = "testdata/format-1-killed.zip"

func TestAnUpgradeSurvivesAKillAndKeepsWhatNoAnswerShows(t *testing.T) {
	t.Parallel()
	f := unpack(t, killedFixture)
	require.Contains(t, mcpdtest.Run(t, "doctor", "--data", f.folder, "--listen", "127.0.0.1:0").Succeeded(t),
		"older format")
	require.NotEmpty(t, decodeFolder(t, filepath.Join(f.folder, "records")).holding("zqerased"))

	upgrading := mcpdtest.Command(t, "reindex", "--data", f.folder)
	require.NoError(t, upgrading.Start())
	require.Eventually(t, func() bool {
		begun, _ := filepath.Glob(filepath.Join(f.folder, "*.tmp", "WITNESS"))
		_, err := os.Stat(filepath.Join(f.folder, "WITNESS"))
		return len(begun) > 0 || err == nil
	}, time.Minute, time.Millisecond)
	_ = upgrading.Process.Kill() // on a fast machine it may have ended
	_ = upgrading.Wait()

	server := startUnscored(t, f.folder)
	f.requireAnswers(t, server)
	require.Empty(t, decodeFolder(t, f.folder).holding("zqerased"))
	replay := `{"ingest_key":"once","logs":[{"message":"again"}]}`
	require.Contains(t, succeed(t, server, http.MethodPost, "/v1/ingest", replay), `"duplicate":1`)
	for _, user := range []string{"late", "Ana@Example.org"} { // the second is stored as a pseudonym
		require.Contains(t, succeed(t, server, http.MethodDelete, "/v1/api/subjects/"+user, ""), `"traces":1`, user)
	}
}

func TestADamagedOldFolderIsSalvagedAndNotUpgraded(t *testing.T) {
	t.Parallel()
	f := unpack(t, killedFixture)
	table := filepath.Join(f.folder, "records", "000002.sst")
	info, err := os.Stat(table)
	require.NoError(t, err)
	require.NoError(t, os.Truncate(table, info.Size()-10))
	require.Contains(t, mcpdtest.Run(t, "serve", "--listen", "127.0.0.1:0", "--data", f.folder).Failed(t),
		"mcpd salvage")

	into := t.TempDir()
	result := mcpdtest.Run(t, "salvage", "--data", f.folder, "--into", into)
	require.Equal(t, 2, result.ExitCode, result.Stdout)
	require.Contains(t, result.Stdout, "damaged: 000002.sst")
	f.requireAnswers(t, startUnscored(t, into))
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

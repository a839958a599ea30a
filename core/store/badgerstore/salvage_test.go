package badgerstore_test

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/badgerstore"
)

// with returns the image with the first file of a kind changed.
func (files image) with(t *testing.T, pattern string, change func(content []byte) []byte) image {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if matches, _ := filepath.Match(pattern, name); matches {
			content := change(bytes.Clone(files[name].content))
			result := maps.Clone(files)
			result[name] = imageFile{content, int64(len(content))}
			return result
		}
	}
	require.FailNow(t, "no file matches", pattern)
	return nil
}

func TestSalvage(t *testing.T) {
	s := newSample(t)

	t.Run("a table without its index loses nothing", func(t *testing.T) {
		dir := s.stopped.with(t, "records/*.sst", func(table []byte) []byte { return table[:len(table)-20] }).folder(t)
		_, err := badgerstore.Open(badgerstore.Options{Dir: dir})
		require.ErrorIs(t, err, core.ErrDamaged)
		require.ErrorContains(t, err, "mcpd salvage")
		report, _ := s.salvage(t, dir)
		require.Empty(t, report.Lost)
		require.Len(t, report.Damage, 1)
		require.Equal(t, sampleRuns, report.Runs)
	})

	t.Run("a manifest that is cut short costs no table", func(t *testing.T) {
		dir := s.stopped.with(t, "records/MANIFEST", func(list []byte) []byte { return list[:len(list)-1] }).folder(t)
		require.True(t, s.examine(t, dir))
		report, _ := s.salvage(t, dir)
		require.Empty(t, report.Lost)
	})

	t.Run("a bad entry in the log costs one run, which is named", func(t *testing.T) {
		dir := s.killed.with(t, "records/*.mem", func(log []byte) []byte {
			log[bytes.LastIndex(log, []byte("parcel round1"))+100] ^= 1 // in the last text block
			return append(log, make([]byte, 64)...)
		}).folder(t)
		require.True(t, s.examine(t, dir))
		report, answers := s.salvage(t, dir)
		require.Equal(t, sampleRuns-1, report.Runs)
		require.Len(t, report.Lost, 1)
		for n := range sampleRuns {
			question := "run " + traceID(n).String()
			if strings.Contains(report.Lost[0], question) {
				require.ErrorIs(t, answers[question].err, core.ErrNotFound)
			} else {
				require.Equal(t, s.answers[question], answers[question])
			}
		}
	})

	for name, change := range map[string]func([]byte) []byte{
		"changed": func(file []byte) []byte { file[len(file)-1] ^= 1; return file },
		"emptied": func([]byte) []byte { return nil },
	} {
		t.Run("a chunk file that is "+name+" costs the run that it held, which is named", func(t *testing.T) {
			dir := s.stopped.with(t, "records/*.chunks", change).folder(t)
			require.True(t, s.examine(t, dir))
			report, _ := s.salvage(t, dir)
			require.Equal(t, sampleRuns-1, report.Runs)
			require.Len(t, report.Lost, 1)
			require.Contains(t, report.Lost[0], traceID(0).String())
			require.Len(t, report.Damage, 1)
			require.Contains(t, report.Damage[0], "000000.chunks")
		})
	}

	t.Run("a chunk file that cannot be opened costs no other run", func(t *testing.T) {
		dir := s.stopped.folder(t)
		path := chunkFiles(t, dir)[0]
		require.NoError(t, errors.Join(os.Remove(path), os.Symlink(path, path)))
		report, _ := s.salvage(t, dir)
		require.Equal(t, sampleRuns-1, report.Runs)
	})

	t.Run("an erasure outlives the commits that held it", func(t *testing.T) {
		dir := s.killed.with(t, "records/*.mem", func(log []byte) []byte {
			return log[:bytes.LastIndex(log, []byte(erasedWord+`"`))+400]
		}).folder(t)
		require.True(t, s.examine(t, dir))
		report, _ := s.salvage(t, dir)
		require.Contains(t, strings.Join(report.Lost, "\n"), "what was written after")
	})
}

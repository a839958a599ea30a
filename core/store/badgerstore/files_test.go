package badgerstore_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/badgerstore"
)

func TestAFolderIsRefusedWhenInUseOrNewer(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	_, err := badgerstore.Open(badgerstore.Options{Dir: dir})
	require.ErrorContains(t, err, "another mcpd is already using the data folder")
	require.NoError(t, store.Close())

	require.NoError(t, os.WriteFile(filepath.Join(dir, "FORMAT"), []byte("mcpd store format 99\n"), 0o600))
	_, err = badgerstore.Open(badgerstore.Options{Dir: dir})
	require.ErrorContains(t, err, "has format 99, which is newer")
}

func TestADamagedIndexIsBuiltAgain(t *testing.T) {
	for name, damage := range map[string]func(path string, content []byte) error{
		"cut in half": func(path string, content []byte) error { return os.Truncate(path, int64(len(content)/2)) },
		"cut short":   func(path string, _ []byte) error { return os.Truncate(path, 9000) },
		"emptied":     func(path string, _ []byte) error { return os.Truncate(path, 0) },
		"removed":     func(path string, _ []byte) error { return os.Remove(path) },
		"overwritten": func(path string, content []byte) error {
			return os.WriteFile(path, bytes.Repeat([]byte{7}, len(content)), 0o600)
		},
	} {
		for _, pattern := range []string{"*.zap", "root.bolt"} {
			t.Run(pattern+" "+name, func(t *testing.T) {
				dir := t.TempDir()
				store := open(t, dir)
				write(t, store, call(1, 0, "held at the depot"), call(2, 0, "left the depot"))
				require.NoError(t, store.Close())
				files, err := filepath.Glob(filepath.Join(dir, "index", "0", pattern))
				require.NoError(t, err)
				require.NotEmpty(t, files)
				content, err := os.ReadFile(files[0])
				require.NoError(t, err)
				require.NoError(t, damage(files[0], content))

				store = open(t, dir)
				require.Equal(t, runs(1), find(t, store, "held depot"))
				write(t, store, call(3, 0, "depot"))
				require.Equal(t, runs(1, 2, 3), find(t, reopen(t, store, dir), "depot"))
			})
		}
	}
}

func TestAnIndexThatIsBehindCatchesUp(t *testing.T) {
	dir, saved := t.TempDir(), t.TempDir()
	store := open(t, dir)
	write(t, store, call(1, 0, "first words"), call(2, 0, "draft"))
	require.NoError(t, store.Close())
	require.NoError(t, os.CopyFS(saved, os.DirFS(filepath.Join(dir, "index"))))

	store = open(t, dir)
	write(t, store, call(1, 1, "later speech"), call(2, 0, "final"), call(3, 0, "later words"))
	require.NoError(t, store.Close())
	require.NoError(t, os.RemoveAll(filepath.Join(dir, "index")))
	require.NoError(t, os.CopyFS(filepath.Join(dir, "index"), os.DirFS(saved)))

	store = open(t, dir)
	require.Equal(t, runs(1, 3), find(t, store, "later"))
	require.Equal(t, runs(3), find(t, store, "later words"))
	require.Empty(t, find(t, store, "draft"))
}

func TestABackupLeavesOutWhatWasDeleted(t *testing.T) {
	store := open(t, t.TempDir())
	write(t, store, call(1, 0, "kept parcel"), call(2, 0, "erased parcel"))
	require.NoError(t, store.SetState(t.Context(), "cursor", []byte("7")))
	_, err := store.DeleteRun(t.Context(), project, traceID(2))
	require.NoError(t, err)
	var backup bytes.Buffer
	require.NoError(t, store.Backup(t.Context(), &backup))

	dir := t.TempDir()
	require.ErrorContains(t, badgerstore.Restore(t.Context(), badgerstore.Options{Dir: dir},
		bytes.NewReader(backup.Bytes()[:backup.Len()-3])), "cut short")
	require.ErrorContains(t, badgerstore.Restore(t.Context(), badgerstore.Options{Dir: dir},
		strings.NewReader("hello\n")), "not an mcpd backup")
	require.NoError(t, badgerstore.Restore(t.Context(), badgerstore.Options{Dir: dir}, bytes.NewReader(backup.Bytes())))
	require.ErrorContains(t, badgerstore.Restore(t.Context(), badgerstore.Options{Dir: dir}, &backup),
		"already holds a store")

	restored := open(t, dir)
	write(t, restored, call(3, 0, "new parcel"))
	require.Equal(t, runs(1, 3), find(t, restored, "parcel"))
	cursor, err := restored.State(t.Context(), "cursor")
	require.NoError(t, err)
	require.Equal(t, "7", string(cursor))
	require.NoError(t, restored.Check(t.Context()))
}

func TestRewriteKeepsArrivalsAndLeavesTheRestAlone(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	write(t, store, call(1, 0, "secret parcel"), call(2, 0, "plain parcel"))
	before, _, err := store.Run(t.Context(), project, traceID(1), core.Outline)
	require.NoError(t, err)

	changed, err := store.Rewrite(t.Context(), func(_ context.Context, batch *core.Batch) error {
		output := &batch.Spans[0].Output
		*output = core.SentPayload(strings.ReplaceAll(output.JSON(), "secret", "masked"))
		return nil
	})
	require.NoError(t, err)
	require.Equal(t, 1, changed)

	store = reopen(t, store, dir)
	require.Empty(t, find(t, store, "secret"))
	require.Equal(t, runs(1), find(t, store, "masked parcel"))
	after, _, err := store.Run(t.Context(), project, traceID(1), core.Outline)
	require.NoError(t, err)
	require.Equal(t, before, after)
	state, err := store.PurgeState(t.Context())
	require.NoError(t, err)
	require.NotZero(t, state.PendingSince)
}

func TestAPurgeWaitsForTheReadersThatBeganBeforeTheErasure(t *testing.T) {
	store := open(t, t.TempDir())
	write(t, store, call(1, 0, "parcel"), call(2, 0, "parcel"))
	feedback := core.Feedback{
		TraceID: traceID(2), FeedbackID: "1", AuthorID: "ana",
		Correlation: core.Correlation{Project: project},
	}
	require.NoError(t, store.Write(t.Context(), &core.Batch{Feedback: []core.Feedback{feedback}}))

	var seen []core.TraceID
	var purgeErr error
	require.NoError(t, store.Dump(t.Context(), 0, func(batch *core.Batch, _ uint32) error {
		if batch.Derived {
			return nil
		}
		seen = append(seen, batch.Spans[0].TraceID)
		if len(seen) > 1 {
			return nil
		}
		// This moves the second run, which the reader has yet to reach, to another partition.
		_, err := store.DeleteSubject(t.Context(), project, []string{"ana"})
		ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
		defer cancel()
		purgeErr = store.Purge(ctx)
		return err
	}))
	require.Equal(t, runs(1, 2), seen)
	require.ErrorIs(t, purgeErr, context.DeadlineExceeded)
	require.NoError(t, store.Purge(t.Context()))
}

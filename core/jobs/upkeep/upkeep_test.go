package upkeep_test

import (
	"crypto/rand"
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/upkeep"
	"github.com/mcpd/mcpd/core/store/badgerstore"
)

const day = 24 * time.Hour

type fixture struct {
	*upkeep.Keeper
	t *testing.T
}

func open(t *testing.T) fixture {
	disk := &upkeep.Disk{Dir: t.TempDir(), Subfolders: badgerstore.Subfolders}
	store, err := badgerstore.Open(badgerstore.Options{Dir: disk.Dir})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, store.Close()) })
	return fixture{
		&upkeep.Keeper{Store: disk.Guard(store), Disk: disk, Forget: func() {}, Log: hclog.NewNullLogger()},
		t,
	}
}

// write stores a run that takes about size bytes on disk, and a log and a point that belong to no run.
func (f fixture) write(project string, run byte, size int) error {
	noise := make([]byte, size)
	_, _ = rand.Read(noise)
	at, in := core.Now(), core.Correlation{Project: project}
	return f.Store.Write(f.t.Context(), &core.Batch{
		Spans: []core.Span{{
			TraceID: core.TraceID{run}, SpanID: core.SpanID{1}, Name: "step", Kind: "generic", Status: "ok",
			StartTime: at,
			Input:     core.TextPayload(base64.StdEncoding.EncodeToString(noise)), Correlation: in,
		}},
		Logs: []core.LogRecord{{LogID: core.NewID(), Timestamp: at, Level: "info", Correlation: in}},
		Metrics: []core.MetricPoint{{
			MetricID: core.NewID(), Name: "load", Kind: "gauge", Timestamp: at,
			Correlation: in,
		}},
	})
}

func (f fixture) runs(project string) (numbers []byte) {
	runs, err := f.Store.Runs(f.t.Context(), core.RunFilter{Project: project},
		core.Page{Sort: core.SortArrival, Ascending: true, Limit: 255})
	require.NoError(f.t, err)
	for _, run := range runs {
		numbers = append(numbers, run.TraceID[0])
	}
	return numbers
}

func (f fixture) used() int64 {
	used, err := f.Disk.Measure()
	require.NoError(f.t, err)
	return used
}

func TestRetentionCoversEveryProjectAndGivesDiskBack(t *testing.T) {
	f := open(t)
	f.Retention = upkeep.Retention{Days: 7, ByProject: map[string]int{"brief": 1, "archive": 365}}
	for run := range byte(8) {
		require.NoError(t, f.write("unlisted", run+1, 1<<20))
	}
	require.NoError(t, f.write("brief", 1, 10))
	require.NoError(t, f.write("archive", 1, 10))
	full := f.used()

	projectsAfter := func(age time.Duration) []string {
		require.NoError(t, f.Expire(t.Context(), core.Now().Add(age)))
		projects, err := f.Store.Projects(t.Context())
		require.NoError(t, err)
		return projects
	}
	require.Equal(t, []string{"archive", "brief", "unlisted"}, projectsAfter(day-time.Hour))
	require.Equal(t, []string{"archive", "unlisted"}, projectsAfter(day))
	require.Equal(t, []string{"archive"}, projectsAfter(7*day))
	require.Less(t, f.used(), full/4)

	f.Retention = upkeep.Retention{}
	require.Equal(t, []string{"archive"}, projectsAfter(10_000*day))
}

func TestCapExpiresTheOldestDataOfAllProjects(t *testing.T) {
	f := open(t)
	projects := []string{"even", "odd"}
	for run := range byte(40) {
		require.NoError(t, f.write(projects[run%2], run+1, 1<<20))
	}
	f.Disk.MaxUsed = 2 * f.used()
	require.NoError(t, f.Trim(t.Context()))
	require.Len(t, f.runs("even"), 20, "far from the cap")

	f.Disk.MaxUsed = 24 << 20
	require.ErrorContains(t, f.write("odd", 99, 10), "--max-disk-bytes")
	for range 10 {
		require.NoError(t, f.Trim(t.Context()))
	}
	require.Less(t, f.used(), f.Disk.MaxUsed)
	even, odd := f.runs("even"), f.runs("odd")
	require.InDelta(t, 17, len(even)+len(odd), 4)
	require.InDelta(t, len(even), len(odd), 1)
	require.EqualValues(t, 42-2*len(odd), odd[0], "what is left is the newest")
	require.NoError(t, f.write("odd", 99, 10))
}

func TestTheCapGoesByWhatRunsTakeWhenCompressed(t *testing.T) {
	f := open(t)
	for run := range byte(8) {
		require.NoError(t, f.write("shop", run+1, 1<<20))
	}
	log := core.LogRecord{
		LogID: "long", Timestamp: core.Now(), Message: strings.Repeat("again ", 4<<20),
		Correlation: core.Correlation{Project: "shop"}, TraceID: core.TraceID{8},
	}
	require.NoError(t, f.Store.Write(t.Context(), &core.Batch{Logs: []core.LogRecord{log}}))
	f.Disk.MaxUsed = 16 << 20
	require.NoError(t, f.Trim(t.Context()))
	require.Len(t, f.runs("shop"), 8)

	f.Disk.MaxUsed = f.used()
	require.NoError(t, f.Trim(t.Context()))
	require.InDelta(t, 5, len(f.runs("shop")), 1, "a quarter goes, and the log counts for little")
}

func TestOnlyTheStoresOwnBlocksCount(t *testing.T) {
	f := open(t)
	require.NoError(t, f.write("shop", 1, 10))
	require.NoError(t, os.WriteFile(filepath.Join(f.Disk.Dir, "backup"), make([]byte, 8<<20), 0o600))
	f.Disk.MaxUsed = 4 << 20 // far below the size of Badger's sparse log
	require.NoError(t, f.Trim(t.Context()))
	require.Len(t, f.runs("shop"), 1)
}

func TestCapThatCannotBeMetSaysSo(t *testing.T) {
	f := open(t)
	f.Disk.MaxUsed = 1
	for range 2 {
		require.NoError(t, f.Trim(t.Context()))
	}
	require.ErrorContains(t, f.Trim(t.Context()), "raise --max-disk-bytes")
	require.ErrorIs(t, f.Store.Ready(t.Context()), core.ErrUnavailable)
}

func TestNearlyFullDiskRecoversByItself(t *testing.T) {
	f := open(t)
	f.Disk.MinFree = 1 << 60
	require.ErrorIs(t, f.write("shop", 1, 10), core.ErrUnavailable)
	require.NoError(t, f.Store.Write(t.Context(),
		&core.Batch{Audit: []core.AuditEntry{{AuditID: core.NewID(), Timestamp: core.Now(), Project: "shop"}}}))
	f.Disk.MinFree = 1
	require.NoError(t, f.write("shop", 1, 10))
}

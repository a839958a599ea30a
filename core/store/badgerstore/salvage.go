package badgerstore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/dgraph-io/badger/v4"
	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/badgerstore/badgerfile"
	"github.com/mcpd/mcpd/core/store/badgerstore/chunkfile"
)

// Salvaged says what a salvage found.
type Salvaged struct {
	// Runs counts those that were saved.
	Runs int
	// Damage and Lost have a sentence for each damaged file, and for each thing that was not saved.
	Damage, Lost []string
}

// Salvage makes a new store of all that is sound in a damaged one, which it does not change.
// A run is saved whole or listed as lost, and nothing that was erased is saved.
//
// It trusts neither Badger's manifest nor its indexes. Every entry that passes its checksum goes into a
// scratch database, where the latest version of each key wins, and the records are copied from there.
func Salvage(ctx context.Context, damaged string, into Options) (report Salvaged, err error) {
	if !exists(damaged, recordsDir) {
		return report, fmt.Errorf("%s holds no records to save", damaged)
	}
	held, err := lock(damaged)
	if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, held.Unlock()) }()
	if _, err := FormatOf(damaged); err != nil && !errors.Is(err, core.ErrDamaged) {
		return report, err
	}
	s := &salvage{dir: damaged}
	if s.said, err = readWitness(damaged); err != nil {
		return report, err
	}
	err = stageNew(into.withDefaults(), salvageJob, func(staged Options) error { return s.run(ctx, staged) })
	return s.Salvaged, err
}

type salvage struct {
	Salvaged
	copier
	dir  string
	said testimony
}

func (s *salvage) lose(format string, args ...any) {
	s.Lost = append(s.Lost, fmt.Sprintf(format, args...))
}

func (s *salvage) noteBadFile(name string) {
	damage := name + " is missing or cut short, or has a part that fails its checksum"
	if !slices.Contains(s.Damage, damage) {
		s.Damage = append(s.Damage, damage)
	}
}

func (s *salvage) run(ctx context.Context, staged Options) (err error) {
	scratch := Options{Dir: filepath.Join(staged.Dir, "scratch"), Log: hclog.NewNullLogger()}
	db, err := badger.OpenManaged(anyFormatOptions(scratch.Dir, staged.Log).WithSyncWrites(false))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close(), os.RemoveAll(scratch.Dir)) }()
	if err := s.gather(ctx, db); err != nil {
		return err
	}
	plugins, err := readPluginFile(s.dir)
	if plugins != nil {
		err = writeWhole(filepath.Join(staged.Dir, pluginFile), plugins)
	}
	if err != nil {
		return err
	}
	txn := db.NewTransactionAt(math.MaxUint64, false)
	defer txn.Discard()
	return withStore(staged, func(into *Store) error {
		s.copier = copier{ctx: ctx, from: snapshotOf(txn, scratch), into: into, unreadable: s.losePartition}
		s.from.store.filed.Dir = chunkfile.Dir(filepath.Join(s.dir, recordsDir))
		defer s.from.store.filed.CloseFiles()
		s.from.onBadFile = s.noteBadFile
		defer func() { s.Runs = s.runs }()
		return s.copyAnyFormat()
	})
}

// gather fills the scratch database.
func (s *salvage) gather(ctx context.Context, db *badger.DB) error {
	out := db.NewManagedWriteBatch()
	damaged, err := badgerfile.ReadAll(filepath.Join(s.dir, recordsDir), func(entry badgerfile.Entry) error {
		if entry.IsDeleted {
			return out.DeleteAt(bytes.Clone(entry.Key), entry.Version)
		}
		kept := badger.NewEntry(bytes.Clone(entry.Key), bytes.Clone(entry.Value))
		return errors.Join(out.SetEntryAt(kept, entry.Version), ctx.Err())
	})
	for _, damage := range damaged {
		s.Damage = append(s.Damage, damage.Error())
	}
	return errors.Join(err, out.Flush())
}

func (s *salvage) losePartition(number uint32, h *head, _ error) error {
	switch {
	case h == nil:
		s.lose("partition %d, which held one run or some records without a run", number)
	case h.isUntraced():
		s.lose("up to %d records without a run, in project %q, that arrived from %s", untracedRecords, h.project,
			h.created)
	default:
		s.lose("run %s of project %q", h.trace, h.project)
	}
	return nil
}

func (s *salvage) copyAnyFormat() (err error) {
	if s.from.ledger, err = s.from.storedLedger(); err != nil {
		return err
	}
	if s.from.ledger.lastCommit != 0 || exists(s.dir, witnessFile) {
		return inTurn([]func() error{s.readResident, s.copyFormat2, s.compare})
	}
	if len(s.Damage) > 0 {
		s.lose("whatever lay only in the damaged parts: format 1 cannot say what that was, and it may include " +
			"marks of deletion, so repeat the erasures that were made since the last purge")
	}
	return s.copyFormat1()
}

// readResident reads the resident keys that are left, and adds the removals that the witness knows of.
func (s *salvage) readResident() error {
	err := s.from.scanResident(s.from.resident.keep)
	if errors.Is(err, core.ErrDamaged) {
		err = nil
		s.lose("some documents or settings, or their latest versions: check saved views, datasets and the like")
	}
	for _, key := range s.said.removals {
		err = errors.Join(err, s.from.resident.keep(key, nil))
	}
	return err
}

func (s *salvage) copyFormat2() error {
	old := s.from.ledger
	// The commits that are lost may have given out later revisions.
	const lostRevisions = 1 << 30
	old.lastRevision += lostRevisions
	old.lastCommit = max(old.lastCommit, s.said.commit)
	s.readPartition = s.soundPartition
	return inTurn([]func() error{
		func() error { return s.continueFrom(old) },
		func() error { return s.copyPartitions(old.nextPartition) },
		s.copyKeys,
		s.copyDocuments,
		func() error { return s.from.scan([]byte{deletionPrefix}, s.setResident) },
		s.flush,
	})
}

func (s *salvage) soundPartition(number uint32) (old copiedPartition, err error) {
	if old.head, err = s.from.head(number); err != nil {
		return old, err
	}
	// An older head that shows through may still count the chunks of a record that was withdrawn.
	for _, stream := range recordStreams {
		first := chunkKey(stream, number, old.head.streams[stream].from)
		if old.head.has(stream) && s.from.resident.get(garbageKey(first)) != nil {
			return old, s.from.unreadable(number)
		}
	}
	all, err := s.from.contents(number)
	if err != nil {
		return old, err
	}
	old.spans, old.records = all.spans, all.records
	for _, chunks := range all.head.streams {
		old.bytes += int(chunks.to-chunks.from) * chunkBytes
	}
	return old, nil
}

func (s *salvage) copyDocuments() error {
	for key, value := range s.from.resident.withPrefix(documentPrefix) {
		name, p := parseDocumentKey(key), pointerOf(value)
		document, err := s.from.document(name, p)
		if errors.Is(err, core.ErrDamaged) || s.from.resident.get(garbageKey(bodyKeys(p.revision))) != nil {
			s.lose("the %s %q of project %q", name.Kind, name.ID, name.Project)
			continue
		} else if err != nil {
			return err
		}
		err = s.add(len(document.Body), func(next *commit) error {
			next.putDocument(&document, p.revision)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// compare lists what the ledger shows to be missing, though nothing is left to name it by.
func (s *salvage) compare() error {
	want := s.from.ledger
	switch missing := want.livePartitions.count - s.heads.count; {
	case want.lastCommit == 0:
		s.lose("the count of what the store should hold, so there may be losses that are not listed")
		return nil
	case want.lastCommit < s.said.commit:
		s.lose("some or all of what was written after %s, up to %s", want.lastCommit, s.said.commit)
	case missing > 0:
		s.lose("%d runs or groups of other records, with their ids; others may lack their latest records", missing)
	case want.livePartitions != s.heads:
		s.lose("the latest records of some runs, which are saved as they were before")
	}
	err := s.from.scanLookups(func(_, _ []byte) error { return nil })
	if errors.Is(err, core.ErrDamaged) {
		s.lose("some audit entries or ingest keys")
		return nil
	}
	return err
}

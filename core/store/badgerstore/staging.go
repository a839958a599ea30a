package badgerstore

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/mcpd/mcpd/core/wholefile"
)

// A restore, a salvage and an upgrade each build a whole store in a folder of their own inside the data
// folder. One rename, to readyDir, makes it count; install then moves its files up, and can be repeated.
// So a crash leaves either the old state or the new one.
const (
	restoreJob = "restore"
	salvageJob = "salvage"
	upgradeJob = "upgrade"

	stagingSuffix = ".tmp"
	readyDir      = "ready" + stagingSuffix
	// UpgradeDir is the folder in which an upgrade builds the new store.
	UpgradeDir = upgradeJob + stagingSuffix
)

func stagingDir(dir, job string) string { return filepath.Join(dir, job+stagingSuffix) }

// unfinishedJob returns the command that began to make a store in a data folder, or "".
func unfinishedJob(dir string) string {
	for _, job := range [...]string{restoreJob, salvageJob} {
		if exists(stagingDir(dir, job)) {
			return job
		}
	}
	return ""
}

// stage has build make a store, and puts that in the data folder, which must be locked.
func stage(options Options, job string, build func(Options) error) error {
	dir := options.Dir
	options.Dir = stagingDir(dir, job)
	if err := os.MkdirAll(options.Dir, 0o700); err != nil {
		return err
	}
	// The folder itself stays, since it is what shows that the job was begun.
	if err := empty(options.Dir); err != nil {
		return err
	}
	if err := build(options); err != nil {
		return errors.Join(err, os.RemoveAll(options.Dir))
	}
	if err := wholefile.Rename(options.Dir, filepath.Join(dir, readyDir)); err != nil {
		return err
	}
	return install(dir)
}

// stageNew is stage for a data folder that must hold no store.
func stageNew(options Options, job string, build func(Options) error) (err error) {
	held, err := lock(options.Dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, held.Unlock()) }()
	if holdsStore(options.Dir) {
		return fmt.Errorf("%s already holds a store; %s into a new folder", options.Dir, job)
	}
	return stage(options, job, build)
}

// install moves a store that is ready into the data folder, in place of the old one.
func install(dir string) error {
	ready := filepath.Join(dir, readyDir)
	if !exists(ready) {
		return nil
	}
	// The format goes first, so that an older mcpd keeps out of a folder that is half of each.
	if exists(ready, formatFile) {
		if err := wholefile.Rename(filepath.Join(ready, formatFile), filepath.Join(dir, formatFile)); err != nil {
			return err
		}
	}
	entries, err := os.ReadDir(ready)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Name() == lockFile {
			continue
		}
		name := entry.Name()
		if err := replace(filepath.Join(dir, name), filepath.Join(ready, name), entry.IsDir()); err != nil {
			return err
		}
	}
	return errors.Join(
		os.RemoveAll(stagingDir(dir, restoreJob)), os.RemoveAll(stagingDir(dir, salvageJob)), os.RemoveAll(ready))
}

func replace(old, next string, isFolder bool) error {
	// The old folder may be a link, whose files would otherwise stay where no purge reaches them.
	if isFolder && exists(old) {
		if err := errors.Join(empty(old), os.Remove(old)); err != nil {
			return err
		}
	}
	return wholefile.Rename(next, old)
}

func empty(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
	}
	return err
}

// withStore opens a store, lets use have it, and closes it.
func withStore(options Options, use func(*Store) error) error {
	s, err := Open(options)
	if err != nil {
		return err
	}
	return errors.Join(use(s), s.Close())
}

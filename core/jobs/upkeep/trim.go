package upkeep

import (
	"context"
	"errors"

	"github.com/mcpd/mcpd/core"
)

// Shares of the cap. Trimming starts below it, so that ingest seldom has to be refused.
const (
	trimFrom = 0.9
	trimTo   = 0.75
	// maxTrim bounds the share of the data that goes before the folder is measured again.
	maxTrim = 0.25
)

// Trim measures the data folder and, if it nears its cap, expires the oldest data of all projects.
func (k *Keeper) Trim(ctx context.Context) error {
	disk := k.Disk
	crowded := func(used int64) bool { return disk.MaxUsed > 0 && float64(used) >= trimFrom*float64(disk.MaxUsed) }
	used, err := disk.Measure()
	if err == nil && crowded(used) {
		// Nothing expires to make room for what has only yet to be compressed.
		if err = disk.store.Compress(ctx); err == nil {
			used, err = disk.Measure()
		}
	}
	if err != nil || !crowded(used) {
		disk.vainTrims = 0
		return err
	}
	// What is deleted already goes before anything that is not.
	state, err := k.Store.PurgeState(ctx)
	if err != nil {
		return err
	}
	if state.PendingSince != 0 {
		return k.Purge(ctx)
	}
	if disk.vainTrims >= mostVainTrims {
		return errNoRoomGained
	}

	before, err := disk.store.OldestShare(ctx, min(1-trimTo*float64(disk.MaxUsed)/float64(used), maxTrim))
	if err != nil {
		return err
	}
	if err := k.expire(ctx, "disk cap", func(string) core.Time { return before }); err != nil {
		return err
	}
	after, err := disk.Measure()
	disk.vainTrims++
	if used < disk.MaxUsed || after < used {
		disk.vainTrims = 0
	}
	return err
}

// Over the cap nothing new comes in, but one trim can be outweighed by the writes that were under way.
// If the store does not shrink at the next either, more deleting will not help.
const mostVainTrims = 2

var errNoRoomGained = errors.New(
	"expiring the oldest data gave no room back, so no more is expired: raise --max-disk-bytes")

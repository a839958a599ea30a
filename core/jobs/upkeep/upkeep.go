// Package upkeep does a store's chores: it expires old data, purges what was removed, and keeps the
// disk from filling up.
package upkeep

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/core"
)

const (
	retentionInterval = time.Hour
	firstScrub        = time.Hour
	scrubInterval     = 24 * time.Hour
	retryInterval     = time.Minute
	// pollInterval is how soon a removal is noticed, be it this server's or another's.
	pollInterval = 5 * time.Second
)

// Retention says how many days data is kept after it arrived. Zero is for ever.
type Retention struct {
	Days int
	// ByProject overrides Days.
	ByProject map[string]int
}

// DaysFor returns the retention of one project.
func (r Retention) DaysFor(project string) int {
	if days, ok := r.ByProject[project]; ok {
		return days
	}
	return r.Days
}

// Keeper does the chores of one store. Set its fields before the first call.
type Keeper struct {
	Store     core.Store
	Retention Retention
	// PurgeDelay is how long removals are gathered before a purge starts.
	PurgeDelay time.Duration
	// Disk is nil when the data is not on this machine.
	Disk *Disk
	// Forget drops what is remembered of the data outside the store.
	Forget func()
	// Sweep, if set, deletes the documents that are to expire with their runs.
	Sweep func(context.Context) error
	Log   hclog.Logger
}

// Run does the chores until ctx ends. Each has its own loop, so that a long one holds up no other.
func (k *Keeper) Run(ctx context.Context) {
	var chores sync.WaitGroup
	chores.Go(func() {
		k.repeat(ctx, "retention", retentionInterval, func(ctx context.Context) error {
			return k.Expire(ctx, core.Now())
		})
	})
	chores.Go(func() { k.repeat(ctx, "purge", k.purgePoll(), k.purgeIfDue) })
	if k.Disk != nil {
		chores.Go(func() { k.repeat(ctx, "disk", diskInterval, k.Trim) })
		chores.Go(func() { k.scrubDaily(ctx) })
	}
	chores.Wait()
}

// scrubDaily finds damage while a backup from before it may still exist.
func (k *Keeper) scrubDaily(ctx context.Context) {
	for wait := firstScrub; ; wait = scrubInterval {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		if err := k.Disk.store.Scrub(ctx); err != nil && ctx.Err() == nil {
			k.Log.Error("the daily check of the store failed", "error", err)
		}
	}
}

// repeat does a chore now and after each interval, unless another server on the store holds it.
func (k *Keeper) repeat(ctx context.Context, name string, interval time.Duration, chore func(context.Context) error) {
	for {
		wait := interval
		mine, err := k.Store.Lease(ctx, name, interval+retryInterval)
		if mine {
			err = chore(ctx)
		}
		if err != nil && ctx.Err() == nil {
			k.Log.Error("a chore failed and will be tried again", "chore", name, "error", err)
			wait = min(10*interval, retryInterval)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

func (k *Keeper) purgePoll() time.Duration {
	return min(max(k.PurgeDelay/2, 100*time.Millisecond), pollInterval)
}

// purgeIfDue starts a purge if the next look would come too late for the promise.
func (k *Keeper) purgeIfDue(ctx context.Context) error {
	state, err := k.Store.PurgeState(ctx)
	if err != nil || state.PendingSince == 0 || state.PendingSince.Add(k.PurgeDelay-k.purgePoll()) > core.Now() {
		return err
	}
	return k.Purge(ctx)
}

// Purge takes the bytes of all that was removed off the disk.
func (k *Keeper) Purge(ctx context.Context) error {
	started := time.Now()
	if err := k.Store.Purge(ctx); err != nil {
		return fmt.Errorf("purge: %w", err)
	}
	k.Log.Info("purged", "took", time.Since(started).Round(time.Millisecond).String())
	return nil
}

// Expire removes what has outlived its project's retention at the time now, and purges it.
func (k *Keeper) Expire(ctx context.Context, now core.Time) error {
	return k.expire(ctx, "retention", func(project string) core.Time {
		days := k.Retention.DaysFor(project)
		if days == 0 {
			return 0
		}
		const day = 24 * time.Hour
		before := now.Add(-time.Duration(days) * day)
		if k.Store.Traits().PartitionDropRetention {
			// Such a store drops a whole day cheaply, and would have to rewrite it for each hour.
			before -= before % core.Time(day)
		}
		return before
	})
}

// expire removes from each project what arrived before its cut-off. One project's failure spares no other.
func (k *Keeper) expire(ctx context.Context, reason string, cutOff func(project string) core.Time) error {
	projects, err := k.Store.Projects(ctx)
	removed := 0
	for _, project := range projects {
		before := cutOff(project)
		if before <= 0 {
			continue
		}
		deleted, failure := k.Store.Expire(ctx, project, before)
		err = errors.Join(err, failure)
		if deleted.Total() > 0 {
			removed += deleted.Total()
			k.Log.Info("expired", "reason", reason, "before", before.String(), "runs", deleted.Traces, "records",
				deleted.Total())
		}
	}
	if removed == 0 {
		return err
	}
	k.Forget()
	if k.Sweep != nil {
		err = errors.Join(err, k.Sweep(ctx))
	}
	return errors.Join(err, k.Purge(ctx))
}

package upkeep

import (
	"cmp"
	"context"
	"errors"
	"slices"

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

	before, err := k.cutOff(ctx, min(1-trimTo*float64(disk.MaxUsed)/float64(used), maxTrim))
	if err != nil {
		return err
	}
	if err := k.expire(ctx, "disk cap", func(string) core.Time { return before }); err != nil {
		return err
	}
	after, err := disk.Measure()
	if disk.vainTrims++; used < disk.MaxUsed || after < used {
		disk.vainTrims = 0
	}
	return err
}

// Over the cap nothing new comes in, but one trim can be outweighed by the writes that were under way.
// If the store does not shrink at the next either, more deleting will not help.
const mostVainTrims = 2

var errNoRoomGained = errors.New("expiring the oldest data gave no room back, so no more is expired: raise --max-disk-bytes")

// arrival is when some records came, and how many.
type arrival struct {
	at      core.Time
	records int
}

// cutOff returns the time before which the given share of all spans and logs arrived.
func (k *Keeper) cutOff(ctx context.Context, share float64) (core.Time, error) {
	projects, err := k.Store.Projects(ctx)
	if err != nil {
		return 0, err
	}
	var arrivals []arrival
	total := 0
	add := func(at core.Time, records int) {
		total += records
		// The rows of one commit share a time.
		if last := len(arrivals) - 1; last >= 0 && arrivals[last].at == at {
			arrivals[last].records += records
			return
		}
		arrivals = append(arrivals, arrival{at, records})
	}
	for _, project := range projects {
		err := errors.Join(
			inArrivalOrder(func(page core.Page) ([]core.Run, error) {
				return k.Store.Runs(ctx, core.RunFilter{Project: project}, page)
			}, func(run *core.Run) { add(run.ReceivedAt, run.SpanCount) }),
			inArrivalOrder(func(page core.Page) ([]core.LogRecord, error) {
				return k.Store.Logs(ctx, core.LogFilter{Target: core.Target{Project: project}}, page)
			}, func(record *core.LogRecord) { add(record.ReceivedAt, 1) }),
		)
		if err != nil {
			return 0, err
		}
	}
	slices.SortFunc(arrivals, func(a, b arrival) int { return cmp.Compare(a.at, b.at) })
	left := share * float64(total)
	for _, a := range arrivals {
		if left -= float64(a.records); left <= 0 {
			return a.at + 1, nil
		}
	}
	return 0, nil
}

func inArrivalOrder[Row any, P interface {
	*Row
	Position(core.Sort) core.Position
}](list func(core.Page) ([]Row, error), visit func(P)) error {
	page := core.Page{Sort: core.SortArrival, Ascending: true, Limit: 1000}
	for {
		rows, err := list(page)
		for i := range rows {
			visit(&rows[i])
		}
		if err != nil || len(rows) < page.Limit {
			return err
		}
		page.After = new(P(&rows[len(rows)-1]).Position(page.Sort))
	}
}

package clickhouse

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	mathrand "math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// ClickHouse has no locks and no compare-and-swap, but it stores only the first insert that carries
// a given token. That is enough for optimistic transactions. A lane's commits are numbered. A
// transaction reads the last number, then whatever else it needs, and inserts all its rows as one
// block, with a row in commits and the next number as its token. Of the servers that try a number,
// ClickHouse keeps one. The others find a stranger's row under it, and start again.
//
// So a transaction that read stale data, was frozen, or is delivered twice cannot do harm: its number
// is taken. Tokens count within a partition, so each commit names the day of the next.

const (
	// keptCommits is how many rows of commits a lane has: each replaces an older one.
	keptCommits = 1024
	// checkedCommits is how many of the last must all be there. A replica may get parts out of order.
	checkedCommits = 32
	// showTimeout is how long a commit may take to show.
	showTimeout = time.Minute
)

var (
	errOvertaken = errors.New("another transaction came first")
	errBehind    = core.Errorf(core.ErrUnavailable, "ClickHouse does not yet show all that was committed; try again")
)

// tip is a lane's last commit.
type tip struct {
	sequence int64
	stamp    core.Time
	// nextDay is the partition of the commit that follows.
	nextDay int64
}

// tips returns errBehind unless every lane's recent commits are all visible.
func (db *database) tips(ctx context.Context, where sql) (map[int]tip, error) {
	tips := map[int]tip{}
	counts := map[int]int64{}
	var lane int64
	var found tip
	query := build("SELECT DISTINCT lane, sequence, version, next_day FROM "+db.relation(commits, "")+
		" AND ? ORDER BY sequence DESC LIMIT ? BY lane", where, int64(checkedCommits))
	err := db.Query(ctx, query, []any{&lane, &found.sequence, (*int64)(&found.stamp), &found.nextDay}, func() error {
		number := int(lane)
		if counts[number] == 0 {
			tips[number] = found
		}
		if found.sequence == tips[number].sequence-counts[number] {
			counts[number]++
		}
		return nil
	})
	for number, last := range tips {
		if err == nil && counts[number] < min(last.sequence, checkedCommits) {
			err = errBehind
		}
	}
	return tips, err
}

func (db *database) Stamps(ctx context.Context, project string) (map[int]core.Time, error) {
	tips, err := db.tips(ctx, db.InProject(project))
	stamps := map[int]core.Time{}
	for number, last := range tips {
		stamps[number] = last.stamp
	}
	return stamps, err
}

// transaction implements sqlstore.Tx by gathering the rows of one insert.
type transaction struct {
	*database
	lane    sqlstore.Lane
	last    tip
	removed map[*sqlstore.Table][]sqlstore.Row
	// isSent says that the insert may have been stored.
	isSent bool
}

func (tx *transaction) ownCommits() sql {
	return build("project = ? AND trace = ?", tx.lane.Project, strconv.Itoa(tx.lane.Number))
}

func (tx *transaction) readTip(ctx context.Context) (tip, error) {
	tips, err := tx.tips(ctx, tx.ownCommits())
	return tips[tx.lane.Number], err
}

func (db *database) Transact(ctx context.Context, lane sqlstore.Lane, work func(sqlstore.Tx) error) error {
	for attempt := 0; ; attempt++ {
		tx := &transaction{database: db, lane: lane, removed: map[*sqlstore.Table][]sqlstore.Row{}}
		var err error
		if tx.last, err = tx.readTip(ctx); err != nil {
			return err
		}
		if err = work(tx); err == nil {
			return nil
		}
		// Without a snapshot, work may also have failed on what another transaction did meanwhile.
		if !errors.Is(err, errOvertaken) {
			now, tipErr := tx.readTip(ctx)
			if tx.isSent || tipErr != nil || now == tx.last {
				return err
			}
		}
		if err := pause(ctx, attempt); err != nil {
			return err
		}
	}
}

// pause waits longer with each attempt, and at random so that rivals do not meet again.
func pause(ctx context.Context, attempt int) error {
	const first, doublings = 4 * time.Millisecond, 6
	select {
	case <-time.After(mathrand.N(first << min(attempt, doublings))):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (tx *transaction) LastStamp() core.Time { return tx.last.stamp }

func (tx *transaction) Remove(ctx context.Context, table *sqlstore.Table, where sql) (int, error) {
	var row sqlstore.Row
	before := len(tx.removed[table])
	query := build("SELECT trace, id, born FROM ? AND lane = ?", tx.From(table, where), int64(tx.lane.Number))
	err := tx.Query(ctx, query, []any{&row.Trace, &row.ID, (*int64)(&row.Born)}, func() error {
		tx.removed[table] = append(tx.removed[table], row)
		return nil
	})
	return len(tx.removed[table]) - before, err
}

func (tx *transaction) Commit(ctx context.Context, commit sqlstore.Commit) error {
	// If the replica that answered was changed on the way, the new one may have lacked something.
	if tx.cluster != "" {
		if now, err := tx.readTip(ctx); err != nil || now != tx.last {
			return errors.Join(err, errOvertaken)
		}
	}
	// No commit names the day of a lane's first, so that goes to day zero. That partition is never
	// dropped, so it must hold no data.
	day := int64(commit.Stamp / nanosecondsInDay)
	if tx.last.sequence == 0 {
		if err := tx.insertCommit(ctx, sqlstore.Commit{}, day); err != nil {
			return err
		}
	}
	return tx.insertCommit(ctx, commit, day)
}

func (tx *transaction) insertCommit(ctx context.Context, commit sqlstore.Commit, nextDay int64) error {
	sequence, name := tx.last.sequence+1, rand.Text()
	rows := map[*sqlstore.Table][]sqlstore.Row{commits: {{
		Key:    sqlstore.Key{Trace: strconv.Itoa(tx.lane.Number), ID: strconv.FormatInt(sequence%keptCommits, 10)},
		Values: []any{sequence, nextDay, core.Now().Go().Unix() + insertSeconds, name},
	}}}
	maps.Copy(rows, commit.Rows)
	for _, id := range commit.Taken {
		rows[receipts] = append(rows[receipts],
			sqlstore.Row{Key: sqlstore.Key{Trace: strconv.Itoa(tx.lane.Number), ID: id}})
	}
	all := &block{columns: slices.Concat(keyColumns, columnsOf(slices.Collect(maps.Keys(rows))))}
	for table, added := range rows {
		all.groups = append(all.groups, tx.group(table, added, commit.Stamp, 0))
	}
	for table, removed := range tx.removed {
		all.groups = append(all.groups, tx.group(table, removed, commit.Stamp, 1))
	}
	token := fmt.Sprintf("%x/%d/%d", tx.lane.Project, tx.lane.Number, sequence)
	tx.isSent = true
	err := tx.insert(ctx, tx.name(rowsTable), token, all)
	if err == nil {
		err = tx.awaitOutcome(ctx, sequence, name)
	}
	if err == nil {
		tx.taken.add(tx.lane, commit.Taken...)
		tx.last = tip{sequence, commit.Stamp, nextDay}
	}
	return err
}

// group gives rows zeros in the columns of other relations, and in all if they are deleted.
func (tx *transaction) group(table *sqlstore.Table, rows []sqlstore.Row, stamp core.Time, deleted int64) rowGroup {
	shared := map[string]any{
		"relation": table.Name, "project": tx.lane.Project, "version": int64(stamp), "deleted": deleted,
		"lane": int64(tx.lane.Number), "day": tx.last.nextDay,
	}
	return rowGroup{len(rows), func(name string) func(int) any {
		value, isShared := shared[name]
		switch place := placeOf(table.Columns, name); {
		case isShared:
			return func(int) any { return value }
		case name == "trace":
			return func(row int) any { return rows[row].Trace }
		case name == "id":
			return func(row int) any { return rows[row].ID }
		case name == "born":
			return func(row int) any { return int64(rows[row].Born) }
		case place >= 0 && deleted == 0:
			return func(row int) any { return rows[row].Values[place] }
		}
		return nil
	}}
}

// awaitOutcome waits until a commit of that number shows, and fails unless it has the name.
func (tx *transaction) awaitOutcome(ctx context.Context, sequence int64, name string) error {
	query := build("SELECT body FROM "+tx.relation(commits, "")+" AND ? AND sequence = ?", tx.ownCommits(), sequence)
	began := time.Now()
	for attempt := 0; time.Since(began) < showTimeout; attempt++ {
		var winner string
		err := tx.Query(ctx, query, []any{&winner}, func() error { return nil })
		switch {
		case err != nil || winner == name:
			return err
		case winner != "":
			return errOvertaken
		}
		if err := pause(ctx, attempt); err != nil {
			return err
		}
	}
	return errBehind
}

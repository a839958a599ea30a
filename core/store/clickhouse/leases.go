package clickhouse

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

const (
	// claimTerm is how long a project stays with a server that has stopped writing to it.
	claimTerm = 30 * time.Second
	// claimMargin is how much of its term a claim must have left when an insert starts.
	claimMargin = 20 * time.Second
)

// claims is the projects that this server writes, and the clock that stamps its writes.
type claims struct {
	// asking lets one goroutine at a time ask for a lease, so that each of its rows is newer than the last.
	asking sync.Mutex

	mu        sync.Mutex
	byProject map[string]claim
	lastStamp core.Time
}

type claim struct {
	// since changes when the claim has lapsed, since another server may then have written.
	since, until time.Time
}

func (c *claims) nextStamp() core.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastStamp = max(c.lastStamp+1, core.Now())
	return c.lastStamp
}

func (c *claims) of(project string) claim {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byProject[project]
}

// set records a claim. Stamps carry on above those of its last holder, whose clock may be ahead.
func (c *claims) set(project string, held claim, lastStamp core.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byProject == nil {
		c.byProject = map[string]claim{}
	}
	c.byProject[project], c.lastStamp = held, max(c.lastStamp, lastStamp)
}

func (c *claims) holdsAny() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for project, held := range c.byProject {
		if time.Until(held.until) > 0 {
			return true
		}
		delete(c.byProject, project)
	}
	return false
}

var errOtherWriter = core.Errorf(core.ErrUnavailable,
	"another server is writing to this project, and on ClickHouse only one may: send there, or wait until it has been idle for %v", claimTerm)

func (db *database) Claim(ctx context.Context, project string) error {
	_, err := db.claim(ctx, project)
	return err
}

func (db *database) claim(ctx context.Context, project string) (claim, error) {
	if held := db.claims.of(project); project == "" || time.Until(held.until) > claimMargin {
		return held, nil
	}
	db.claims.asking.Lock()
	defer db.claims.asking.Unlock()
	held, asked := db.claims.of(project), time.Now()
	if held.until.Sub(asked) > claimMargin {
		return held, nil
	}
	granted, lastStamp, err := db.ask(ctx, "write/"+project, claimTerm)
	if err != nil {
		return claim{}, err
	}
	if !granted {
		return claim{}, errOtherWriter
	}
	if time.Until(held.until) <= 0 {
		held.since = asked
	}
	held.until = asked.Add(claimTerm)
	db.claims.set(project, held, lastStamp)
	return held, nil
}

// stillClaims fails unless the project has been this server's since a write began to read it.
func (db *database) stillClaims(ctx context.Context, project string, began claim) error {
	held, err := db.claim(ctx, project)
	if err == nil && !held.since.Equal(began.since) {
		return core.Errorf(core.ErrUnavailable, "a write took so long that another server may have written to its project; try again")
	}
	return err
}

// keepClaims renews claims until stop is called, so that no other server starts on a project while
// a slow insert is still to land in it.
func (db *database) keepClaims(ctx context.Context, projects map[string]claim) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(time.Second):
			}
			for project := range projects {
				_ = db.Claim(ctx, project) // there are many more tries before it runs out
			}
		}
	})
	return func() {
		cancel()
		renewing.Wait()
	}
}

// Lease grants every job to a server that is writing. Only that server can do a job for its own
// projects, and no other can do it twice, so a reader that held the lease would only stop the work.
func (db *database) Lease(ctx context.Context, job string, term time.Duration) (bool, error) {
	if db.claims.holdsAny() {
		return true, nil
	}
	db.claims.asking.Lock()
	defer db.claims.asking.Unlock()
	granted, _, err := db.ask(ctx, "job/"+job, term)
	return granted, err
}

// standing is what the rows of a lease say, by ClickHouse's clock.
type standing struct {
	now, ownUntil, othersUntil, othersStamp int64
}

func (db *database) standing(ctx context.Context, lease string) (s standing, err error) {
	query := build(`SELECT toUnixTimestamp64Nano(now64(9)), maxIf(until, id = ?), maxIf(until, id <> ?), maxIf(last_stamp, id <> ?)
		FROM ?`, db.holder, db.holder, db.holder, db.From(leaseTable, build("project = '' AND trace = ?", lease)))
	err = db.client.Query(ctx, query, []any{&s.now, &s.ownUntil, &s.othersUntil, &s.othersStamp}, func() error { return nil })
	return s, err
}

// ask takes or renews a lease without compare-and-swap: a server writes its own row, and has the
// lease if it then sees no other. Of two that ask at once, at least one sees the other and withdraws.
// It also returns a bound on the stamps that earlier holders gave.
func (db *database) ask(ctx context.Context, lease string, term time.Duration) (bool, core.Time, error) {
	before, err := db.standing(ctx, lease)
	if err != nil || before.othersUntil > before.now && before.ownUntil <= before.now {
		return false, 0, err
	}
	if err := db.insert(ctx, rand.Text(), db.leaseRow(nil, lease, before.now+int64(term), term)); err != nil {
		return false, 0, err
	}
	after, err := db.standing(ctx, lease)
	if err != nil {
		return false, 0, err
	}
	// A rival cannot have won against a row that never lapsed.
	if before.ownUntil > after.now {
		return true, 0, nil
	}
	if after.othersUntil > after.now {
		return false, 0, db.insert(ctx, rand.Text(), db.leaseRow(nil, lease, 0, 0))
	}
	return true, core.Time(after.othersStamp), nil
}

func (db *database) leaseRow(out []byte, lease string, until int64, term time.Duration) []byte {
	stamp := db.claims.nextStamp()
	row := sqlstore.Row{Key: sqlstore.Key{Trace: lease, ID: db.holder}, Values: []any{until, int64(stamp.Add(term))}}
	return appendRow(out, leaseTable, row, stamp, 0)
}

func (db *database) releaseAll(ctx context.Context) error {
	db.claims.mu.Lock()
	clear(db.claims.byProject)
	db.claims.mu.Unlock()

	var lease string
	var rows []byte
	query := build("SELECT trace FROM ?", db.From(leaseTable, build("project = '' AND id = ? AND until > 0", db.holder)))
	err := db.client.Query(ctx, query, []any{&lease}, func() error {
		rows = db.leaseRow(rows, lease, 0, 0)
		return nil
	})
	if err != nil {
		return err
	}
	return db.insert(ctx, rand.Text(), rows)
}

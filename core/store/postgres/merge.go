package postgres

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/postgres/postings"
)

const (
	// mostSegmentBytes ends a segment's growth, so that a merge or a purge takes seconds.
	mostSegmentBytes = 256 << 20
	// mostSegmentNumbers ends the growth of one whose rows expire as fast as it gains them.
	mostSegmentNumbers = 1 << 25
	// mostSources and pagesRead bound a merge's memory.
	mostSources = 32
	pagesRead   = 500
)

// textIndex is the segments of one project's rows in one table.
type textIndex struct{ project, relation string }

// textIndexes returns each index's segments, oldest first.
func textIndexes(ctx context.Context, tx *querier, where sql) (map[textIndex][]segment, error) {
	indexes := map[textIndex][]segment{}
	var x textIndex
	var s segment
	query := build("SELECT project, relation, id, start, stop, rows, bytes FROM segments WHERE ? "+
		"ORDER BY project, relation, stop", where)
	into := []any{&x.project, &x.relation, &s.id, &s.start, &s.stop, &s.rows, &s.bytes}
	return indexes, tx.Query(ctx, query, into, func() error {
		indexes[x] = append(indexes[x], s)
		return nil
	})
}

// outgrown returns the segments from the first that is no larger than all those after it. Merging them
// keeps the number of segments, and how often a posting is written, to the logarithm of the size.
func outgrown(segments []segment) []segment {
	var later int64
	first, end := len(segments), len(segments)
	for i, s := range slices.Backward(segments) {
		if s.bytes+later > mostSegmentBytes || segments[end-1].stop-s.start > mostSegmentNumbers {
			if first < end {
				break
			}
			first, end, later = i+1, i+1, 0 // those after it need nothing, but older ones may
		}
		if s.bytes <= later && i < end-1 {
			first = i
		}
		later += s.bytes
	}
	return segments[first:min(end, first+mostSources)]
}

// mergeSegments keeps searches quick. With purging it also leaves no posting of a row that has gone.
func (db *database) mergeSegments(ctx context.Context, purging bool) error {
	var indexes map[textIndex][]segment
	err := db.within(ctx, beginReading, func(tx *querier) (err error) {
		indexes, err = textIndexes(ctx, tx, build("true"))
		return err
	})
	for x, segments := range indexes {
		// A damaged index must not hold up the others.
		failure := db.mergeIndex(ctx, x, segments, purging)
		if err = cmp.Or(err, failure); failure != nil && !errors.Is(failure, core.ErrDamaged) {
			break
		}
	}
	return err
}

func (db *database) mergeIndex(ctx context.Context, x textIndex, segments []segment, purging bool) (err error) {
	// Neither loop goes past the segments that are there now, so ingest cannot keep them going.
	end := segments[len(segments)-1].stop
	for isDue := len(outgrown(segments)) > 0; isDue && err == nil; {
		isDue, err = db.replace(ctx, x, end, func(_ *querier, now []segment) ([]segment, error) {
			return outgrown(now), nil
		})
	}
	for isDue, from := purging, int64(0); isDue && err == nil; {
		isDue, err = db.replace(ctx, x, end, func(tx *querier, now []segment) ([]segment, error) {
			return x.nextWithDead(ctx, tx, now, &from)
		})
	}
	return err
}

// nextWithDead returns the first segment past a number that has lost rows, and moves the number past it.
func (x textIndex) nextWithDead(ctx context.Context, tx *querier, segments []segment, from *int64) ([]segment, error) {
	for _, s := range segments {
		if s.stop <= *from {
			continue
		}
		*from = s.stop
		var live int64
		query := x.selectRows("count(*)", s.start, s.stop)
		if err := tx.Query(ctx, query, []any{&live}, func() error { return nil }); err != nil || live < s.rows {
			return []segment{s}, err
		}
	}
	return nil, nil
}

func (x textIndex) selectRows(columns string, start, stop int64) sql {
	return build("SELECT "+columns+" FROM "+x.relation+" WHERE project = (SELECT ?) AND number >= ? AND number < ?",
		x.project, start, stop)
}

// replace merges the segments that choose picks among those that start before end, and reports whether it
// picked any. Merges take turns, but neither commits nor searches wait for them.
func (db *database) replace(
	ctx context.Context, x textIndex, end int64, choose func(*querier, []segment) ([]segment, error),
) (replaced bool, err error) {
	err = db.within(ctx, beginWriting, func(tx *querier) error {
		batch := tx.batch()
		batch.Queue("SELECT pg_advisory_xact_lock($1, $2)", mergeLock, lockOf(x.project))
		if err := tx.send(ctx, batch); err != nil {
			return err
		}
		own := build("project = ? AND relation = convert_from(?, 'UTF8') AND start < ?", x.project, x.relation, end)
		indexes, err := textIndexes(ctx, tx, own)
		if err != nil {
			return err
		}
		sources, err := choose(tx, indexes[x])
		if replaced = len(sources) > 0; err != nil || !replaced {
			return err
		}
		if err := x.merge(ctx, tx, sources); err != nil {
			return err
		}
		return tx.commit(ctx)
	})
	return replaced, err
}

func (x textIndex) merge(ctx context.Context, tx *querier, segments []segment) error {
	merged := segment{start: segments[0].start, stop: segments[len(segments)-1].stop}
	isLive := make([]bool, merged.stop-merged.start)
	var number int64
	err := tx.Query(ctx, x.selectRows("number", merged.start, merged.stop), []any{&number}, func() error {
		isLive[number-merged.start] = true
		merged.rows++
		return nil
	})
	if err == nil {
		err = classify(ctx, tx.QueryRow(ctx, "SELECT nextval('segments_id_seq')").Scan(&merged.id))
	}
	if err != nil {
		return err
	}
	var ids []int64
	var sources []postings.Source
	for _, s := range segments {
		ids = append(ids, s.id)
		sources = append(sources, sourceOf(ctx, tx, s))
	}
	err = postings.Merge(sources, isLive, func(pages []postings.Page) error {
		merged.bytes += sizeOf(pages)
		return classify(ctx, copyPages(ctx, tx.Conn, merged.id, pages))
	})
	if err != nil {
		return err
	}
	batch := tx.batch()
	batch.Queue("DELETE FROM postings WHERE segment = ANY($1)", ids)
	batch.Queue("DELETE FROM segments WHERE project = $1 AND id = ANY($2)", []byte(x.project), ids)
	if merged.rows > 0 {
		batch.Queue("INSERT INTO segments VALUES ($1, $2, $3, $4, $5, $6, $7)",
			merged.id, []byte(x.project), x.relation, merged.start, merged.stop, merged.rows, merged.bytes)
	}
	return tx.send(ctx, batch)
}

func sourceOf(ctx context.Context, tx *querier, s segment) postings.Source {
	var last string
	var body []byte
	return postings.Source{Start: s.start, Next: func() (bodies [][]byte, err error) {
		query := build("SELECT last_term, body FROM postings WHERE segment = ? AND last_term > ? "+
			"ORDER BY last_term LIMIT ?", s.id, last, int64(pagesRead))
		err = tx.Query(ctx, query, []any{&last, &body}, func() error {
			bodies = append(bodies, body)
			return nil
		})
		return bodies, err
	}}
}

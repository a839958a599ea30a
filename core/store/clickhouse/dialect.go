package clickhouse

import (
	"fmt"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

type sql = sqlstore.SQL

var build = sqlstore.Build

// dialect implements sqlstore.Dialect.
type dialect struct{ database, cluster string }

func (dialect) Seeks() bool { return false }

func (d dialect) From(table *sqlstore.Table, where sql) sql {
	return build(d.table()+" FINAL WHERE relation = '"+table.Name+"' AND ?", where)
}

func (dialect) InProject(project string) sql { return build("project = ?", project) }

func (dialect) OneOf(column string, values []string) sql { return build(column+" IN ?", values) }

// OneOfKeys repeats the traces by themselves for the sake of the primary index.
func (dialect) OneOfKeys(traces, ids []string) sql {
	return build("trace IN ? AND (trace, id) IN arrayZip(?, ?)", traces, traces, ids)
}

func (dialect) HasAny(column string, hashes sqlstore.Hashes) sql {
	return build("hasAny("+column+", ?)", hashes)
}

func (dialect) HasAll(column string, hashes sqlstore.Hashes) sql {
	return build("hasAll("+column+", ?)", hashes)
}

func (dialect) IndexOf(column string, value any) sql { return build("indexOf("+column+", ?)", value) }

func (dialect) EachIndex(column string) sql {
	return build("ARRAY JOIN arrayEnumerate(" + column + ") AS i")
}

func (dialect) SpansWith(terms sqlstore.Hashes) sql {
	return build("arrayReduce('groupBitAnd', arrayFilter((mask, term) -> term IN ?, masks, terms))", terms)
}

func (d dialect) SpanAmong(passages, mask sql) sql {
	return build("(trace, passage, span_bit) IN (SELECT trace, id, arrayJoin(bitmaskToArray(?)) FROM ?)", mask, d.From(sqlstore.Passages, passages))
}

func (dialect) Greatest(column string) sql { return build("coalesce(max(" + column + "), '')") }

func (dialect) Percentile(column string, percent int) sql {
	return build(fmt.Sprintf("arraySort(groupArray(%[1]s))[intDiv(count(%[1]s) * %[2]d + 99, 100)]", column, percent))
}

func (d dialect) Projects() sql {
	return build("SELECT DISTINCT project FROM " + d.table() + " WHERE relation = 'traces'")
}

func (d dialect) Discover(project, key, low, high string, limit int64) sql {
	wanted := build("project = ? AND label_key = ? AND label_value >= ? AND label_value < ?", project, key, low, high)
	return build("SELECT label_value, max(received_at) FROM ? GROUP BY label_value ORDER BY label_value LIMIT ?", d.From(sqlstore.Sightings, wanted), limit)
}

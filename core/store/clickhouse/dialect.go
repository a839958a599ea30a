package clickhouse

import (
	"context"
	"fmt"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

type sql = sqlstore.SQL

var build = sqlstore.Build

// dialect implements sqlstore.Dialect.
type dialect struct {
	database, cluster string
	// isFormer says that it reads the table of schema 1.
	isFormer bool
}

func (dialect) Seeks() bool { return false }

// relation is what follows FROM for every version of a relation's rows.
func (d dialect) relation(table *sqlstore.Table, modifier string) string {
	name, relation := rowsTable, table.Name
	if d.isFormer {
		name = formerTable
	}
	if d.isFormer && table == sqlstore.States {
		relation = "state"
	}
	return d.name(name) + modifier + " WHERE relation = '" + relation + "'"
}

func (d dialect) From(table *sqlstore.Table, where sql) sql {
	return build(d.relation(table, " FINAL")+" AND ?", where)
}

// Gather reads the table once. So few rows are not worth dividing among threads.
func (d dialect) Gather(sources []sqlstore.Source, columns []sqlstore.Column, where sql) sql {
	var relations []string
	var wanted []sql
	for _, source := range sources {
		relations = append(relations, source.Table.Name)
		wanted = append(wanted, build("relation = ? AND ?", source.Table.Name, source.Where))
	}
	var list string
	for _, column := range columns {
		list += ", " + column.Name
	}
	return build("SELECT toInt64(indexOf(?, relation) - 1)"+list+" FROM "+d.name(rowsTable)+
		" FINAL WHERE relation IN ? AND ? AND (?) SETTINGS split_intersecting_parts_ranges_into_layers_final = 0",
		relations, relations, where, sqlstore.Join(" OR ", wanted))
}

func (d dialect) Inbox() string { return d.name(inboxTable) }

func (dialect) InProject(project string) sql { return build("project = ?", project) }

func (dialect) OneOf(column string, values []string) sql { return build(column+" IN ?", values) }

// OneOfKeys repeats the traces by themselves for the sake of the primary index.
func (dialect) OneOfKeys(traces, ids []string) sql {
	return build("trace IN ? AND (trace, id) IN arrayZip(?, ?)", traces, traces, ids)
}

func (dialect) AcrossTraces(value string, subquery sql) sql {
	return build(value+" GLOBAL IN (?)", subquery)
}

func (dialect) HasAny(column string, hashes sqlstore.Hashes) sql {
	return build("hasAny("+column+", ?)", hashes)
}

func (dialect) IndexOf(column string, value any) sql { return build("indexOf("+column+", ?)", value) }

func (dialect) EachIndex(column string) sql {
	return build("ARRAY JOIN arrayEnumerate(" + column + ") AS i")
}

func (dialect) EachValue(key, name string) sql {
	return build("LEFT ARRAY JOIN arrayFilter((value, key) -> key = ?, label_values, label_keys) AS "+name, key)
}

func (dialect) Holds(anyOf ...sqlstore.Wanted) sql { return sqlstore.JoinEach(" OR ", anyOf, holds) }

// holds asks for the terms that have no alternative together, in one pass over the row's.
func holds(wanted sqlstore.Wanted) sql {
	var each []sqlstore.Term
	var all []sql
	for _, anyOf := range wanted {
		if len(anyOf) == 1 {
			each = append(each, anyOf[0])
		} else {
			all = append(all, build("hasAny(terms, ?)", anyOf))
		}
	}
	if len(each) > 0 {
		all = append(all, build("hasAll(terms, ?)", each))
	}
	return sqlstore.Join(" AND ", all)
}

func (dialect) Candidates(
	context.Context, sqlstore.Querier, *sqlstore.Table, string, int64, ...sqlstore.Wanted,
) (sql, int, error) {
	return build("1 = 1"), sqlstore.Uncounted, nil
}

// fromHolders is From for a query that reads the terms of the few rows which the index finds. FINAL
// would read those of all rows, so it only says which versions are current. A row may come twice.
func (d dialect) fromHolders(table *sqlstore.Table, where sql) sql {
	return build(d.relation(table, "")+" AND ? AND (trace, id, version) IN (SELECT trace, id, version FROM ?)",
		where, d.From(table, where))
}

func (d dialect) Meeting(where sql, terms []sqlstore.Term) sql {
	places := build("arrayFilter((place, term) -> term IN ?, arrayEnumerate(terms), terms)", terms)
	masks := build("arrayMap(place -> masks[arrayCount(start -> start <= place, starts)], ?)", places)
	return build("SELECT trace, id, arrayReduce('groupBitAnd', ?) AS mask FROM ? AND mask <> 0",
		masks, d.fromHolders(sqlstore.Passages, where))
}

func (dialect) SpanAmong(meeting sql) sql {
	return build("(trace, passage, span_bit) IN (SELECT trace, id, arrayJoin(bitmaskToArray(mask)) FROM (?))", meeting)
}

func (d dialect) Holders(
	_ context.Context, _ sqlstore.Querier, table *sqlstore.Table, project string, terms []sqlstore.Term,
) (sql, error) {
	holders := d.fromHolders(table, build("? AND ?", d.InProject(project), d.Holds(sqlstore.Wanted{terms})))
	return build("SELECT trace, id, arrayFilter(held -> held IN ?, terms) FROM ?", terms, holders), nil
}

func (dialect) Greatest(column string) sql { return build("coalesce(max(" + column + "), '')") }

func (dialect) Percentile(column string, percent int) sql {
	return build(fmt.Sprintf("arraySort(groupArray(%[1]s))[intDiv(count(%[1]s) * %[2]d + 99, 100)]", column, percent))
}

func (dialect) WideSum(column string) sql { return build("sum(toInt128(" + column + "))") }

func (dialect) RoundDown(value sql, bounds []int64) sql {
	return build("if(? < ?, toInt64(0), roundDown(?, ?))", value, bounds[0], value, bounds)
}

func (d dialect) Projects(table *sqlstore.Table) sql {
	return build("SELECT DISTINCT project FROM " + d.relation(table, ""))
}

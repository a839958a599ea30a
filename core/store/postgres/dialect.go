package postgres

import (
	"fmt"
	"slices"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

type sql = sqlstore.SQL

var build = sqlstore.Build

// dialect implements sqlstore.Dialect.
type dialect struct {
	// prefix begins the tables' names.
	prefix string
}

func (dialect) Seeks() bool { return true }

func (d dialect) From(table *sqlstore.Table, where sql) sql {
	return build(d.prefix+table.Name+" WHERE ?", where)
}

func (d dialect) Gather(sources []sqlstore.Source, columns []sqlstore.Column, where sql) sql {
	selects := make([]sql, len(sources))
	for place, source := range sources {
		list := fmt.Sprintf("%d::bigint", place)
		for _, column := range columns {
			if column.Name == "trace" || column.Name == "id" || slices.Contains(source.Table.Columns, column) {
				list += ", " + column.Name
			} else {
				list += ", " + zeroOf(column.Type) + "::" + typeNames[column.Type]
			}
		}
		selects[place] = build("SELECT "+list+" FROM ? AND ?", d.From(source.Table, where), source.Where)
	}
	return sqlstore.Join(" UNION ALL ", selects)
}

func (dialect) Inbox() string { return "inbox" }

// InProject hides the name from the planner: see seedStatistics.
func (dialect) InProject(project string) sql { return build("project = (SELECT ?)", project) }

func (dialect) OneOf(column string, values []string) sql { return build(column+" = ANY(?)", values) }

func (dialect) OneOfKeys(traces, ids []string) sql {
	return build("(trace, id) IN (SELECT * FROM unnest(?, ?))", traces, ids)
}

func (dialect) AcrossTraces(value string, subquery sql) sql { return build(value+" IN (?)", subquery) }

func (dialect) HasAny(column string, hashes sqlstore.Hashes) sql {
	return build(column+" && ?", hashes)
}

func (dialect) IndexOf(column string, value any) sql {
	return build("coalesce(array_position("+column+", ?), 0)", value)
}

func (dialect) EachIndex(column string) sql {
	return build("CROSS JOIN generate_subscripts(" + column + ", 1) AS i")
}

func (dialect) EachValue(key, name string) sql {
	return build(fmt.Sprintf(`LEFT JOIN LATERAL (
		SELECT %[1]s FROM unnest(label_keys, label_values) AS labels (key, %[1]s) WHERE key = ?
	) AS %[1]ss ON true`, name), key)
}

// ownTerms is a row's terms, read from storage once however often they are searched.
const ownTerms = "(SELECT terms || '' AS terms OFFSET 0) AS own"

// Holds looks for a term's bytes. They are found astride two terms about once in a hundred billion rows.
func (dialect) Holds(anyOf ...sqlstore.Wanted) sql {
	holds := sqlstore.JoinEach(" OR ", anyOf, func(wanted sqlstore.Wanted) sql {
		return sqlstore.JoinEach(" AND ", wanted, func(terms []sqlstore.Term) sql {
			return sqlstore.JoinEach(" OR ", terms, func(term sqlstore.Term) sql {
				return build("position(? IN terms) > 0", string(term.AppendTo(nil)))
			})
		})
	})
	return build("(SELECT ? FROM "+ownTerms+")", holds)
}

func (dialect) Meeting(where sql, terms []sqlstore.Term) sql {
	place := fmt.Sprintf("(position(term IN terms)::bigint + %[1]d - 1) / %[1]d", sqlstore.TermBytes)
	return build(`SELECT * FROM (SELECT trace, id, (
			SELECT bit_and(coalesce(masks[width_bucket(`+place+`, starts)], 0)) FROM `+ownTerms+`, unnest(?) AS term
		) AS mask FROM passages WHERE ? OFFSET 0) AS masked WHERE mask <> 0`, terms, where)
}

func (dialect) SpanAmong(meeting sql) sql {
	return build(`(trace, passage, span_bit) IN (
		SELECT trace, id, 1::bigint << place FROM (?) AS meeting,
			generate_series(0, 62 - (position('1' IN mask::bit(63)::text) - 1)) AS place
		WHERE (mask >> place) & 1 = 1)`, meeting)
}

func (dialect) WideSum(column string) sql { return build("coalesce(sum(" + column + "), 0)") }

func (dialect) RoundDown(value sql, bounds []int64) sql {
	return build("coalesce((?)[width_bucket(?, ?)], 0)", bounds, value, bounds)
}

// Greatest goes by way of hexadecimal, since there is no max of bytea before version 18.
func (dialect) Greatest(column string) sql {
	return build(`decode(coalesce(max(encode(` + column + `, 'hex') COLLATE "C"), ''), 'hex')`)
}

// Percentile works out the rank in integers, where percentile_disc would round a product of floats.
func (dialect) Percentile(column string, percent int) sql {
	return build(fmt.Sprintf("(array_agg(%[1]s ORDER BY %[1]s))[(count(%[1]s) * %[2]d + 99) / 100]", column, percent))
}

// Projects hops from each project to the next in the index, however many rows they have.
func (d dialect) Projects(table *sqlstore.Table) sql {
	return build(fmt.Sprintf(`WITH RECURSIVE found AS (
			SELECT (SELECT project FROM %[1]s ORDER BY project LIMIT 1) AS name
			UNION ALL
			SELECT (SELECT project FROM %[1]s WHERE project > name ORDER BY project LIMIT 1)
			FROM found WHERE name IS NOT NULL
		) SELECT name FROM found WHERE name IS NOT NULL`, d.prefix+table.Name))
}

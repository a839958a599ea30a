package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

const formerPrefix = "former_"

// formerTables are those of schema 1 that an upgrade reads.
var formerTables = []string{"traces", "spans", "blocks", "logs", "points", "scores", "feedback", "facets", "audit"}

// setFormerAside frees the names of schema 1. What can be worked out again goes at once, to make room.
func setFormerAside() string {
	ddl := `CREATE TABLE former_states AS SELECT ''::bytea AS project, key AS trace, value AS body FROM state
		WHERE value IS NOT NULL;
		DROP TABLE runs, passages, sightings, removals, state, leases, mcpd_schema;
		DROP FUNCTION spans_with, next_stamp;
		DROP SEQUENCE clock;`
	for _, name := range formerTables {
		ddl += fmt.Sprintf("ALTER TABLE %[1]s RENAME TO former_%[1]s;", name)
	}
	return ddl + `DO $$ DECLARE name text; BEGIN
		FOR name IN SELECT indexname FROM pg_indexes WHERE schemaname = current_schema()
			AND starts_with(tablename, 'former_') LOOP
			EXECUTE format('ALTER INDEX %I RENAME TO %I', name, 'former_' || name);
		END LOOP;
	END $$;`
}

const copyFormerKeys = `INSERT INTO ingest_keys SELECT trace, to_timestamp(received_at / 1e9) FROM former_traces
	WHERE project = '';`

func (db *database) Former(ctx context.Context) (sqlstore.Dialect, error) {
	var exists bool
	if err := db.pool.QueryRow(ctx, hasTable, "former_traces").Scan(&exists); !exists {
		return nil, classify(ctx, err)
	}
	return dialect{formerPrefix}, nil
}

func (db *database) DropFormer(ctx context.Context) error {
	_, err := db.pool.Exec(ctx, "DROP TABLE IF EXISTS former_states, former_"+strings.Join(formerTables, ", former_"))
	return classify(ctx, err)
}

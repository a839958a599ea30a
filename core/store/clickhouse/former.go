package clickhouse

import (
	"context"
	"fmt"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

func (db *database) Former(ctx context.Context) (sqlstore.Dialect, error) {
	engine, comment, err := db.describe(ctx, formerTable)
	if err != nil || engine == "" || comment != "1" {
		return nil, err
	}
	return dialect{db.database, db.cluster, true}, nil
}

// DropFormer first copies the ingest keys, which schema 1 kept as traces without a project.
func (db *database) DropFormer(ctx context.Context) error {
	former := dialect{db.database, db.cluster, true}
	statements := []sql{
		build("INSERT INTO "+db.name(keysTable)+" SELECT trace, toDateTime(intDiv(received_at, 1000000000)) FROM ?",
			former.From(sqlstore.Traces, db.InProject(""))),
		build("DROP TABLE IF EXISTS " + db.name(formerTable) + db.onCluster() + " SYNC"),
		build("DROP TABLE IF EXISTS " + db.storage(formerTable) + db.onCluster() + " SYNC"),
	}
	for _, statement := range statements {
		if err := db.exec(ctx, statement); err != nil {
			return fmt.Errorf("drop %s: %w", db.name(formerTable), err)
		}
	}
	return nil
}

package types

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/native"
)

// IngestReceipt says what became of a request's records.
type IngestReceipt struct {
	Accepted  int                `json:"accepted"`
	Rejected  int                `json:"rejected" doc:"Records that can never be stored."`
	Duplicate int                `json:"duplicate" doc:"Records of batches whose ingest_key was written before."`
	Errors    []native.Rejection `json:"errors,omitempty" doc:"The first 100 rejections."`
}

// PurgeStatus says whether deleted data is still in the store's files.
type PurgeStatus struct {
	Pending bool `json:"pending" doc:"Something has been deleted and not yet purged."`
	core.PurgeState
	StartsBy core.Time `json:"starts_by,omitzero" doc:"The latest time at which the pending purge starts."`
}

// TraceDeletion is what deleting a run removed.
type TraceDeletion struct {
	Records        int         `json:"deleted" doc:"The run's row, spans, logs, metric points, scores and feedback together."`
	DeletesPending bool        `json:"deletes_pending" doc:"The backend applies the delete after this reply, and the counts say what matched."`
	Purge          PurgeStatus `json:"purge"`
}

// SubjectErasure is what erasing a user removed.
type SubjectErasure struct {
	Project string `json:"project"`
	core.Deleted
	TraceDeletion
	Subject                string `json:"subject" doc:"What the audit log calls this user: a keyed hash."`
	UnmatchableIdentifiers int    `json:"unmatchable_identifiers" doc:"How many keys to imported pseudonyms this server lacks. Unless it is 0, records of the user may remain."`
	Note                   string `json:"note,omitzero"`
}

// StoreCheck is what reading the whole store found.
type StoreCheck struct {
	Sound   bool   `json:"sound"`
	Problem string `json:"problem,omitzero"`
}

// Reredaction is what applying today's rules to stored data did.
type Reredaction struct {
	Rewritten int         `json:"rewritten" doc:"Runs, and groups of records outside any run, that were written anew."`
	Purge     PurgeStatus `json:"purge"`
}

// AuditList is a page of the audit log.
type AuditList struct {
	Entries []core.AuditEntry `json:"entries"`
	Page    Page              `json:"page"`
}

// Health is the answer to a probe.
type Health struct {
	Status        string `json:"status" doc:"ok, or degraded."`
	Version       string `json:"version"`
	SpecVersion   string `json:"spec_version"`
	UptimeSeconds int64  `json:"uptime_seconds"`
	Storage       string `json:"storage"`
	Detail        string `json:"detail,omitzero" doc:"What is wrong."`
}

// PseudonymKeys are the secrets behind a store's pseudonyms.
type PseudonymKeys struct {
	Keys []string `json:"keys" doc:"The store's own, then those that it adopted."`
}

// PseudonymKeyIDs names the keys that a store has.
type PseudonymKeyIDs struct {
	IDs []string `json:"ids" doc:"As an export's pseudonym_keys names them."`
}

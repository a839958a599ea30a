package core

// Case is one test of a dataset.
type Case struct {
	ID       string  `json:"id,omitzero" doc:"Without one, it gets a hash of its content."`
	Input    Payload `json:"input"`
	Expected Payload `json:"expected,omitzero"`
	Metadata Payload `json:"metadata,omitzero"`
	TraceID  TraceID `json:"trace_id,omitzero"`
}

// The run of a case says which case it was in its metadata, under these keys. So an experiment is
// nothing but runs, and any filter can name them. The prefix keeps them apart from a program's own.
const (
	CaseDatasetKey = "eval_dataset"
	CaseIDKey      = "eval_case"
	// CaseVersionKey holds a hash of the case's content. Only runs of the same version are paired.
	CaseVersionKey = "eval_version"
	// CaseFailedKey says whether the program gave no answer. The run's status would also count a
	// step from which the program recovered.
	CaseFailedKey = "eval_failed"
	// CaseSourceKey holds the run that the case was made from, whose deletion takes this run along.
	CaseSourceKey = "eval_source"
)

// EvaluationEnvironment is the environment of the runs of cases.
const EvaluationEnvironment = "evaluation"

// Meta returns the run's first value under a key of its metadata, or "".
func (r *Run) Meta(key string) string {
	if labels := LabelsOf(r.Labels, MetaPrefix+key); len(labels) > 0 {
		return labels[0].Value
	}
	return ""
}

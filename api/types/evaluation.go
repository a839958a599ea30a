package types

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/dataset"
	"github.com/mcpd/mcpd/core/jobs/experiment"
)

// DatasetList is a project's datasets, by name.
type DatasetList struct {
	Datasets []dataset.Dataset `json:"datasets"`
}

// CaseList is a page of a dataset's cases.
type CaseList struct {
	Cases []dataset.Case `json:"cases"`
	Page  Page           `json:"page"`
}

// SaveCasesRequest is cases to add or replace.
type SaveCasesRequest struct {
	Cases []core.Case `json:"cases"`
}

// AddRunsRequest narrows the runs that the filters select.
type AddRunsRequest struct {
	TraceIDs []core.TraceID `json:"trace_ids,omitempty" doc:"Only these runs."`
	Limit    int            `json:"limit,omitzero" doc:"Only so many, the newest. Without it, more than 10,000 runs are refused."`
}

// CaseDeletion counts the cases that were removed.
type CaseDeletion struct {
	Deleted int `json:"deleted"`
}

// ExperimentList is a project's experiments, the latest first.
type ExperimentList struct {
	Experiments []experiment.Experiment `json:"experiments"`
}

// StartExperimentRequest is an experiment to begin or resume.
type StartExperimentRequest struct {
	experiment.Plan
	Baseline string `json:"baseline,omitzero" doc:"The experiment that it will be compared with, which is checked now."`
	Replace  bool   `json:"replace,omitzero" doc:"Delete the runs that an experiment of this id has recorded, and start afresh."`
}

// RecordResultsRequest is the results of some trials.
type RecordResultsRequest struct {
	Results []experiment.Result `json:"results"`
}

// ResultReceipt counts the results that were stored.
type ResultReceipt struct {
	Recorded int `json:"recorded" doc:"A result is passed over if its case was changed or removed meanwhile."`
}

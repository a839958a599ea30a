package types

import "github.com/mcpd/mcpd/core"

// Capability is a key of the capabilities reply that a request can need.
type Capability string

// Capabilities that a request can need. The first three are also the abilities of plugins.
const (
	CapRedaction    Capability = "redaction"
	CapScoring      Capability = "scoring"
	CapCustomFacets Capability = "custom_facets"
	CapAlerts       Capability = "alerts"
	CapMaintenance  Capability = "maintenance"
	CapModelCalls   Capability = "model_calls"
)

// Values implements core.Enum.
func (Capability) Values() []string {
	return []string{
		string(CapAlerts), string(CapCustomFacets), string(CapMaintenance), string(CapModelCalls),
		string(CapRedaction), string(CapScoring),
	}
}

// Capabilities says what this deployment answers, and how.
type Capabilities struct {
	core.Traits
	TextSearch           string   `json:"text_search" doc:"What q matches: words."`
	UnicodeCaseFolding   bool     `json:"unicode_case_folding"`
	Discovery            bool     `json:"discovery"`
	DiscoveryLabelValues bool     `json:"discovery_label_values"`
	DeltaPolling         bool     `json:"delta_polling"`
	PerSignalRetention   bool     `json:"per_signal_retention"`
	IdempotentSchemaInit bool     `json:"idempotent_schema_init"`
	Maintenance          bool     `json:"maintenance" doc:"The server backs up and checks its store."`
	Alerts               bool     `json:"alerts" doc:"The config file has a channel, so views can alert."`
	ThemeAnalysis        bool     `json:"theme_analysis"`
	Redaction            bool     `json:"redaction"`
	Scoring              bool     `json:"scoring"`
	CustomFacets         bool     `json:"custom_facets"`
	ModelCalls           bool     `json:"model_calls" doc:"The config file has a model for plugins to ask."`
	Plugins              []Plugin `json:"plugins"`
	PurgeWithinSeconds   float64  `json:"purge_within_seconds" doc:"A purge starts at most this long after a delete."`
	RetentionDays        int      `json:"retention_days" doc:"How long this project's data is kept after it arrived. Zero is for ever."`
	DefaultProject       string   `json:"default_project" doc:"The project of this caller's requests that name none."`
}

// Plugin describes a loaded plugin.
type Plugin struct {
	Name      string       `json:"name"`
	Version   string       `json:"version"`
	SHA256    string       `json:"sha256"`
	Abilities []Capability `json:"abilities"`
	Rules     []string     `json:"rules"`
	Scorers   []string     `json:"scorers"`
	Facets    []string     `json:"facets"`
}

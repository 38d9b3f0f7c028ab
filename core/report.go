package core

import (
	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/journal"
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
	"github.com/reverify-dev/reverify/core/stage"
)

// ReportVersion is the schema_version of a [Report]. Keys may be added to it.
const ReportVersion = "reverify.check/v1"

// Report is what came of a check. Its lists are never nil.
type Report struct {
	SchemaVersion string          `json:"schema_version"`
	Findings      finding.List    `json:"findings"`
	Recipes       []Recipe        `json:"recipes"`  // in id order
	Records       []*record.Entry `json:"records"`  // in path order
	Matrix        []Row           `json:"matrix"`   // one row for each agent
	Receipts      []*Receipt      `json:"receipts"` // the valid ones, in path order

	// The rest of the JSON is set only by verifying.
	Summary    string      `json:"summary,omitempty"`
	Answers    []Answer    `json:"answers,omitzero"`
	Anchors    []string    `json:"anchors,omitzero"` // of a site: "commit" and "key", where the reader's own held
	Comparison *Comparison `json:"comparison,omitempty"`

	// History orders the receipts into runs.
	History *receipt.History `json:"-"`
	// InvalidReceipts have a name and findings, and nothing else.
	InvalidReceipts []*Receipt `json:"-"`
	// Workbench is the project's export, recomputed, or nil.
	Workbench *journal.Export `json:"-"`

	catalogDir string
	// hashes has each receipt, export and file cited by a receipt. One that may not be published has "".
	hashes map[string]string
	word   Word
	claims claimIndex
}

// Encode gives the report as compact JSON, with the values that encoding/json would write.
func (r *Report) Encode() ([]byte, error) {
	value, err := jsjson.From(r)
	return jsjson.Marshal(value), err
}

func newReport() *Report {
	return &Report{
		SchemaVersion: ReportVersion, Recipes: []Recipe{}, Records: []*record.Entry{}, Matrix: []Row{}, Receipts: []*Receipt{},
		History: &receipt.History{}, hashes: map[string]string{},
	}
}

// Recipe is a recipe with what the records say of it.
type Recipe struct {
	*recipe.Recipe
	Agents map[string]stage.Each[record.Result] `json:"agents"`
}

// Row is one agent's row of the matrix. Support comes from the two contracts
// alone, and the tally from records alone.
type Row struct {
	Agent                string           `json:"agent"`
	Support              string           `json:"support"`
	GenerationContract   adapter.Contract `json:"generation_contract"`
	InstallationContract adapter.Contract `json:"installation_contract"`
	record.Tally
}

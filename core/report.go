package core

import (
	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/finding"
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
	Recipes       []Recipe        `json:"recipes"` // in id order
	Records       []*record.Entry `json:"records"` // in path order
	Matrix        []Row           `json:"matrix"`  // one row for each agent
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

// Package stage names the steps by which a recipe is verified for an agent,
// and what can be said of each.
package stage

// Stage is a step that evidence records report on. The step before them, the
// structural one, is derived from the recipe's files and needs no record.
type Stage string

// The three stages. Each proves nothing about the next.
const (
	Installation Stage = "installation"
	Execution    Stage = "execution"
	Outcome      Stage = "outcome"
)

// All lists the stages in order.
func All() []Stage { return []Stage{Installation, Execution, Outcome} }

// Status is what is known of a stage.
type Status string

// The four statuses.
const (
	Passing       Status = "passing"
	Failing       Status = "failing"
	Untested      Status = "untested"
	NotApplicable Status = "not-applicable"
)

// Observed reports whether the status comes from something that was tried.
func (s Status) Observed() bool { return s == Passing || s == Failing }

// Each holds one value for each stage.
type Each[T any] struct {
	Installation T `json:"installation"`
	Execution    T `json:"execution"`
	Outcome      T `json:"outcome"`
}

// Of is the value for a stage.
func (e Each[T]) Of(s Stage) T {
	switch s {
	case Installation:
		return e.Installation
	case Execution:
		return e.Execution
	}
	return e.Outcome
}

// Map works out the value for each stage, in order.
func Map[T any](value func(Stage) T) Each[T] {
	return Each[T]{value(Installation), value(Execution), value(Outcome)}
}

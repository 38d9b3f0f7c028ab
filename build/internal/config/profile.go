package config

// Profile is one way to run a project's tests, with the budgets that hold for it.
type Profile struct {
	Command []string `yaml:"command"`
	Reports []string `yaml:"reports"`
	Budgets Budgets  `yaml:"budgets"`
}

// Budgets are the maxima that a run is judged against. Nil is no budget.
type Budgets struct {
	WallMS  *float64 `yaml:"wall_ms"`
	Retries *int     `yaml:"retries"`
}

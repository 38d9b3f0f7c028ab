package config

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/reverify-dev/reverify/core/receipt"
)

// DefaultProfile is the name of the profile that is used when none is asked for.
const DefaultProfile = "default"

// Profile is one way to run a project's tests, with the budgets that hold for it.
type Profile struct {
	Command               Command    `yaml:"command"`
	Reports               Patterns   `yaml:"reports"`
	Samples               *Samples   `yaml:"samples"`
	Budgets               Budgets    `yaml:"budgets"`
	Regression            Regression `yaml:"regression"`
	SelectorChangeAllowed bool       `yaml:"selector_change_allowed"`
}

// Command is a program with its arguments, or else one line for the shell.
type Command struct {
	Args  []string
	Shell string
}

// UnmarshalYAML takes a list as Args and a string as Shell.
func (c *Command) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		c.Shell = strings.TrimSpace(node.Value)
		return nil
	}
	args, err := words(node)
	c.Args = args
	return err
}

// IsZero reports whether there is no command.
func (c Command) IsZero() bool { return len(c.Args) == 0 && c.Shell == "" }

// Patterns are globs for report files, in which ** crosses folders.
type Patterns []string

// UnmarshalYAML takes a list, or one pattern alone.
func (p *Patterns) UnmarshalYAML(node *yaml.Node) (err error) {
	if node.Kind == yaml.ScalarNode {
		*p = Patterns{node.Value}
	} else if *p, err = words(node); err != nil {
		return err
	}
	return p.Check()
}

// Check refuses a pattern that can match nothing.
func (p Patterns) Check() error {
	for _, pattern := range p {
		if _, err := path.Match(filepath.ToSlash(pattern), ""); err != nil || strings.TrimSpace(pattern) == "" {
			return fmt.Errorf("%q is no pattern for files, such as reports/**/*.xml", pattern)
		}
	}
	return nil
}

// words keeps a list's entries as they were typed, so that 010 stays 010.
func words(node *yaml.Node) (list []string, err error) {
	for _, entry := range node.Content {
		if entry.Kind == yaml.ScalarNode {
			list = append(list, entry.Value)
		}
	}
	if node.Kind != yaml.SequenceNode || len(list) < len(node.Content) {
		return nil, errors.New(`it must be a string or a list of strings; put quotes around one that holds ": " or starts with "*"`)
	}
	return list, nil
}

// Samples is how often the command is run.
type Samples Count

// Check refuses a number that a receipt cannot hold.
func (s Samples) Check() error {
	if Count(s).validate() != nil || s < 1 || s > receipt.MaxSamples {
		return fmt.Errorf("it must be a whole number from 1 to %d", receipt.MaxSamples)
	}
	return nil
}

func (s Samples) validate() error { return s.Check() }

// Amount is a finite number, 0 or more.
type Amount float64

func (a Amount) validate() error {
	if a >= 0 && !math.IsInf(float64(a), 0) {
		return nil
	}
	return errors.New("it must be a finite number, 0 or more")
}

// Count is an Amount with no fraction.
type Count float64

func (c Count) validate() error {
	if Amount(c).validate() != nil || float64(c) != math.Trunc(float64(c)) {
		return errors.New("it must be a whole number, 0 or more")
	}
	return nil
}

// Budgets are the maxima that a run is judged against. Nil is no budget.
type Budgets struct {
	WallMS        *Amount `yaml:"wall_ms"`
	CPUMS         *Amount `yaml:"cpu_ms"`
	PeakRSSBytes  *Amount `yaml:"peak_rss_bytes"`
	PeakProcesses *Count  `yaml:"peak_processes"`
	Retries       *Count  `yaml:"retries"`
	// Required lists the metrics that give no confidence unless they were measured in full.
	Required []receipt.Metric `yaml:"required"`
}

func (b Budgets) validate() error {
	set := map[receipt.Metric]bool{
		receipt.WallMS: b.WallMS != nil, receipt.CPUMS: b.CPUMS != nil, receipt.PeakRSSBytes: b.PeakRSSBytes != nil,
		receipt.PeakProcesses: b.PeakProcesses != nil, receipt.Retries: b.Retries != nil,
	}
	for _, metric := range b.Required {
		if !set[metric] {
			return fmt.Errorf("%q is required, but is not one of the budgets set here", metric)
		}
	}
	return nil
}

// Regression holds what a change between two runs must reach to count.
type Regression struct {
	RelativePercent       *Amount `yaml:"relative_percent"`
	WallAbsoluteMS        *Amount `yaml:"wall_absolute_ms"`
	CPUAbsoluteMS         *Amount `yaml:"cpu_absolute_ms"`
	PeakRSSAbsoluteBytes  *Amount `yaml:"peak_rss_absolute_bytes"`
	PeakProcessesAbsolute *Count  `yaml:"peak_processes_absolute"`
}

func (r Regression) validate() error {
	if r.RelativePercent != nil && *r.RelativePercent > 1000 {
		return errors.New("relative_percent must be at most 1000")
	}
	return nil
}

// Policy is the profile's budgets as a receipt declares them. The thresholds
// that it leaves out are set above the noise of an ordinary machine.
func (p Profile) Policy(name string) receipt.Budgets {
	b, r := p.Budgets, p.Regression
	return receipt.Budgets{
		PolicyID: name,
		Maxima: receipt.Maxima{
			WallMS: (*float64)(b.WallMS), CPUMS: (*float64)(b.CPUMS), PeakRSSBytes: (*float64)(b.PeakRSSBytes),
			PeakProcesses: (*float64)(b.PeakProcesses), Retries: (*float64)(b.Retries),
		},
		// Sorted, since another order would make two runs incompatible.
		RequiredMetrics: slices.Compact(slices.Sorted(slices.Values(b.Required))),
		Regression: receipt.Regression{
			RelativePercent:       orDefault(r.RelativePercent, 10),
			WallAbsoluteMS:        orDefault(r.WallAbsoluteMS, 500),
			CPUAbsoluteMS:         orDefault(r.CPUAbsoluteMS, 500),
			PeakRSSAbsoluteBytes:  orDefault(r.PeakRSSAbsoluteBytes, 64<<20),
			PeakProcessesAbsolute: orDefault(r.PeakProcessesAbsolute, 4),
		},
	}
}

func orDefault[N Amount | Count](value *N, fallback float64) float64 {
	if value == nil {
		return fallback
	}
	return float64(*value)
}

// ProfileNames lists the configured profiles in order.
func (c Config) ProfileNames() []string { return slices.Sorted(maps.Keys(c.Profiles)) }

// ProfileName settles which profile is meant: the one asked for, or else the
// only one, or else the default. It need not be configured.
func (c Config) ProfileName(asked string) (string, error) {
	name := asked
	if name == "" && len(c.Profiles) == 1 {
		name = c.ProfileNames()[0]
	} else if name == "" {
		name = DefaultProfile
	}
	// The name becomes a folder and part of a page's address.
	isSign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }
	foreign := strings.ContainsFunc(name, func(r rune) bool { return isSign(r) && !strings.ContainsRune("._-", r) })
	if foreign || len(name) > 64 || strings.TrimFunc(name, isSign) != name {
		return "", fmt.Errorf(`the profile name %q must be at most 64 bytes of letters and digits, with only ".", "_" or "-" between them`, name)
	}
	return name, nil
}

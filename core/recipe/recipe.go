// Package recipe reads and checks a catalog of recipes: workflows for coding
// agents, in the format (schema version 4) of the agentic-workflows project.
//
// A recipe is a folder with seven source files. Their bytes give its digest,
// to which all evidence is tied. Six structural checks hold the files to the
// format; they say that a recipe is well formed, not that it works.
//
// Start with [CheckCatalog], or with [CheckFolder] for one recipe alone.
package recipe

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"strings"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/stage"
)

// The seven source files, relative to a recipe's folder.
const (
	ReadmeFile    = "README.md"
	ChecklistFile = "checklist.md"
	OutputFile    = "examples/expected-output.md"
	InputFile     = "examples/input.md"
	ContractFile  = "output.schema.json"
	MetadataFile  = "recipe.yml"
	WorkflowFile  = "workflow.md"
)

// SourceFiles lists the seven files in the order of the digest.
func SourceFiles() []string {
	return []string{ReadmeFile, ChecklistFile, OutputFile, InputFile, ContractFile, MetadataFile, WorkflowFile}
}

// Generic is the agent that stands for none in particular: plain Markdown.
const Generic = "generic"

// Agents lists the ids of the six agents, in the order of the matrix.
func Agents() []string {
	return []string{Generic, "claude-code", "codex", "cursor", "gemini-cli", "opencode"}
}

// IsID reports whether s has the form of a recipe's or a record's id: groups of
// a-z and 0-9 joined by single hyphens. Such an id is safe in a path.
func IsID(s string) bool { return text.IsSlug(s) }

// Recipe is one recipe, and what came of checking it.
type Recipe struct {
	ID         string       `json:"id"`      // the folder's name
	Version    *string      `json:"version"` // nil if it cannot be read as a string
	Digest     *string      `json:"digest"`  // nil if one of the seven files cannot be read
	Structural stage.Status `json:"structural"`
	Checks     []Check      `json:"checks"`

	Dir      string       `json:"-"` // from the project's top
	Files    Source       `json:"-"`
	Metadata *Metadata    `json:"-"` // nil unless recipe.yml is valid
	Contract *Contract    `json:"-"` // nil unless output.schema.json is valid
	Findings finding.List `json:"-"`
}

// Check is the result of one of the six structural checks.
type Check struct {
	Name   string         `json:"name"`
	Status finding.Status `json:"status"`
}

// Source holds the raw bytes of those of the seven files that could be read.
type Source map[string][]byte

// Digests are a recipe's digest, and what it would be with other line endings.
type Digests struct {
	Exact string `json:"exact"`
	LF    string `json:"lf"`
	CRLF  string `json:"crlf"`
}

// Digest is the SHA-256 over each file's name and content, each followed by a
// zero byte. It is "" unless all seven are there.
func (s Source) Digest() string { return s.digest(func(data []byte) []byte { return data }) }

// Digests is Digest with its two variants.
func (s Source) Digests() Digests {
	return Digests{Exact: s.Digest(), LF: s.digest(text.AsLF), CRLF: s.digest(text.AsCRLF)}
}

func (s Source) digest(convert func([]byte) []byte) string {
	sum := sha256.New()
	for _, name := range SourceFiles() {
		data, present := s[name]
		if !present {
			return ""
		}
		_, _ = io.WriteString(sum, name+"\x00") // a hash takes all that it is given
		sum.Write(convert(data))
		sum.Write([]byte{0})
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// OnlyLineEndings reports whether other differs from the exact digest, and
// would not with other line endings.
func (d Digests) OnlyLineEndings(other string) bool {
	return other != d.Exact && (other == d.LF || other == d.CRLF)
}

// CompletionCriteria are the criteria that the workflow lists for a reviewer:
// the items of its section of that name, or else that section's paragraphs.
func (r *Recipe) CompletionCriteria() (criteria []string) {
	body := parseMarkdown(text.Clean(r.Files[WorkflowFile])).section("Completion criteria")
	var items, paragraphs [][]string // each by its lines
	var open *[][]string             // the list whose last entry the next line would continue
	for _, l := range body.lines {
		content := text.Trim(l.text)
		item, isItem := cutItem(l.text)
		if !isItem {
			item, isItem = cutNumberedStep(l.text)
		}
		switch level, _ := heading(l.text); {
		case l.fenced || content == "" || level > 0:
			open = nil
		case isItem:
			if control, isControl := cutControl(l.text); isControl {
				item = control
			}
			items, open = append(items, []string{text.Trim(item)}), &items
		case open != nil:
			(*open)[len(*open)-1] = append((*open)[len(*open)-1], content)
		default:
			paragraphs, open = append(paragraphs, []string{content}), &paragraphs
		}
	}
	if len(items) == 0 {
		items = paragraphs
	}
	for _, lines := range items {
		criteria = append(criteria, strings.Join(lines, " "))
	}
	return criteria
}

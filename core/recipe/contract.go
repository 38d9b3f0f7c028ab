package recipe

import (
	"path"
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/shape"
	"github.com/reverify-dev/reverify/core/internal/text"
)

// maxLiterals keeps the search for literals linear in the size of the output.
const maxLiterals = 1024

// Contract is a valid output.schema.json: what a result must hold. Meeting it
// says that a result has the right form, not that it is right.
type Contract struct {
	Title, Description string
	Container          string // document or fenced-files
	Artifacts          []Artifact
}

// Artifact is one document that a result must hold.
type Artifact struct {
	Path, Audience    string
	RequiresTitle     bool
	Headings          []string
	Literals          []string
	Evidence          string // references are required, forbidden or optional
	MinimumReferences int64
}

func (c *checker) checkContract() {
	result := &c.results[contractCheck]
	if data, present := c.recipe.Files[ContractFile]; present {
		doc := shape.JSON(data)
		contract := readContract(doc.Root())
		faults := doc.Findings("INVALID_OUTPUT_SCHEMA", path.Join(c.recipe.Dir, ContractFile), `correct it; "reverify new recipe" writes a sample with every key`)
		if result.findings = append(result.findings, faults...); len(faults) == 0 {
			c.recipe.Contract = contract
		}
	}
	switch output := c.texts[OutputFile]; {
	case c.recipe.Contract == nil:
		c.skip(contractCheck, "that the example result meets the contract", ContractFile)
	case output == nil:
		c.skip(contractCheck, "that it meets the contract", OutputFile)
	default:
		c.recipe.Contract.hold(c.in(contractCheck, OutputFile), output.lines)
	}
}

func readContract(top shape.Value) *Contract {
	top.Get("$schema").OneOf("https://json-schema.org/draft/2020-12/schema")
	top.Get("$id").Matching(text.IsURL, "an absolute URL")
	top.Get("type").OneOf("string")
	top.Get("contentMediaType").OneOf("text/markdown")
	terms := top.Get("x-awf-output-contract")
	c := &Contract{
		Title:       top.Get("title").Text(),
		Description: top.Get("description").Text(),
		Container:   terms.Get("container").OneOf("document", "fenced-files"),
	}
	artifacts, paths := terms.Get("artifacts"), shape.Seen{}
	for _, item := range artifacts.Items(1) {
		artifact := readArtifact(item)
		paths.Once(item.Optional("path"), artifact.Path)
		c.Artifacts = append(c.Artifacts, artifact)
	}
	if c.Container == "document" && len(c.Artifacts) > 1 {
		artifacts.Fail("must hold exactly one artifact when the container is a document")
	}
	return c
}

func readArtifact(v shape.Value) Artifact {
	isName := func(s string) bool { stem, ok := strings.CutSuffix(s, ".md"); return ok && text.IsSlug(stem) }
	a := Artifact{
		Path:          v.Get("path").Matching(isName, "a lower-case name such as review-notes.md"),
		Audience:      v.Get("audience").Text(),
		RequiresTitle: v.Get("requires_title").Bool(),
		Headings:      v.Get("required_headings").Distinct(1, shape.Value.Text),
		Evidence:      v.Get("evidence_references").OneOf("required", "forbidden", "optional"),
	}
	literals := v.Optional("required_literals")
	for _, literal := range literals.Items(0) {
		a.Literals = append(a.Literals, literal.Text())
	}
	if len(a.Literals) > maxLiterals {
		literals.Fail("must hold at most " + strconv.Itoa(maxLiterals) + " texts")
	}
	var least, most int64 = 0, 1<<53 - 1
	switch a.Evidence {
	case "required":
		least = 1
	case "forbidden":
		most = 0
	}
	a.MinimumReferences = v.Get("minimum_distinct_evidence_references").Int(least, most)
	return a
}

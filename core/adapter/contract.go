package adapter

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/shape"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/stage"
)

// Contract is what came of testing an exporter on the sample recipe.
type Contract struct {
	Status stage.Status `json:"status"`
	Detail string       `json:"detail,omitempty"` // why it is not passing
}

// Support says whether an exporter can be relied on: "supported" if both its
// contracts pass, "partial" if either fails, and else "experimental". All six
// exporters are implemented, for formats that are confirmed.
func Support(generation, installation Contract) string {
	switch {
	case generation.Status == stage.Failing || installation.Status == stage.Failing:
		return "partial"
	case generation.Status == stage.Passing && installation.Status == stage.Passing:
		return "supported"
	}
	return "experimental"
}

// Sample is the recipe on which the contracts run. It has what an exporter
// reads and no more, in text that is awkward to quote.
func Sample() *recipe.Recipe {
	const id, version = "contract-sample", "1.0.0"
	files := recipe.Source{recipe.WorkflowFile: []byte(sampleProse + "See the [checklist](./checklist.md).\n")}
	for _, asset := range assets {
		files[asset.name] = []byte(asset.title + " of the sample, to be copied exactly.\r\n")
	}
	summary := `A sample: with "quotes", a \ backslash, a # sign and 日本語.`
	return &recipe.Recipe{ID: id, Structural: stage.Passing, Files: files, Metadata: &recipe.Metadata{ID: id, Version: version, Summary: summary}}
}

const sampleProse = "# Sample\n\n---\n\nKeep \"\"\"three quotes\"\"\", C:\\new\\table, a\ttab and 日本語. \\\n\n"

// GenerationContract exports the sample, and parses the files back.
func (a Adapter) GenerationContract() Contract {
	sample := Sample()
	files, err := a.Generate(sample)
	if err == nil {
		err = a.parseBack(sample, files)
	}
	if err != nil {
		return Contract{stage.Failing, err.Error()}
	}
	return Contract{Status: stage.Passing}
}

func (a Adapter) parseBack(sample *recipe.Recipe, files []File) error {
	body, err := a.parseEntry(sample, string(files[0].Data))
	if err != nil {
		return fmt.Errorf("%s: %w", files[0].Path, err)
	}
	if !strings.Contains(body, sampleProse) || !strings.Contains(body, sample.Metadata.Version) {
		return errors.New("the entry file has lost the workflow or its version")
	}
	// Each link must lead, from the entry file, to an exact copy.
	reached := map[string]bool{}
	for _, after := range strings.Split(body, "](")[1:] {
		target, _, _ := strings.Cut(after, ")")
		target = path.Join(path.Dir(files[0].Path), target)
		source := sample.Files[strings.TrimPrefix(target, a.AssetDir(sample.ID)+"/")]
		if !slices.ContainsFunc(files, func(f File) bool { return f.Path == target && bytes.Equal(f.Data, source) }) {
			return fmt.Errorf("the entry file links to %s, which is no copy of a source file", target)
		}
		reached[target] = true
	}
	if len(reached) != len(assets) {
		return errors.New("the entry file does not link to every asset")
	}
	if last := files[len(files)-1]; last.Role == policyRole {
		doc := shape.YAML(last.Data)
		if doc.Root().Get("policy").Get("allow_implicit_invocation").Bool() || !doc.Sound() {
			return errors.New("the policy does not forbid implicit invocation")
		}
	}
	return nil
}

// parseEntry holds an entry file's keys to the recipe, and gives its body.
func (a Adapter) parseEntry(r *recipe.Recipe, entry string) (body string, err error) {
	switch a.ID {
	case recipe.Generic:
		return entry, nil
	case "gemini-cli":
		return parseCommandTOML(r, entry)
	}
	header, body, closed := strings.Cut(strings.TrimPrefix(entry, "---\n"), "\n---\n\n")
	if !closed || !strings.HasPrefix(entry, "---\n") {
		return "", errors.New("there is no front matter")
	}
	doc := shape.YAML([]byte(header))
	doc.Root().Get("description").OneOf(r.Metadata.Summary)
	if a.ID != "opencode" {
		doc.Root().Get("name").OneOf(r.ID)
	}
	if a.ID == "claude-code" || a.ID == "cursor" {
		doc.Root().Get("disable-model-invocation").True()
	}
	if faults := doc.Findings("", "", ""); len(faults) > 0 {
		return "", errors.New(faults[0].Detail)
	}
	if a.ID == "opencode" && !strings.HasSuffix(body, "\n"+opencodeInput) {
		return "", errors.New("the user's input is not passed on")
	}
	return body, nil
}

// parseCommandTOML reads the two strings of a command. Their escapes are Go's too.
func parseCommandTOML(r *recipe.Recipe, entry string) (prompt string, err error) {
	description, prompt, _ := strings.Cut(strings.TrimPrefix(entry, "description = "), "\nprompt = \"\"\"\n")
	if description, err := strconv.Unquote(description); err != nil || description != r.Metadata.Summary {
		return "", errors.New("the description is not the summary")
	}
	prompt, err = strconv.Unquote(`"` + strings.ReplaceAll(strings.TrimSuffix(prompt, "\"\"\"\n"), "\n", `\n`) + `"`)
	if err != nil || !strings.HasSuffix(prompt, "\n"+geminiInput) {
		return "", errors.New("the prompt is not one string that ends with the user's input")
	}
	return prompt, nil
}

// Package adapter exports a recipe in the form that a coding agent loads, and
// reads the manifest that an installation leaves behind. The layouts are those
// of the agentic-workflows project.
//
// An adapter's support describes the exporter alone: it comes from contracts
// that are run, and says nothing of whether an agent can follow a recipe.
package adapter

import (
	"path"
	"strings"

	"github.com/reverify-dev/reverify/core/recipe"
)

// Adapter is the exporter for one agent.
type Adapter struct {
	ID            string
	Name          string
	Version       string // records are compared with it, so raising it makes them stale
	Format        string
	Documentation string // the vendor's description of the format; "" for the generic one

	entry, command string // with ID for the recipe's id
	assetsApart    bool   // the entry file shares its folder with other recipes'
	enforcesManual bool   // the agent can be told never to start the workflow by itself
}

// All lists the six adapters, in the order of the matrix.
func All() []Adapter {
	const version, skill = "1.0.0", "skill-md-bundle"
	return []Adapter{{
		ID: recipe.Generic, Name: "Generic Markdown", Version: version, Format: "plain-markdown-bundle",
		entry: ".agentic-workflows/workflows/ID/workflow.md",
	}, {
		ID: "claude-code", Name: "Claude Code", Version: version, Format: skill,
		Documentation: "https://code.claude.com/docs/en/skills",
		entry:         ".claude/skills/ID/SKILL.md", command: "/ID", enforcesManual: true,
	}, {
		ID: "codex", Name: "OpenAI Codex", Version: version, Format: skill,
		Documentation: "https://developers.openai.com/codex/skills",
		entry:         ".agents/skills/ID/SKILL.md", command: "$ID", enforcesManual: true,
	}, {
		ID: "cursor", Name: "Cursor", Version: version, Format: skill,
		Documentation: "https://cursor.com/docs/context/skills",
		entry:         ".cursor/skills/ID/SKILL.md", command: "/ID", enforcesManual: true,
	}, {
		ID: "gemini-cli", Name: "Gemini CLI", Version: version, Format: "custom-command-toml-bundle",
		Documentation: "https://geminicli.com/docs/cli/custom-commands/",
		entry:         ".gemini/commands/ID.toml", command: "/ID", assetsApart: true,
	}, {
		ID: "opencode", Name: "OpenCode", Version: version, Format: "opencode-command-markdown-bundle",
		Documentation: "https://opencode.ai/docs/commands/",
		entry:         ".opencode/commands/ID.md", command: "/ID", assetsApart: true,
	}}
}

// Find returns the adapter for an agent's id.
func Find(agent string) (Adapter, bool) {
	for _, a := range All() {
		if a.ID == agent {
			return a, true
		}
	}
	return Adapter{}, false
}

// EntryFile is the path, below the target, of the file that the agent loads.
func (a Adapter) EntryFile(recipeID string) string {
	return strings.Replace(a.entry, "ID", recipeID, 1)
}

// AssetDir is the folder, below the target, of the recipe's other files.
func (a Adapter) AssetDir(recipeID string) string {
	return path.Join(path.Dir(a.EntryFile(recipeID)), a.assetPrefix(recipeID))
}

// assetPrefix leads from the entry file's folder to the assets.
func (a Adapter) assetPrefix(recipeID string) string {
	if a.assetsApart {
		return recipeID + ".assets/"
	}
	return ""
}

// Invocation says how an installed recipe is started.
type Invocation struct {
	Mode            string
	Command         string // "" where there is none
	ImplicitControl string // whether the agent is kept from starting it unasked
	Warning         string
}

// Invocation says how to start a recipe that this adapter installed.
func (a Adapter) Invocation(recipeID string) Invocation {
	control := "not-supported"
	if a.enforcesManual {
		control = "enforced"
	}
	return Invocation{
		Mode: "manual", Command: strings.Replace(a.command, "ID", recipeID, 1), ImplicitControl: control,
		Warning: "Start this workflow by hand. Its approval gates are instructions to the agent, and nothing enforces them.",
	}
}

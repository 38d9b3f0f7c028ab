schema_version: 2
recipe: set-run-budgets
recipe_version: 1.0.0
adapter:
  id: claude-code
  version: 1.0.0
entrypoint: .claude/skills/set-run-budgets/SKILL.md
invocation:
  mode: manual
  command: /set-run-budgets
  implicit_invocation_control: enforced
  warning: "Start this workflow by hand. Its approval gates are instructions to the agent, and nothing enforces them."
installed_at: "2026-12-25T04:50:50.764Z"
target: "."
files:
  - path: .claude/skills/set-run-budgets/SKILL.md
    hash: 9d3b3835cfdc4b95a5526a3fa104605022807ca6def3058fcb3eaf0785a52569
    role: entrypoint
  - path: .claude/skills/set-run-budgets/checklist.md
    hash: bdf455aebad2cd68cf814ad070f65cadb3357547717d01697fc45638fa10a241
    role: checklist
  - path: .claude/skills/set-run-budgets/examples/input.md
    hash: 61f5432fdca87eb5a6d9d35a9bbecc7da6dde5238e8c2a289c2039098d64b0ef
    role: example-input
  - path: .claude/skills/set-run-budgets/examples/expected-output.md
    hash: f4d9a4f3aaa18c6f8eff21013880e03c2ca7704a62b5810e872fea11a8aee970
    role: example-output
  - path: .claude/skills/set-run-budgets/recipe.yml
    hash: 57b18c1a0c75a7e2ce796ef3a0923cc093a0f2365dcf124e787f9960d4249207
    role: metadata
  - path: .claude/skills/set-run-budgets/output.schema.json
    hash: 89953e7f8521f86e2966dd88203ef1504ac2f93694775670ded14273567016dd
    role: output-schema
migration: null
cli_version: 0.1.0

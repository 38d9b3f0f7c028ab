schema_version: 2
recipe: set-run-budgets
recipe_version: 1.0.0
adapter:
  id: gemini-cli
  version: 1.0.0
entrypoint: .gemini/commands/set-run-budgets.toml
invocation:
  mode: manual
  command: /set-run-budgets
  implicit_invocation_control: not-supported
  warning: "Start this workflow by hand. Its approval gates are instructions to the agent, and nothing enforces them."
installed_at: "2026-12-25T04:50:50.797Z"
target: "."
files:
  - path: .gemini/commands/set-run-budgets.toml
    hash: 8bd58b0eaceecec746af4bdfaf727c3ef4fdd731b431c7e17fcbc0de9c97a59a
    role: entrypoint
  - path: .gemini/commands/set-run-budgets.assets/checklist.md
    hash: bdf455aebad2cd68cf814ad070f65cadb3357547717d01697fc45638fa10a241
    role: checklist
  - path: .gemini/commands/set-run-budgets.assets/examples/input.md
    hash: 61f5432fdca87eb5a6d9d35a9bbecc7da6dde5238e8c2a289c2039098d64b0ef
    role: example-input
  - path: .gemini/commands/set-run-budgets.assets/examples/expected-output.md
    hash: f4d9a4f3aaa18c6f8eff21013880e03c2ca7704a62b5810e872fea11a8aee970
    role: example-output
  - path: .gemini/commands/set-run-budgets.assets/recipe.yml
    hash: 57b18c1a0c75a7e2ce796ef3a0923cc093a0f2365dcf124e787f9960d4249207
    role: metadata
  - path: .gemini/commands/set-run-budgets.assets/output.schema.json
    hash: 89953e7f8521f86e2966dd88203ef1504ac2f93694775670ded14273567016dd
    role: output-schema
migration: null
cli_version: 0.1.0

schema_version: 2
recipe: set-run-budgets
recipe_version: 1.0.0
adapter:
  id: codex
  version: 1.0.0
entrypoint: .agents/skills/set-run-budgets/SKILL.md
invocation:
  mode: manual
  command: "$set-run-budgets"
  implicit_invocation_control: enforced
  warning: "Start this workflow by hand. Its approval gates are instructions to the agent, and nothing enforces them."
installed_at: "2026-12-25T04:50:50.774Z"
target: "."
files:
  - path: .agents/skills/set-run-budgets/SKILL.md
    hash: dc89055c6c9b775c881fcb42da782df32b3098ee72f23a3a908d8a92c22f5425
    role: entrypoint
  - path: .agents/skills/set-run-budgets/checklist.md
    hash: bdf455aebad2cd68cf814ad070f65cadb3357547717d01697fc45638fa10a241
    role: checklist
  - path: .agents/skills/set-run-budgets/examples/input.md
    hash: 61f5432fdca87eb5a6d9d35a9bbecc7da6dde5238e8c2a289c2039098d64b0ef
    role: example-input
  - path: .agents/skills/set-run-budgets/examples/expected-output.md
    hash: f4d9a4f3aaa18c6f8eff21013880e03c2ca7704a62b5810e872fea11a8aee970
    role: example-output
  - path: .agents/skills/set-run-budgets/recipe.yml
    hash: 57b18c1a0c75a7e2ce796ef3a0923cc093a0f2365dcf124e787f9960d4249207
    role: metadata
  - path: .agents/skills/set-run-budgets/output.schema.json
    hash: 89953e7f8521f86e2966dd88203ef1504ac2f93694775670ded14273567016dd
    role: output-schema
  - path: .agents/skills/set-run-budgets/agents/openai.yaml
    hash: a1499d95abd8447558c535fe5554adcc3c9b988a0a39264a6283d430effe1e94
    role: policy
migration: null
cli_version: 0.1.0

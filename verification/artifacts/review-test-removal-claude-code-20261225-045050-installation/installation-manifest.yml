schema_version: 2
recipe: review-test-removal
recipe_version: 1.0.0
adapter:
  id: claude-code
  version: 1.0.0
entrypoint: .claude/skills/review-test-removal/SKILL.md
invocation:
  mode: manual
  command: /review-test-removal
  implicit_invocation_control: enforced
  warning: "Start this workflow by hand. Its approval gates are instructions to the agent, and nothing enforces them."
installed_at: "2026-12-25T04:50:50.659Z"
target: "."
files:
  - path: .claude/skills/review-test-removal/SKILL.md
    hash: ea941834a57d792bd0d3153a5d595335f4dca5fdb16ccd89dce93a030fe98fce
    role: entrypoint
  - path: .claude/skills/review-test-removal/checklist.md
    hash: 8d5c3a60f25f15aa030a907d309754dbe13f45da0d89cb13be67ea85257a0356
    role: checklist
  - path: .claude/skills/review-test-removal/examples/input.md
    hash: bbda7d2424befd27b3365fb188ea2022cd9b79338d961dfcd6ab2e27b4af717a
    role: example-input
  - path: .claude/skills/review-test-removal/examples/expected-output.md
    hash: 959cca9f82ca4fd258c05bfb84053f3affcbb3fe24345b5748110924ddb581c1
    role: example-output
  - path: .claude/skills/review-test-removal/recipe.yml
    hash: 4afad08c582281fe0da41a3bb3e61f2effc255f087a09e43f0e06f98ce2b2ea2
    role: metadata
  - path: .claude/skills/review-test-removal/output.schema.json
    hash: 597ed6146ae6b7d046aa56294af547eaa4e03569f75e02c76e24237a65563028
    role: output-schema
migration: null
cli_version: 0.1.0

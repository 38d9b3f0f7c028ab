schema_version: 2
recipe: triage-flaky-test
recipe_version: 1.0.0
adapter:
  id: claude-code
  version: 1.0.0
entrypoint: .claude/skills/triage-flaky-test/SKILL.md
invocation:
  mode: manual
  command: /triage-flaky-test
  implicit_invocation_control: enforced
  warning: "Start this workflow by hand. Its approval gates are instructions to the agent, and nothing enforces them."
installed_at: "2026-12-25T04:50:50.829Z"
target: "."
files:
  - path: .claude/skills/triage-flaky-test/SKILL.md
    hash: 876ae67e1d7407070bc30db5b770b54b7fbf1c148b6974fbb9c908601426e6ab
    role: entrypoint
  - path: .claude/skills/triage-flaky-test/checklist.md
    hash: 1158c9b403ae740a0eaa5b0c2f481faa302891b7efe8a704abe87d09cfd6e9a2
    role: checklist
  - path: .claude/skills/triage-flaky-test/examples/input.md
    hash: 68741e6a54702bc6cc29fabe603f4817cf25c491b108e60562e705390bdfeb95
    role: example-input
  - path: .claude/skills/triage-flaky-test/examples/expected-output.md
    hash: eb3f8ec2805d73537caec2afe7a9aab0eadeea3608511dd2617d534e1d84ff3e
    role: example-output
  - path: .claude/skills/triage-flaky-test/recipe.yml
    hash: 55779334630fc8830e9fe51e2d7fd4b4b33aec9c55d9249b25450e91f55193ae
    role: metadata
  - path: .claude/skills/triage-flaky-test/output.schema.json
    hash: 6916cbba09d46bda8bfe49fb4079f860409cef735d2987bafc980655bbbbe1d2
    role: output-schema
migration: null
cli_version: 0.1.0

schema_version: 2
recipe: triage-flaky-test
recipe_version: 1.0.0
adapter:
  id: opencode
  version: 1.0.0
entrypoint: .opencode/commands/triage-flaky-test.md
invocation:
  mode: manual
  command: /triage-flaky-test
  implicit_invocation_control: not-supported
  warning: "Start this workflow by hand. Its approval gates are instructions to the agent, and nothing enforces them."
installed_at: "2026-12-25T04:50:50.869Z"
target: "."
files:
  - path: .opencode/commands/triage-flaky-test.md
    hash: a64a08af0723546a52659e2a57a79d8065fba19d17e9d2420b2ae8e7eb42817c
    role: entrypoint
  - path: .opencode/commands/triage-flaky-test.assets/checklist.md
    hash: 1158c9b403ae740a0eaa5b0c2f481faa302891b7efe8a704abe87d09cfd6e9a2
    role: checklist
  - path: .opencode/commands/triage-flaky-test.assets/examples/input.md
    hash: 68741e6a54702bc6cc29fabe603f4817cf25c491b108e60562e705390bdfeb95
    role: example-input
  - path: .opencode/commands/triage-flaky-test.assets/examples/expected-output.md
    hash: eb3f8ec2805d73537caec2afe7a9aab0eadeea3608511dd2617d534e1d84ff3e
    role: example-output
  - path: .opencode/commands/triage-flaky-test.assets/recipe.yml
    hash: 55779334630fc8830e9fe51e2d7fd4b4b33aec9c55d9249b25450e91f55193ae
    role: metadata
  - path: .opencode/commands/triage-flaky-test.assets/output.schema.json
    hash: 6916cbba09d46bda8bfe49fb4079f860409cef735d2987bafc980655bbbbe1d2
    role: output-schema
migration: null
cli_version: 0.1.0

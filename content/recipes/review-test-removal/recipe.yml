schema_version: 4
id: review-test-removal
title: Review a change that removes or skips tests
summary: Account for every test that a change deletes, skips, renames or weakens, and say which behaviour is no longer checked.
version: 1.0.0
category: code-review
execution_mode: supervised
difficulty: intermediate
risk_level: low
estimated_duration: 30m
tags:
  - code-review
  - lost-tests
  - receipts
inputs:
  required:
    - diff of the change
    - receipt of a run before the change
    - receipt of a run after the change
  optional:
    - author's description of the change
    - coverage reports of both runs
outputs:
  - review with a recommendation and a ledger of affected tests
prerequisites:
  - read access to the repository and its receipts
  - reverify on the PATH
safety:
  destructive: false
  requires_human_approval: []
  forbidden_actions:
    - approving, merging or commenting on the change
    - editing code, tests or receipts
    - calling a test redundant without naming its replacement
effects:
  writes_code: false
  writes_configuration: false
  writes_documentation: false
  changes_dependencies: false
  changes_database: false
  changes_issue_tracker: false
  changes_production_traffic: false
  deletes_state: false
  publishes_artifacts: false
agent_requirements:
  capabilities:
    - repository-read
    - shell
    - git
  manual_invocation_required: true
output_contract:
  schema: output.schema.json
canonical:
  file: workflow.md
agents:
  generic:
    bundle_compatibility: compatible
    capability_status: not-applicable
    limitations: []
  claude-code:
    bundle_compatibility: compatible
    capability_status: unknown
    limitations: []
  codex:
    bundle_compatibility: compatible
    capability_status: unknown
    limitations: []
  cursor:
    bundle_compatibility: compatible
    capability_status: unknown
    limitations: []
  gemini-cli:
    bundle_compatibility: compatible
    capability_status: unknown
    limitations: []
  opencode:
    bundle_compatibility: compatible
    capability_status: unknown
    limitations: []
verification:
  structural:
    status: derived
  installation:
    status: untested
  execution:
    status: untested
  outcome:
    status: untested
maintainers:
  - project-maintainers
license: MIT

schema_version: 4
id: triage-flaky-test
title: Triage a flaky test
summary: Tell from a test's receipts whether it is flaky, broken or a victim of its environment, and name the one experiment that would settle the cause.
version: 1.0.0
category: debugging
execution_mode: supervised
difficulty: intermediate
risk_level: low
estimated_duration: 30m
tags:
  - flaky-tests
  - receipts
inputs:
  required:
    - id of the suspect test
    - receipts of recent runs that include the test
    - source of the test
  optional:
    - logs of the failing attempts
    - commits between the first and last receipt
outputs:
  - triage note with a classification, run table, ranked causes and next experiment
prerequisites:
  - read access to the repository and its receipts
  - reverify on the PATH
safety:
  destructive: false
  requires_human_approval: []
  forbidden_actions:
    - editing, skipping or deleting the test
    - raising retries or timeouts
    - editing or deleting a receipt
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

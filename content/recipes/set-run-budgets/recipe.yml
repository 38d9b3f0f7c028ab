schema_version: 4
id: set-run-budgets
title: Set test budgets from run history
summary: Derive time, memory and retry budgets for a test profile from its own receipts, and show which past runs they would have failed.
version: 1.0.0
category: performance
execution_mode: supervised
difficulty: intermediate
risk_level: low
estimated_duration: 30m
tags:
  - budgets
  - performance
  - receipts
inputs:
  required:
    - name of the test profile
    - receipts of recent runs of that profile
    - current budgets in reverify.yaml
  optional:
    - hard limits of the CI machine
    - known slowdowns and their commits
outputs:
  - budget proposal with the sample, the arithmetic and a backtest
prerequisites:
  - read access to the repository and its receipts
safety:
  destructive: false
  requires_human_approval:
    - editing the budgets in reverify.yaml
    - loosening any existing budget
  forbidden_actions:
    - leaving out a slow run without a stated cause
    - treating a missing measurement as zero
    - editing or deleting a receipt
effects:
  writes_code: false
  writes_configuration: true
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
    - repository-write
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

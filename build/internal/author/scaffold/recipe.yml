schema_version: 4
id: "{{id}}"
title: TODO a title for {{short id}}
summary: TODO one sentence on what goes in and what comes out.
version: 0.1.0
category: testing # any lower-case word, such as debugging, release or security
execution_mode: supervised
difficulty: intermediate # beginner, intermediate or advanced
risk_level: low # low, medium, high or critical
estimated_duration: 30m
tags:
  - testing
# workflow.md must repeat at least half the words of each required input, output, approval and forbidden action.
inputs:
  required:
    - TODO what the agent must be given
  optional: []
outputs:
  - TODO what the agent hands back
prerequisites:
  - read access to the repository
safety:
  destructive: false
  requires_human_approval: [] # needs an entry once any effect is true
  forbidden_actions:
    - TODO what the agent must never do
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
  # Others: repository-write, shell, git, github, network, browser, test-execution, database, production-access,
  # persistent-execution, subagent-orchestration, distributed-coordination.
  capabilities:
    - repository-read
  manual_invocation_required: true
output_contract:
  schema: output.schema.json
canonical:
  file: workflow.md
# These are the author's own statements. What was really tried is in the records.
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
license: TODO the licence of this recipe, such as MIT

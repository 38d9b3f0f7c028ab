schema_version: 2
id: triage-flaky-test-claude-code-20261225-045050-installation
supersedes: null
recipe: triage-flaky-test
recipe_version: 1.0.0
recipe_content_sha256: ebb2b24c936f6def9b23133dc4bab927c2dee41c25720d6c0f629f67d08e7b4a
agent: claude-code
adapter_version: 1.0.0
agent_version: null
fixture: null
command: "reverify install triage-flaky-test --agent claude-code --target <target>"
exit_code: 0
started_at: "2026-12-25T04:50:50.829Z"
finished_at: "2026-12-25T04:50:50.831Z"
environment:
  runner_image: none
  os: linux/amd64
  node_version: 20.20.2
  pnpm_version: none
source:
  repository_revision: 5e40e10bdfdf9e547b35dda72f01286172844927
  workflow_run_url: null
  runner: local
installation:
  status: passing
execution:
  status: untested
outcome:
  status: untested
evidence:
  command_log:
    path: verification/artifacts/triage-flaky-test-claude-code-20261225-045050-installation/command.txt
    sha256: 7f040356788e8abc659704e6df0762cd3b4604d9c8e595c3d5e58ff3e2018b93
  stdout:
    path: verification/artifacts/triage-flaky-test-claude-code-20261225-045050-installation/stdout.txt
    sha256: b99058aadb55754eec64f27e925f9dc5debb660f299113911c5214cb37ed58d2
  stderr:
    path: verification/artifacts/triage-flaky-test-claude-code-20261225-045050-installation/stderr.txt
    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
  installation_artifact:
    path: verification/artifacts/triage-flaky-test-claude-code-20261225-045050-installation/installation-manifest.yml
    sha256: 396cdc6da6e6d8de056f1e940008e4cf33badd0226cbfa4b9003ea86c7475629
  input_file: null
  output_file: null
  outcome_review: null
reviewer: null
reviewed_at: null
criteria: []
notes:
  - "Credentials and home, project and temporary paths are masked before hashing; here none was found."

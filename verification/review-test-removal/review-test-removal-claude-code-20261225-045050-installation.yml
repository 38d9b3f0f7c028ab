schema_version: 2
id: review-test-removal-claude-code-20261225-045050-installation
supersedes: null
recipe: review-test-removal
recipe_version: 1.0.0
recipe_content_sha256: f7c94f7ea931fb2a7f2b1bef27885cb4f98fd4b962018d2674906f46b125dcea
agent: claude-code
adapter_version: 1.0.0
agent_version: null
fixture: null
command: "reverify install review-test-removal --agent claude-code --target <target>"
exit_code: 0
started_at: "2026-12-25T04:50:50.659Z"
finished_at: "2026-12-25T04:50:50.662Z"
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
    path: verification/artifacts/review-test-removal-claude-code-20261225-045050-installation/command.txt
    sha256: 1bfab379e93d5ec4f9304438d79d019ef1a677756d1ca88b71d18176eed90957
  stdout:
    path: verification/artifacts/review-test-removal-claude-code-20261225-045050-installation/stdout.txt
    sha256: 2b5c4d89b4c888056f00a6f6b88df7d303b150c67dd4a81c073b1450f0d47c15
  stderr:
    path: verification/artifacts/review-test-removal-claude-code-20261225-045050-installation/stderr.txt
    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
  installation_artifact:
    path: verification/artifacts/review-test-removal-claude-code-20261225-045050-installation/installation-manifest.yml
    sha256: 4b672851d8264cbc1a41636ec4bed872d4711db9166521a007ebc593351aad8c
  input_file: null
  output_file: null
  outcome_review: null
reviewer: null
reviewed_at: null
criteria: []
notes:
  - "Credentials and home, project and temporary paths are masked before hashing; here none was found."

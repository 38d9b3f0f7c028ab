schema_version: 2
id: triage-flaky-test-cursor-20261225-045050-installation
supersedes: null
recipe: triage-flaky-test
recipe_version: 1.0.0
recipe_content_sha256: ebb2b24c936f6def9b23133dc4bab927c2dee41c25720d6c0f629f67d08e7b4a
agent: cursor
adapter_version: 1.0.0
agent_version: null
fixture: null
command: "reverify install triage-flaky-test --agent cursor --target <target>"
exit_code: 0
started_at: "2026-12-25T04:50:50.845Z"
finished_at: "2026-12-25T04:50:50.847Z"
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
    path: verification/artifacts/triage-flaky-test-cursor-20261225-045050-installation/command.txt
    sha256: 21a3034694af08b0a7a60b80064b9d018cbed42108531cda8fa9d8e2fb90b7a0
  stdout:
    path: verification/artifacts/triage-flaky-test-cursor-20261225-045050-installation/stdout.txt
    sha256: c4dfc4ced1222ba2dd484cfb56827f573c9634b85a9d702e3c8d5eb8ae64ba89
  stderr:
    path: verification/artifacts/triage-flaky-test-cursor-20261225-045050-installation/stderr.txt
    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
  installation_artifact:
    path: verification/artifacts/triage-flaky-test-cursor-20261225-045050-installation/installation-manifest.yml
    sha256: 22d5ef8a9a95ca4ff229f6136f852f0d88ca9b66f5ca80c28f8b3b7c5f1ec765
  input_file: null
  output_file: null
  outcome_review: null
reviewer: null
reviewed_at: null
criteria: []
notes:
  - "Credentials and home, project and temporary paths are masked before hashing; here none was found."

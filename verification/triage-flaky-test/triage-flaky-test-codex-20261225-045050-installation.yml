schema_version: 2
id: triage-flaky-test-codex-20261225-045050-installation
supersedes: null
recipe: triage-flaky-test
recipe_version: 1.0.0
recipe_content_sha256: ebb2b24c936f6def9b23133dc4bab927c2dee41c25720d6c0f629f67d08e7b4a
agent: codex
adapter_version: 1.0.0
agent_version: null
fixture: null
command: "reverify install triage-flaky-test --agent codex --target <target>"
exit_code: 0
started_at: "2026-12-25T04:50:50.836Z"
finished_at: "2026-12-25T04:50:50.839Z"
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
    path: verification/artifacts/triage-flaky-test-codex-20261225-045050-installation/command.txt
    sha256: d36969eb151445a5faa9042787dfba5d80b64a642c81c8a17947131ea29a14fd
  stdout:
    path: verification/artifacts/triage-flaky-test-codex-20261225-045050-installation/stdout.txt
    sha256: e21a7eef309e0b9d98cb6dd9e44cabd133d9da01db1f26792a608b0aece80e28
  stderr:
    path: verification/artifacts/triage-flaky-test-codex-20261225-045050-installation/stderr.txt
    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
  installation_artifact:
    path: verification/artifacts/triage-flaky-test-codex-20261225-045050-installation/installation-manifest.yml
    sha256: 8932b45696d78c9b2a36b288b995aa69e1cd2996ae2811e075b0a1853493ad4f
  input_file: null
  output_file: null
  outcome_review: null
reviewer: null
reviewed_at: null
criteria: []
notes:
  - "Credentials and home, project and temporary paths are masked before hashing; here none was found."

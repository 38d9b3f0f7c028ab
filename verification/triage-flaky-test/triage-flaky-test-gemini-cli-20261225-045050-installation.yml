schema_version: 2
id: triage-flaky-test-gemini-cli-20261225-045050-installation
supersedes: null
recipe: triage-flaky-test
recipe_version: 1.0.0
recipe_content_sha256: ebb2b24c936f6def9b23133dc4bab927c2dee41c25720d6c0f629f67d08e7b4a
agent: gemini-cli
adapter_version: 1.0.0
agent_version: null
fixture: null
command: "reverify install triage-flaky-test --agent gemini-cli --target <target>"
exit_code: 0
started_at: "2026-12-25T04:50:50.856Z"
finished_at: "2026-12-25T04:50:50.859Z"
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
    path: verification/artifacts/triage-flaky-test-gemini-cli-20261225-045050-installation/command.txt
    sha256: f17fc9fb31c3cfe823a349de2c7c292878a6d382e3847447ef87129875524a61
  stdout:
    path: verification/artifacts/triage-flaky-test-gemini-cli-20261225-045050-installation/stdout.txt
    sha256: eafdb766262b19ce694fc23c762adf225c2c2c7557fbafd86a301d60b6cda8c7
  stderr:
    path: verification/artifacts/triage-flaky-test-gemini-cli-20261225-045050-installation/stderr.txt
    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
  installation_artifact:
    path: verification/artifacts/triage-flaky-test-gemini-cli-20261225-045050-installation/installation-manifest.yml
    sha256: 0cdc4f6f90c3748cd623aadbbc573776831d724f7bbd198edd0aa82f8107eb56
  input_file: null
  output_file: null
  outcome_review: null
reviewer: null
reviewed_at: null
criteria: []
notes:
  - "Credentials and home, project and temporary paths are masked before hashing; here none was found."

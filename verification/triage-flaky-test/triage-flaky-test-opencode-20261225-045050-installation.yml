schema_version: 2
id: triage-flaky-test-opencode-20261225-045050-installation
supersedes: null
recipe: triage-flaky-test
recipe_version: 1.0.0
recipe_content_sha256: ebb2b24c936f6def9b23133dc4bab927c2dee41c25720d6c0f629f67d08e7b4a
agent: opencode
adapter_version: 1.0.0
agent_version: null
fixture: null
command: "reverify install triage-flaky-test --agent opencode --target <target>"
exit_code: 0
started_at: "2026-12-25T04:50:50.868Z"
finished_at: "2026-12-25T04:50:50.871Z"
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
    path: verification/artifacts/triage-flaky-test-opencode-20261225-045050-installation/command.txt
    sha256: 5605ca8b360d62cdb42a352f0017cc2ef3576e7a6bfb1be2818b2d2baca11ec0
  stdout:
    path: verification/artifacts/triage-flaky-test-opencode-20261225-045050-installation/stdout.txt
    sha256: db373306a30443be4bd26cc49260e0d305a41bd805f753a85b7e072d27443924
  stderr:
    path: verification/artifacts/triage-flaky-test-opencode-20261225-045050-installation/stderr.txt
    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
  installation_artifact:
    path: verification/artifacts/triage-flaky-test-opencode-20261225-045050-installation/installation-manifest.yml
    sha256: 074f60e3fe3324d9652e4fd9e1e04e8a396a91220f0612db8f35bb0cd1bc39f7
  input_file: null
  output_file: null
  outcome_review: null
reviewer: null
reviewed_at: null
criteria: []
notes:
  - "Credentials and home, project and temporary paths are masked before hashing; here none was found."

schema_version: 2
id: review-test-removal-codex-20261225-045050-installation
supersedes: null
recipe: review-test-removal
recipe_version: 1.0.0
recipe_content_sha256: f7c94f7ea931fb2a7f2b1bef27885cb4f98fd4b962018d2674906f46b125dcea
agent: codex
adapter_version: 1.0.0
agent_version: null
fixture: null
command: "reverify install review-test-removal --agent codex --target <target>"
exit_code: 0
started_at: "2026-12-25T04:50:50.669Z"
finished_at: "2026-12-25T04:50:50.672Z"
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
    path: verification/artifacts/review-test-removal-codex-20261225-045050-installation/command.txt
    sha256: 78d123dfffbea6b4149d098b85b136c83240d4880d8d41e3ee784acac3a6ea78
  stdout:
    path: verification/artifacts/review-test-removal-codex-20261225-045050-installation/stdout.txt
    sha256: 030302d3526f4cbb6edc7f1d6ed2c1d110499f2408ddda49c3728b7a1c18b5fe
  stderr:
    path: verification/artifacts/review-test-removal-codex-20261225-045050-installation/stderr.txt
    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
  installation_artifact:
    path: verification/artifacts/review-test-removal-codex-20261225-045050-installation/installation-manifest.yml
    sha256: 151a588d6a686b9940065d0dd8e75b4d8157d553eedb3efdd72e680e207ef82a
  input_file: null
  output_file: null
  outcome_review: null
reviewer: null
reviewed_at: null
criteria: []
notes:
  - "Credentials and home, project and temporary paths are masked before hashing; here none was found."

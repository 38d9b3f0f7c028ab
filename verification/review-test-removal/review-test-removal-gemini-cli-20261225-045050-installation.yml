schema_version: 2
id: review-test-removal-gemini-cli-20261225-045050-installation
supersedes: null
recipe: review-test-removal
recipe_version: 1.0.0
recipe_content_sha256: f7c94f7ea931fb2a7f2b1bef27885cb4f98fd4b962018d2674906f46b125dcea
agent: gemini-cli
adapter_version: 1.0.0
agent_version: null
fixture: null
command: "reverify install review-test-removal --agent gemini-cli --target <target>"
exit_code: 0
started_at: "2026-12-25T04:50:50.697Z"
finished_at: "2026-12-25T04:50:50.707Z"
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
    path: verification/artifacts/review-test-removal-gemini-cli-20261225-045050-installation/command.txt
    sha256: 4ead123af81d51a4c09c0badc71bbeefaf40955a00e022c919fe3b440b83e9eb
  stdout:
    path: verification/artifacts/review-test-removal-gemini-cli-20261225-045050-installation/stdout.txt
    sha256: 023b33d2ec6696ce99d9a14ba002b22dfba4d8958543f179106cea61aa05e052
  stderr:
    path: verification/artifacts/review-test-removal-gemini-cli-20261225-045050-installation/stderr.txt
    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
  installation_artifact:
    path: verification/artifacts/review-test-removal-gemini-cli-20261225-045050-installation/installation-manifest.yml
    sha256: 21d6226f9dd46c5e6cf4f200538490cd885ecf0a4d87dfd96c47e923477dafdf
  input_file: null
  output_file: null
  outcome_review: null
reviewer: null
reviewed_at: null
criteria: []
notes:
  - "Credentials and home, project and temporary paths are masked before hashing; here none was found."

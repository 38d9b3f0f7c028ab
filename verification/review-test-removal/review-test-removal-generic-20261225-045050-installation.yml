schema_version: 2
id: review-test-removal-generic-20261225-045050-installation
supersedes: null
recipe: review-test-removal
recipe_version: 1.0.0
recipe_content_sha256: f7c94f7ea931fb2a7f2b1bef27885cb4f98fd4b962018d2674906f46b125dcea
agent: generic
adapter_version: 1.0.0
agent_version: null
fixture: null
command: "reverify install review-test-removal --agent generic --target <target>"
exit_code: 0
started_at: "2026-12-25T04:50:50.647Z"
finished_at: "2026-12-25T04:50:50.651Z"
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
    path: verification/artifacts/review-test-removal-generic-20261225-045050-installation/command.txt
    sha256: 9af1c20264621149b2dfdae44961cb0ff2dfb61b6d985f82b87ffdee51ad2ead
  stdout:
    path: verification/artifacts/review-test-removal-generic-20261225-045050-installation/stdout.txt
    sha256: 1395330470de750ce9ac12bb1e6ada987e8fa9c0ea25c46e6f5b8365c10c2fa6
  stderr:
    path: verification/artifacts/review-test-removal-generic-20261225-045050-installation/stderr.txt
    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
  installation_artifact:
    path: verification/artifacts/review-test-removal-generic-20261225-045050-installation/installation-manifest.yml
    sha256: 6f28bef47e71aee1780111bf2e4847948c1a3342aecdcc3175340aa6c15bbad9
  input_file: null
  output_file: null
  outcome_review: null
reviewer: null
reviewed_at: null
criteria: []
notes:
  - "Credentials and home, project and temporary paths are masked before hashing; here none was found."

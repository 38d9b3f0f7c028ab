schema_version: 2
id: review-test-removal-cursor-20261225-045050-installation
supersedes: null
recipe: review-test-removal
recipe_version: 1.0.0
recipe_content_sha256: f7c94f7ea931fb2a7f2b1bef27885cb4f98fd4b962018d2674906f46b125dcea
agent: cursor
adapter_version: 1.0.0
agent_version: null
fixture: null
command: "reverify install review-test-removal --agent cursor --target <target>"
exit_code: 0
started_at: "2026-12-25T04:50:50.680Z"
finished_at: "2026-12-25T04:50:50.683Z"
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
    path: verification/artifacts/review-test-removal-cursor-20261225-045050-installation/command.txt
    sha256: d455bb387f423f4ca5eb7bafb8eb16388fc520ee036d3926cdb830067244f27d
  stdout:
    path: verification/artifacts/review-test-removal-cursor-20261225-045050-installation/stdout.txt
    sha256: 385ae87d7f10f78cfa689f83ccc7ac8370d87b93a19c587a9aac4dbd280f416c
  stderr:
    path: verification/artifacts/review-test-removal-cursor-20261225-045050-installation/stderr.txt
    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
  installation_artifact:
    path: verification/artifacts/review-test-removal-cursor-20261225-045050-installation/installation-manifest.yml
    sha256: 454ab2932297ae01db8038512ad340df523a4f24f1e5f8111c53eab4439fef87
  input_file: null
  output_file: null
  outcome_review: null
reviewer: null
reviewed_at: null
criteria: []
notes:
  - "Credentials and home, project and temporary paths are masked before hashing; here none was found."

schema_version: 2
id: set-run-budgets-codex-20261225-045050-installation
supersedes: null
recipe: set-run-budgets
recipe_version: 1.0.0
recipe_content_sha256: 6a73841cf35cfd72f9d9a70c4451ef2b9ba7661f36fb7afdd6de369602238d56
agent: codex
adapter_version: 1.0.0
agent_version: null
fixture: null
command: "reverify install set-run-budgets --agent codex --target <target>"
exit_code: 0
started_at: "2026-12-25T04:50:50.774Z"
finished_at: "2026-12-25T04:50:50.777Z"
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
    path: verification/artifacts/set-run-budgets-codex-20261225-045050-installation/command.txt
    sha256: e6987b38dfd1a02784633b9b175a971313f9ebe459efaf3f456e0bc3adac7c08
  stdout:
    path: verification/artifacts/set-run-budgets-codex-20261225-045050-installation/stdout.txt
    sha256: 559101a9ae6cbaddf7f462e756cbcee98353cd795fc70adf428b86af3422ff4d
  stderr:
    path: verification/artifacts/set-run-budgets-codex-20261225-045050-installation/stderr.txt
    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
  installation_artifact:
    path: verification/artifacts/set-run-budgets-codex-20261225-045050-installation/installation-manifest.yml
    sha256: 67001d03ce28221641892e88417c3ddf86a3d41e85f4690772bc293038268667
  input_file: null
  output_file: null
  outcome_review: null
reviewer: null
reviewed_at: null
criteria: []
notes:
  - "Credentials and home, project and temporary paths are masked before hashing; here none was found."

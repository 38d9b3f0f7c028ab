schema_version: 2
id: set-run-budgets-opencode-20261225-045050-installation
supersedes: null
recipe: set-run-budgets
recipe_version: 1.0.0
recipe_content_sha256: 6a73841cf35cfd72f9d9a70c4451ef2b9ba7661f36fb7afdd6de369602238d56
agent: opencode
adapter_version: 1.0.0
agent_version: null
fixture: null
command: "reverify install set-run-budgets --agent opencode --target <target>"
exit_code: 0
started_at: "2026-12-25T04:50:50.813Z"
finished_at: "2026-12-25T04:50:50.816Z"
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
    path: verification/artifacts/set-run-budgets-opencode-20261225-045050-installation/command.txt
    sha256: 95fbdd227d49dd753fc48f663cdbf53133e9f77fb94591a75b65392445f6a8a3
  stdout:
    path: verification/artifacts/set-run-budgets-opencode-20261225-045050-installation/stdout.txt
    sha256: e1708030ec1b7ad8d89498c9d12c334ddaacae7b50f48f41b7ae9f0841e1e307
  stderr:
    path: verification/artifacts/set-run-budgets-opencode-20261225-045050-installation/stderr.txt
    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
  installation_artifact:
    path: verification/artifacts/set-run-budgets-opencode-20261225-045050-installation/installation-manifest.yml
    sha256: f48ba3c0cdfbf469b013c9c81cc59fdb4b094873cccd2f1538b1cf041b463cc6
  input_file: null
  output_file: null
  outcome_review: null
reviewer: null
reviewed_at: null
criteria: []
notes:
  - "Credentials and home, project and temporary paths are masked before hashing; here none was found."

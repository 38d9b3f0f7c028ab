schema_version: 2
id: set-run-budgets-gemini-cli-20261225-045050-installation
supersedes: null
recipe: set-run-budgets
recipe_version: 1.0.0
recipe_content_sha256: 6a73841cf35cfd72f9d9a70c4451ef2b9ba7661f36fb7afdd6de369602238d56
agent: gemini-cli
adapter_version: 1.0.0
agent_version: null
fixture: null
command: "reverify install set-run-budgets --agent gemini-cli --target <target>"
exit_code: 0
started_at: "2026-12-25T04:50:50.796Z"
finished_at: "2026-12-25T04:50:50.799Z"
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
    path: verification/artifacts/set-run-budgets-gemini-cli-20261225-045050-installation/command.txt
    sha256: 9d8733f773762915a5c450b2fd789e9e2e50c0e1335161d03f4788695c1599bc
  stdout:
    path: verification/artifacts/set-run-budgets-gemini-cli-20261225-045050-installation/stdout.txt
    sha256: 6a5d5e287a6fcfe84f107af2b769ab2970391c7416f7d8111dbfc521cb86b03d
  stderr:
    path: verification/artifacts/set-run-budgets-gemini-cli-20261225-045050-installation/stderr.txt
    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
  installation_artifact:
    path: verification/artifacts/set-run-budgets-gemini-cli-20261225-045050-installation/installation-manifest.yml
    sha256: 817248a3f9e5da03400045e8090c294f4b1208b66feb2e8bed8fdf01c13885e6
  input_file: null
  output_file: null
  outcome_review: null
reviewer: null
reviewed_at: null
criteria: []
notes:
  - "Credentials and home, project and temporary paths are masked before hashing; here none was found."

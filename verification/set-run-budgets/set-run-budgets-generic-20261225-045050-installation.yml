schema_version: 2
id: set-run-budgets-generic-20261225-045050-installation
supersedes: null
recipe: set-run-budgets
recipe_version: 1.0.0
recipe_content_sha256: 6a73841cf35cfd72f9d9a70c4451ef2b9ba7661f36fb7afdd6de369602238d56
agent: generic
adapter_version: 1.0.0
agent_version: null
fixture: null
command: "reverify install set-run-budgets --agent generic --target <target>"
exit_code: 0
started_at: "2026-12-25T04:50:50.756Z"
finished_at: "2026-12-25T04:50:50.759Z"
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
    path: verification/artifacts/set-run-budgets-generic-20261225-045050-installation/command.txt
    sha256: c36b4a9841c66707fc83a78fea9701d9a736b64e41440992a2c989f239169fe9
  stdout:
    path: verification/artifacts/set-run-budgets-generic-20261225-045050-installation/stdout.txt
    sha256: 17e858bfc3dddf0e5eaffc9fabca918b40052e15bec610b3f2797f3c100dfd32
  stderr:
    path: verification/artifacts/set-run-budgets-generic-20261225-045050-installation/stderr.txt
    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
  installation_artifact:
    path: verification/artifacts/set-run-budgets-generic-20261225-045050-installation/installation-manifest.yml
    sha256: 568b612a73864830132c0dc852f5e63b58c2148e86a6065dca3a4879115db3d0
  input_file: null
  output_file: null
  outcome_review: null
reviewer: null
reviewed_at: null
criteria: []
notes:
  - "Credentials and home, project and temporary paths are masked before hashing; here none was found."

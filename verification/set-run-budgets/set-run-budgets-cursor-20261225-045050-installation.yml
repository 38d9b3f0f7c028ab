schema_version: 2
id: set-run-budgets-cursor-20261225-045050-installation
supersedes: null
recipe: set-run-budgets
recipe_version: 1.0.0
recipe_content_sha256: 6a73841cf35cfd72f9d9a70c4451ef2b9ba7661f36fb7afdd6de369602238d56
agent: cursor
adapter_version: 1.0.0
agent_version: null
fixture: null
command: "reverify install set-run-budgets --agent cursor --target <target>"
exit_code: 0
started_at: "2026-12-25T04:50:50.790Z"
finished_at: "2026-12-25T04:50:50.792Z"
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
    path: verification/artifacts/set-run-budgets-cursor-20261225-045050-installation/command.txt
    sha256: eb2691556b4f8b29a2ebe799829a08701fecf706be873a02a3e6c4c8b74db2cf
  stdout:
    path: verification/artifacts/set-run-budgets-cursor-20261225-045050-installation/stdout.txt
    sha256: 49c8ec7abd2adddbfdfa972b5d24f5fdd654971fb22eaf7976d2f6f40c3dca49
  stderr:
    path: verification/artifacts/set-run-budgets-cursor-20261225-045050-installation/stderr.txt
    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
  installation_artifact:
    path: verification/artifacts/set-run-budgets-cursor-20261225-045050-installation/installation-manifest.yml
    sha256: a0a8464e4ee06fb57d9b7fd1041a6f2ffd45d1be3597b494b142dff9ad769614
  input_file: null
  output_file: null
  outcome_review: null
reviewer: null
reviewed_at: null
criteria: []
notes:
  - "Credentials and home, project and temporary paths are masked before hashing; here none was found."

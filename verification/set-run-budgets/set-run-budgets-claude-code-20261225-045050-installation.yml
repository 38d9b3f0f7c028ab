schema_version: 2
id: set-run-budgets-claude-code-20261225-045050-installation
supersedes: null
recipe: set-run-budgets
recipe_version: 1.0.0
recipe_content_sha256: 6a73841cf35cfd72f9d9a70c4451ef2b9ba7661f36fb7afdd6de369602238d56
agent: claude-code
adapter_version: 1.0.0
agent_version: null
fixture: null
command: "reverify install set-run-budgets --agent claude-code --target <target>"
exit_code: 0
started_at: "2026-12-25T04:50:50.764Z"
finished_at: "2026-12-25T04:50:50.768Z"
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
    path: verification/artifacts/set-run-budgets-claude-code-20261225-045050-installation/command.txt
    sha256: 233c67b2b0afe9d8b9255e80f246d10bf1915fd5ef481f9589b64a565890be8f
  stdout:
    path: verification/artifacts/set-run-budgets-claude-code-20261225-045050-installation/stdout.txt
    sha256: 666f2e279ca53676428d4db76b13660067a1321a87c7959d13111e873a88fa63
  stderr:
    path: verification/artifacts/set-run-budgets-claude-code-20261225-045050-installation/stderr.txt
    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
  installation_artifact:
    path: verification/artifacts/set-run-budgets-claude-code-20261225-045050-installation/installation-manifest.yml
    sha256: 7cae4ee5cb325707a0476f5df4957295c672839b62eb85738ea1e02e9b38d55f
  input_file: null
  output_file: null
  outcome_review: null
reviewer: null
reviewed_at: null
criteria: []
notes:
  - "Credentials and home, project and temporary paths are masked before hashing; here none was found."

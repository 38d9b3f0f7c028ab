title: reverify
description: Test evidence on a static site, where any reader can redo the checks.
history_proofs: true

# static/ holds the source of reverify's own scripts and styles, so the files
# that this site publishes as they are lie one folder down.
static_dir: static/published

profiles:
  default:
    command: [go, test, -json, -count=1, -timeout=20m, ./...]
    budgets:
      wall_ms: 600000
      retries: 0

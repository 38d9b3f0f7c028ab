# Settings for reverify. Every key is optional.

title: {{quote .Title}}
# description: One sentence about the project, for the home page and link previews.

# The site's address. Pages work at any address without it; the sitemap, the
# feed and the 404 page need it. "reverify build --base-url" overrides it.
# base_url: https://example.com/project/

{{with .Output -}}
# Where the site goes, since public/ holds files of the project's own.
output: {{.}}

{{end -}}
# Gives each page an edit link.
# repository_url: https://example.com/owner/project
# branch: main

# Publishes the git objects with which a reader ties the evidence to one commit.
# They reveal commit authors, messages and file names.
history_proofs: false

# What "reverify run" runs. Choose among several with --profile.
profiles:
  default:
{{- with .Profile}}
    # Guessed for a {{.Kind}} project.
    {{- with .Hint}}
    # {{.}}
    {{- end}}
    command: {{quote .Command}}
    {{- with .Report}}
    reports: [{{quote .}}]
    {{- end}}
{{- else}}
    # The command must print a test report, or write one to a file named in reports.
    # command: ["go", "test", "-json", "./..."]
    # reports: ["test-results/*.xml"]
{{- end}}
    # A run over a budget fails. Tighten these once you have seen a few runs.
    budgets:
      wall_ms: 600000 # ten minutes
      retries: 0

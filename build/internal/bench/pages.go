package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"time"
)

const (
	usualPages    = 2000
	parts         = 20
	pagesPerGroup = 20
)

func pageRoute(n int) string {
	group := n / pagesPerGroup
	return fmt.Sprintf("/part-%d/group-%d/page-%d", group%parts, group, n)
}

// pages writes a manual of 6 kB pages, in groups within parts. Hugo reads it too.
func (m *maker) pages(count int) {
	m.write("reverify.yaml", "title: Manual\n")
	m.write("content/_index.md", "---\ntitle: Manual\n---\n\n"+m.prose(500))
	for n := range count {
		route := pageRoute(n)
		if n%pagesPerGroup == 0 {
			for _, section := range []string{path.Dir(route), path.Dir(path.Dir(route))} {
				m.write("content"+section+"/_index.md", "---\ntitle: "+path.Base(section)+"\n---\n")
			}
		}
		var page strings.Builder
		fmt.Fprintf(&page, "---\ntitle: %s\ndescription: %s\nweight: %d\n---\n\n", m.phrase(3), m.phrase(10), n+1)
		for _, heading := range []string{"Overview", "Setting up", "Options", "Example", "Further reading"} {
			fmt.Fprintf(&page, "## %s\n\n%sSee [%s](%s/#options).\n\n", heading, m.prose(760), m.phrase(2), pageRoute(m.random.IntN(count)))
			switch heading {
			case "Options":
				page.WriteString("| Name | Default | Meaning |\n|---|--:|---|\n")
				for range 6 {
					fmt.Fprintf(&page, "| `%s` | %d | %s |\n", m.word(), m.random.IntN(1000), m.phrase(6))
				}
			case "Example":
				fmt.Fprintf(&page, codeBlock, m.word(), m.phrase(6), m.word(), m.random.IntN(1000))
			}
			page.WriteString("\n")
		}
		m.write("content"+route+".md", page.String())
	}
}

const codeBlock = "```go\n" + `// %[1]s is %[2]s.
func %[1]s(items []string) (int, error) {
	total := 0
	for i, item := range items {
		if item == %[3]q {
			return 0, fmt.Errorf("item %%d is reserved", i)
		}
		total += len(item) * %[4]d
	}
	return total, nil
}
` + "```\n"

// Hugo gets the sidebar that reverify makes: the top level, opened along the way to the page.
var hugoFiles = map[string]string{
	"hugo.toml": `baseURL = "https://example.com/"
title = "Manual"
disableKinds = ["taxonomy", "term", "rss"]
markup.highlight.noClasses = false
`,
	"layouts/all.html": `<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><title>{{.Title}}</title><meta name="description" content="{{.Description}}"></head>
<body>
<nav><ul>{{range site.Sections}}<li><a href="{{.RelPermalink}}">{{.Title}}</a>
  {{if eq . $.FirstSection}}<ul>{{range .Sections}}<li><a href="{{.RelPermalink}}">{{.Title}}</a>
    {{if eq . $.CurrentSection}}<ul>{{range .Pages}}<li><a href="{{.RelPermalink}}">{{.Title}}</a></li>{{end}}</ul>{{end}}
  </li>{{end}}</ul>{{end}}
</li>{{end}}</ul></nav>
<main><h1>{{.Title}}</h1>{{.Content}}</main>
{{.TableOfContents}}
</body>
</html>
`,
}

func (b *bench) build() error {
	const work = "`build` of 2,000 pages"
	if !installed("hugo", work) {
		return nil
	}
	ours, theirs := newMaker(b.path("ours")), newMaker(b.path("hugo"))
	ours.pages(usualPages)
	theirs.pages(usualPages)
	for name, content := range hugoFiles {
		theirs.write(name, content)
	}
	version, err := output(b.dir, nil, "hugo", "version")
	if err := cmp.Or(ours.err, theirs.err, err); err != nil {
		return err
	}
	medians, err := inTurn(fewRuns+2, b.publish(ours.dir), func() (sample, error) {
		if err := b.setAside(b.path("hugo/public")); err != nil {
			return sample{}, err
		}
		return command{theirs.dir, []string{"hugo", "--minify"}}.run()
	})
	if err != nil {
		return err
	}
	if _, err := os.Stat(b.path("hugo/public" + pageRoute(0))); err != nil {
		return fmt.Errorf("this Hugo made no pages; use 0.162 or later: %w", err)
	}
	baseline := "Hugo " + regexp.MustCompile(`[\d.]+`).FindString(version)
	printRatio(work+", time", medians[0].time(), baseline, medians[1].time(), 0.7)
	printRatio(work+", peak memory", medians[0].memory(), baseline, medians[1].memory(), 0.5)
	return nil
}

func (b *bench) serve() error {
	m := newMaker(b.path("site"))
	if m.pages(usualPages); m.err != nil {
		return m.err
	}
	server := exec.Command(b.program, "serve", "--port", "0")
	server.Dir = m.dir
	stdout, err := server.StdoutPipe()
	if err := cmp.Or(err, server.Start()); err != nil {
		return err
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		return fmt.Errorf("serve gave no address: %w", err)
	}
	address := strings.TrimSuffix(strings.Fields(line)[1], "/")
	medians, err := inTurn(fewRuns+2, func() (sample, error) { return m.edit(address) }, b.publish(m.dir))
	if err == nil {
		printRatio("An edit to one of 2,000 pages under `serve`", medians[0].time(), "our `build`", medians[1].time(), 0.1)
	}
	return err
}

// edit adds a sentence to a page, and waits until the server answers with it.
func (m *maker) edit(address string) (sample, error) {
	route, sentence := pageRoute(m.random.IntN(usualPages)), m.phrase(12)
	source := "content" + route + ".md"
	edited := m.read(m.dir+"/"+source) + sentence + "\n"
	start := time.Now()
	for m.write(source, edited); m.err == nil && time.Since(start) < time.Minute; time.Sleep(2 * time.Millisecond) {
		response, err := http.Get(address + route + "/")
		if err != nil {
			return sample{}, err
		}
		page, err := io.ReadAll(response.Body)
		if err := cmp.Or(err, response.Body.Close()); err != nil || strings.Contains(string(page), sentence) {
			return sample{seconds: time.Since(start).Seconds()}, err
		}
	}
	return sample{}, cmp.Or(m.err, errors.New("serve never showed the edit"))
}

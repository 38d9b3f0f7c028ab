// Package site renders Markdown, layouts and the core's report into pages. It
// writes nothing and decides nothing about evidence, so building and serving
// share it.
//
// It serves package build, and is not part of the public API.
package site

import (
	"io/fs"

	"github.com/reverify-dev/reverify/core"
	"github.com/reverify-dev/reverify/core/finding"
)

// Input is all that a site is made from.
type Input struct {
	Project fs.ReadLinkFS
	Report  *core.Report

	Title, Description, Language string
	BaseURL                      string
	RepositoryURL, Branch        string
	StaticDir                    string
	Drafts                       bool

	// Assets maps a name such as site.css to the path that it is published at.
	Assets map[string]string
	// Supplied lists the other paths that the caller publishes, which links may lead to.
	Supplied []string
	// Publication is what the pages say about the site itself.
	Publication Publication
}

// Publication describes one build.
type Publication struct {
	Commit         string
	VerifierSHA256 string
	Proofs, Signed bool
	// Hashes has the SHA-256 of each of the project's files that is published as raw evidence.
	Hashes map[string]string
	// Uncommitted lists the evidence that Commit does not hold as published.
	Uncommitted []string
}

// Emit takes one published file. It is called concurrently, and must not keep data.
type Emit func(name string, data []byte) error

// Site is a project that is ready to render.
type Site struct{ model *model }

// Load reads the project and gives everything its route. Its error is a layout
// that cannot be parsed; any other fault is among the site's Findings.
func Load(input Input) (*Site, error) {
	loaded, err := load(input)
	if err != nil {
		return nil, err
	}
	return &Site{loaded}, nil
}

// Render emits every file of the site but the caller's own. It reports each
// finished page to progress.
func (s *Site) Render(emit Emit, progress func(done, total int)) error {
	return s.model.render(emit, progress)
}

// Update publishes one file again after an edit to its content. It reports false,
// and emits nothing, if the change reaches further and the site must be loaded anew.
func (s *Site) Update(source string, emit Emit) (bool, error) { return s.model.update(source, emit) }

// Findings are the faults of the pages as last rendered.
func (s *Site) Findings() finding.List { return s.model.findings() }

// Claims is the number of claims in each published file that has any.
func (s *Site) Claims() map[string]int { return s.model.claims.counts }

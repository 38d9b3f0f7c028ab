package site

import (
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"strings"

	"github.com/reverify-dev/reverify/site/internal/frontmatter"
)

//go:embed layouts all:pages schemas/*.json
var builtIn embed.FS

const layoutDir = "layouts"

// layoutRefusal is a layout function's answer to a bad argument. Unlike other
// template errors it is worded for the page's author.
type layoutRefusal string

func (r layoutRefusal) Error() string { return string(r) }

// parseLayouts names each template by its path below layouts/, so that a
// project's file replaces the built-in one of the same name.
func (s *model) parseLayouts() error {
	s.layouts = template.New("").Funcs(s.layoutFuncs())
	parse := func(name string, text []byte) error {
		if _, err := s.layouts.New(strings.TrimPrefix(name, layoutDir+"/")).Parse(strings.TrimSpace(string(text))); err != nil {
			return fmt.Errorf("%s/%s", layoutDir, strings.TrimPrefix(err.Error(), "template: "))
		}
		return nil
	}
	err := fs.WalkDir(builtIn, layoutDir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := builtIn.ReadFile(name)
		if err != nil {
			return err
		}
		return parse(name, text)
	})
	if err != nil {
		return err
	}
	for _, name := range s.listFiles(layoutDir, func(name string, entry fs.DirEntry) bool { return !entry.IsDir() && path.Ext(name) != ".html" }) {
		text, unreadable := s.read(name, maxPageBytes)
		if unreadable != nil {
			return fmt.Errorf("%s: %s", name, unreadable.detail)
		}
		if text, err = frontmatter.Decode(text); err != nil {
			return fmt.Errorf("%s: the file is not UTF-8 text; save it as UTF-8", name)
		}
		// Hugo has put an underscore before these folders since version 0.146.
		known := strings.NewReplacer("layouts/_shortcodes/", "layouts/shortcodes/", "layouts/_partials/", "layouts/partials/").Replace(name)
		if !strings.HasPrefix(known, "layouts/shortcodes/") && !strings.HasPrefix(known, "layouts/partials/") && path.Dir(known) != layoutDir {
			s.faults.Advise("LAYOUT_UNUSED", name, 0, "no page uses a layout in this folder", "the layouts are base.html, page.html, partials/ and shortcodes/")
			continue
		}
		if strings.TrimSpace(string(text)) == "" {
			text = []byte(`{{""}}`) // an empty template would leave the built-in one in force
		}
		if err := parse(known, text); err != nil {
			return err
		}
	}
	return nil
}

func layoutError(p *page, err error) error {
	reason := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "template: "), "html/template:")
	return fmt.Errorf("%s/%s (while rendering %s)", layoutDir, reason, p.origin())
}

// addBuiltInPages fills each route of pages/ that the project has left free.
func (s *model) addBuiltInPages() error {
	entries, err := builtIn.ReadDir("pages")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		data, err := builtIn.ReadFile("pages/" + entry.Name())
		if err != nil {
			return err
		}
		p, err := parsePage(entry.Name(), data)
		if err != nil {
			return err
		}
		if p.Route == "/workbench/" && s.Report.Workbench == nil {
			continue
		}
		if s.byRoute[p.Route] == nil {
			if p.Route == "/" {
				p.Title, p.Description = s.Title, s.Description
			}
			s.add(p)
		}
		if held := s.byRoute[p.Route]; held != nil {
			held.evidence = p.Route != "/"
		}
	}
	return nil
}

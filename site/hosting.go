package site

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/site/internal/links"
)

const sitemapFile = "sitemap.xml"

// policy lets a page load only this site's files, and send nothing elsewhere.
// Images from other hosts are allowed only where an author has placed one.
func policy(remoteImages bool) string {
	images := "'self' data:"
	if remoteImages {
		images += " https:"
	}
	return "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; connect-src 'self'; " +
		"style-src 'self'; font-src 'self'; media-src 'self'; img-src " + images + "; base-uri 'none'; form-action 'none'"
}

// Policy is the page's content security policy, for hosts that set no headers.
func (v *view) Policy() string { return policy(v.reached.remoteImages) }

// emitHostFiles writes _headers and _redirects, which Netlify and Cloudflare Pages read.
func (s *model) emitHostFiles(emit Emit) error {
	remoteImages := slices.ContainsFunc(s.pages, func(p *page) bool { return p.reached.remoteImages })
	headers := fmt.Appendf(nil, `/*
  Content-Security-Policy: %[2]s; frame-ancestors 'none'
  X-Content-Type-Options: nosniff
  Referrer-Policy: no-referrer
%[1]sassets/*
  Cache-Control: public, max-age=31536000, immutable
%[1]s%[3]s
  Content-Type: application/wasm
%[1]sevidence/files/*
  Content-Type: text/plain; charset=utf-8
%[1]sverify/offline.html
  Content-Disposition: attachment
%[1]sschemas/*
  Access-Control-Allow-Origin: *
`, s.basePath, policy(remoteImages), s.Assets["verifier.wasm"])

	redirects := []byte("# Old addresses, from the aliases in each page's front matter.\n")
	for _, a := range s.aliases {
		redirects = fmt.Appendf(redirects, "%s%s %[1]s%[3]s 301\n", s.basePath, links.Link{Path: a.route[1:]}, a.page.URL()[1:])
	}
	for name, data := range map[string][]byte{"_headers": headers, "_redirects": redirects} {
		own, _ := s.read(path.Join(s.StaticDir, name), maxPageBytes) // most projects have none
		if err := emit(name, append(data, own...)); err != nil {
			return err
		}
	}
	return nil
}

// emitAliases leaves a page at each old address, for hosts that do not read _redirects.
func (s *model) emitAliases(emit Emit) error {
	for _, a := range s.aliases {
		var out bytes.Buffer
		err := s.layouts.ExecuteTemplate(&out, "alias.html", struct {
			*view
			Target string
		}{&view{page: a.page, Site: s}, links.Root(a.route) + a.page.URL()[1:]})
		if err != nil {
			return layoutError(a.page, err)
		}
		if err := emit(fileOf(a.route), out.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

func (s *model) emitSitemap(emit Emit) error {
	type location struct {
		URL string `xml:"loc"`
	}
	var sitemap struct {
		XMLName xml.Name   `xml:"http://www.sitemaps.org/schemas/sitemap/0.9 urlset"`
		Pages   []location `xml:"url"`
	}
	for _, p := range s.pages {
		if p.Route != notFoundRoute {
			sitemap.Pages = append(sitemap.Pages, location{s.absolute(p.URL())})
		}
	}
	slices.SortFunc(sitemap.Pages, func(a, b location) int { return strings.Compare(a.URL, b.URL) })
	return emitXML(emit, sitemapFile, sitemap)
}

func emitXML(emit Emit, name string, document any) error {
	data, err := xml.Marshal(document)
	if err != nil {
		return err
	}
	return emit(name, append([]byte(xml.Header), data...))
}

func schemaFiles() []string {
	names, _ := fs.Glob(builtIn, "schemas/*.json") // the pattern is sound
	return names
}

func (s *model) emitSchemas(emit Emit) error {
	for _, name := range schemaFiles() {
		data, err := builtIn.ReadFile(name)
		if err == nil {
			err = emit(name, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

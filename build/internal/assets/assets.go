// Package assets bundles the TypeScript and CSS of static/ with esbuild, and
// names each result by its hash.
package assets

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/reverify-dev/reverify/build/internal/verifier"
	"github.com/reverify-dev/reverify/site"
)

// OfflinePath is where a site offers the one-file verifier.
const OfflinePath = "verify/offline.html"

// Set is the files that every site carries.
type Set struct {
	Paths map[string]string // by plain name, such as site.css
	Files map[string][]byte // by published path

	VerifierSHA256 string
}

// Bundle makes the set from the static/ of shipped. With liveReload it holds
// the script that "serve" adds to each page.
func Bundle(shipped fs.FS, module *verifier.Module, liveReload bool) (Set, error) {
	b := bundler{Set: Set{map[string]string{}, map[string][]byte{}, module.SHA256}, shipped: shipped, glue: module.Glue}
	icon, err := fs.ReadFile(shipped, "static/icon.svg")
	if err != nil {
		return Set{}, err
	}
	b.add("icon.svg", icon)
	b.add("verifier.wasm", module.WASM)
	b.add("verifier.wasm.gz", module.Gzip)
	// Each script holds the hashed names of those before it.
	css := b.add("site.css", b.build("site.css", api.FormatDefault, nil))
	worker := b.add("worker.js", b.build("verify/worker.ts", api.FormatIIFE, nil))
	b.add("search.js", b.build("search.ts", api.FormatESModule, nil))
	b.add("verify.js", b.build("verify.ts", api.FormatESModule, b.baseNames()))
	b.add("site.js", b.build("site.ts", api.FormatIIFE, b.baseNames()))
	if liveReload {
		b.add("reload.js", b.build("reload.ts", api.FormatESModule, nil))
	}
	script := b.build("offline.ts", api.FormatIIFE, map[string]any{"WORKER_SOURCE": string(worker)})
	if b.err == nil {
		b.Files[OfflinePath], b.err = site.Offline(css, script, module.Gzip, module.SHA256)
	}
	return b.Set, b.err
}

type bundler struct {
	Set
	shipped fs.FS
	glue    []byte
	err     error
}

func (b *bundler) add(name string, data []byte) []byte {
	stem, extensions, _ := strings.Cut(name, ".")
	sum := sha256.Sum256(data)
	b.Paths[name] = fmt.Sprintf("assets/%s-%x.%s", stem, sum[:6], extensions)
	b.Files[b.Paths[name]] = data
	return data
}

func (b *bundler) baseNames() map[string]any {
	names := map[string]string{}
	for name, published := range b.Paths {
		names[name] = path.Base(published)
	}
	return map[string]any{"ASSETS": names}
}

func (b *bundler) build(entry string, format api.Format, constants map[string]any) []byte {
	defined := map[string]string{}
	for name, value := range constants {
		encoded, _ := json.Marshal(value) // strings and maps of them always encode
		defined[name] = string(encoded)
	}
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{entry}, Bundle: true, Format: format, Define: defined,
		MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true, Target: api.ES2022,
		Plugins: []api.Plugin{{Name: "shipped", Setup: b.serveShipped}}, LogLevel: api.LogLevelSilent,
	})
	if len(result.Errors) > 0 {
		b.err = cmp.Or(b.err, fmt.Errorf("cannot bundle static/%s: %s", entry, api.FormatMessages(result.Errors, api.FormatMessagesOptions{})[0]))
		return nil
	}
	return result.OutputFiles[0].Contents
}

// serveShipped lets esbuild read from the binary and never from the disk.
func (b *bundler) serveShipped(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: ".*"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		namespace, name, prefixed := strings.Cut(args.Path, ":")
		switch {
		case namespace == "data":
			return api.OnResolveResult{External: true}, nil
		case !prefixed:
			namespace, name = "source", path.Join(path.Dir(args.Importer), args.Path)
			if path.Ext(name) == "" {
				name += ".ts"
			}
		}
		return api.OnResolveResult{Namespace: namespace, Path: name}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".*"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		if args.Namespace == "go" {
			return api.OnLoadResult{Contents: new(string(b.glue)), Loader: api.LoaderJS}, nil
		}
		data, err := fs.ReadFile(b.shipped, "static/"+args.Path)
		loader := map[string]api.Loader{".ts": api.LoaderTS, ".css": api.LoaderCSS}[path.Ext(args.Path)]
		if args.Namespace == "text" {
			loader = api.LoaderText
		}
		return api.OnLoadResult{Contents: new(string(data)), Loader: loader}, err
	})
}

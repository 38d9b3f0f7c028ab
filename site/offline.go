package site

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"html/template"
)

// Offline is the verifier as one page that needs no network. It takes nothing
// from a project, so that its bytes depend on reverify alone.
func Offline(style, script, gzippedModule []byte, moduleSHA256 string) ([]byte, error) {
	layout, err := template.ParseFS(builtIn, "layouts/offline.html")
	if err != nil {
		return nil, err
	}
	form, err := builtIn.ReadFile("layouts/partials/verifier.html")
	if err == nil {
		_, err = layout.New("partials/verifier.html").Parse(string(form))
	}
	if err != nil {
		return nil, err
	}
	hash := func(data []byte) string {
		sum := sha256.Sum256(data)
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	// Megabytes of base64 need no escaping, so they go in after the template has run.
	const slot = "MODULE-GOES-HERE"
	var out bytes.Buffer
	err = layout.Execute(&out, map[string]any{
		"Style": template.CSS(style), "StyleHash": hash(style),
		"Script": template.JS(script), "ScriptHash": hash(script),
		"Module": slot, "SHA256": moduleSHA256,
	})
	before, after, _ := bytes.Cut(out.Bytes(), []byte(slot))
	page := append(make([]byte, 0, out.Len()+base64.StdEncoding.EncodedLen(len(gzippedModule))), before...)
	return append(base64.StdEncoding.AppendEncode(page, gzippedModule), after...), err
}

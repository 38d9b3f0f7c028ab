package serve

import (
	"bytes"
	"encoding/json"
	"fmt"
	"mime"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"
)

const eventsPath = ".reverify/events"

// ServeHTTP answers as a static host would, with the site's own _headers.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !isLoopbackName(r.Host) {
		// Otherwise a web page could point its own name here, and read unpublished work.
		http.Error(w, "reverify serve answers only to localhost", http.StatusForbidden)
		return
	}
	base, files := s.snapshot()
	name, below := strings.CutPrefix(r.URL.Path, base)
	if name == "" || strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	data, found := files[name]
	switch {
	case !below && (r.URL.Path == "/" || r.URL.Path+"/" == base):
		redirect(w, r, base)
	case below && name == eventsPath:
		s.streamState(w, r)
	case below && found:
		setHeaders(w.Header(), files["_headers"], r.URL.EscapedPath(), name)
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
	case below && files[name+"/index.html"] != nil:
		redirect(w, r, r.URL.Path+"/")
	default:
		setHeaders(w.Header(), files["_headers"], "/", "404.html")
		w.WriteHeader(http.StatusNotFound)
		_, _ = w.Write(files["404.html"])
	}
}

func redirect(w http.ResponseWriter, r *http.Request, to string) {
	http.Redirect(w, r, (&url.URL{Path: to}).EscapedPath(), http.StatusFound)
}

func isLoopbackName(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return name == "localhost" || strings.HasSuffix(name, ".localhost") || net.ParseIP(name).IsLoopback()
}

// setHeaders applies the rules of a _headers file: a path, which may end in *,
// and then its headers, indented.
func setHeaders(header http.Header, rules []byte, address, name string) {
	header.Set("Cache-Control", "no-cache")
	if kind := mime.TypeByExtension(path.Ext(name)); kind != "" {
		header.Set("Content-Type", kind)
	}
	applies := false
	for line := range strings.Lines(string(rules)) {
		text := strings.TrimSpace(line)
		if key, value, isHeader := strings.Cut(text, ":"); strings.HasPrefix(text, "/") {
			prefix, open := strings.CutSuffix(text, "*")
			applies = address == text || open && strings.HasPrefix(address, prefix)
		} else if applies && isHeader && !strings.HasPrefix(text, "#") {
			header.Set(key, strings.TrimSpace(value))
		}
	}
}

// streamState sends the site's version and its failed checks, now and after each rebuild.
func (s *Server) streamState(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	for {
		state, changed := s.state()
		data, _ := json.Marshal(state) // strings and numbers always encode
		fmt.Fprintf(w, "retry: 500\ndata: %s\n\n", data)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}

// Package serve shows a project's site on loopback, and rebuilds it as its
// files change. It keeps the site in memory and writes nothing.
package serve

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/reverify-dev/reverify/build/internal/config"
	"github.com/reverify-dev/reverify/build/internal/publish"
	"github.com/reverify-dev/reverify/build/internal/term"
	"github.com/reverify-dev/reverify/core/finding"
)

// Server holds the last good site, and the faults of anything newer.
type Server struct {
	options publish.Options
	log     io.Writer

	// Only the goroutine that rebuilds touches these.
	build   *publish.Build
	pending map[string][]byte // the newest site, good or not

	mu      sync.Mutex
	base    string
	files   map[string][]byte // never changed, only replaced
	good    bool              // whether files passed every check
	current state
	changed chan struct{}
}

// state is what static/reload.ts receives.
type state struct {
	Site     string       `json:"site"`
	Findings finding.List `json:"findings"`
}

// Run builds the site, tells ready its URL, and serves until ctx ends.
func Run(ctx context.Context, listener net.Listener, options publish.Options, log io.Writer, ready func(url string)) error {
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("cannot watch the project for changes: %w", err)
	}
	defer notifier.Close()
	files := &watcher{Watcher: notifier, root: options.Root}
	s := &Server{options: options, log: log, changed: make(chan struct{})}
	if err := s.rebuild(ctx, files); err != nil {
		return err
	}
	s.announce(nil)

	server := &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second}
	defer server.Close()
	go func() { _ = server.Serve(listener) }() // it ends with Close
	ready("http://" + listener.Addr().String() + (&url.URL{Path: s.base}).EscapedPath())

	for changed := files.next(ctx); changed != nil; changed = files.next(ctx) {
		start := time.Now()
		what := strings.Join(changed, ", ")
		updated, err := s.update(changed)
		if !updated && err == nil {
			what, err = "the site", s.rebuild(ctx, files)
		}
		if ctx.Err() == nil && s.announce(err) {
			fmt.Fprintf(log, "Rebuilt %s in %d ms\n", term.Clean(what), time.Since(start).Milliseconds())
		}
	}
	return nil
}

func (s *Server) rebuild(ctx context.Context, files *watcher) (err error) {
	s.build = nil
	if s.options.Config, err = config.Load(s.options.Root); err != nil {
		return err
	}
	if err := files.watch(s.options.Config.StaticDir); err != nil {
		return err
	}
	build, err := publish.Prepare(s.options)
	if err != nil {
		return err
	}
	s.pending = map[string][]byte{}
	if err := build.Render(ctx, s.keeper(), func(int, int) {}); err != nil {
		return err
	}
	s.build = build
	return nil
}

func (s *Server) update(changed []string) (updated bool, err error) {
	if s.build == nil {
		return false, nil
	}
	s.pending = maps.Clone(s.pending)
	if updated, err = s.build.Update(changed, s.keeper()); err != nil {
		s.build = nil
	}
	return updated, err
}

func (s *Server) keeper() func(name string, data []byte) error {
	var mu sync.Mutex
	return func(name string, data []byte) error {
		data = bytes.Clone(data)
		mu.Lock()
		defer mu.Unlock()
		s.pending[name] = data
		return nil
	}
}

// announce shows the newest site if it passed, and its faults if not. Until a
// site has passed, a faulty one is better to look at than none.
func (s *Server) announce(err error) (passed bool) {
	failed := finding.List{}
	if err != nil {
		failed.Fail("BUILD_FAILED", "", 0, err.Error(), "")
	} else {
		failed = slices.DeleteFunc(s.build.Findings(), func(f finding.Finding) bool { return f.Status != finding.Failed })
	}
	term.Findings(s.log, failed)

	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil && (len(failed) == 0 || !s.good) {
		s.files, s.good, s.current.Site = s.pending, len(failed) == 0, rand.Text()
		s.base = basePath(s.options.Config.BaseURL)
	}
	s.current.Findings = failed
	close(s.changed)
	s.changed = make(chan struct{})
	return len(failed) == 0
}

func basePath(baseURL string) string {
	parsed, err := url.Parse(baseURL)
	if err != nil {
		return "/"
	}
	return strings.TrimSuffix(parsed.Path, "/") + "/"
}

func (s *Server) snapshot() (base string, files map[string][]byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.base, s.files
}

func (s *Server) state() (state, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current, s.changed
}

// Listen opens a loopback port. If the port is busy and the user did not insist on it, any other serves.
func Listen(port int, insist bool) (net.Listener, error) {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil && !insist {
		return net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("--port %d: %w; choose another", port, errors.Unwrap(err))
	}
	return listener, nil
}

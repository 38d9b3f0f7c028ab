package term

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// Progress is a status line that appears on a terminal once work has taken a
// second. Elsewhere it prints nothing.
type Progress struct {
	mu   sync.Mutex
	text string
	stop func()
}

// StartProgress begins timing a piece of work. Call Stop before printing.
func StartProgress(w io.Writer, text string) *Progress {
	p := &Progress{text: text, stop: func() {}}
	if !IsTerminal(w) {
		return p
	}
	quit, done := make(chan struct{}), make(chan struct{})
	p.stop = sync.OnceFunc(func() { close(quit); <-done })
	go func() {
		defer close(done)
		p.draw(w, quit)
	}()
	return p
}

// Set replaces the text. It is safe for concurrent use.
func (p *Progress) Set(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text = text
}

// Stop erases the line. It may be called more than once.
func (p *Progress) Stop() { p.stop() }

func (p *Progress) draw(w io.Writer, quit <-chan struct{}) {
	const erase = "\r\x1b[K"
	start, shown := time.Now(), false
	for wait := time.Second; ; wait = 200 * time.Millisecond {
		select {
		case <-quit:
			if shown {
				fmt.Fprint(w, erase)
			}
			return
		case <-time.After(wait):
			p.mu.Lock()
			fmt.Fprintf(w, "%s%s… %.0f s", erase, Clean(p.text), time.Since(start).Seconds())
			p.mu.Unlock()
			shown = true
		}
	}
}

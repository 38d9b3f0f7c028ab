// Package workbench ties evidence to the work that it came from: work items,
// runs in their own worktrees, checkpoints, closures, calibration, performance
// and the export.
//
// It gathers and stores. What is stale, and every figure, is decided by
// core/journal. It never commits, pushes or removes a worktree, and the only
// file that it writes in a project is the export.
package workbench

import (
	"crypto/rand"
	"encoding/hex"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/reverify-dev/reverify/build/internal/proc"
	"github.com/reverify-dev/reverify/build/internal/workbench/checkout"
	"github.com/reverify-dev/reverify/build/internal/workbench/ledger"
	"github.com/reverify-dev/reverify/build/internal/workbench/transcript"
	"github.com/reverify-dev/reverify/core/journal"
	"github.com/reverify-dev/reverify/core/mask"
)

// Bench is a project's open workbench.
type Bench struct {
	checkout *checkout.Checkout
	ledger   *ledger.Ledger
	masker   *mask.Masker
}

// Open opens the ledger of the repository that holds a project, whose site is built to output.
func Open(project, output string) (*Bench, error) {
	c, err := checkout.Open(project, output)
	if err != nil {
		return nil, err
	}
	l, err := ledger.Open(c.CommonDir)
	if err != nil {
		return nil, err
	}
	return &Bench{checkout: c, ledger: l, masker: mask.New(os.Environ(), nil)}, nil
}

// Close closes the ledger.
func (b *Bench) Close() error { return b.ledger.Close() }

// Transcripts is the bench's archive of transcripts.
func (b *Bench) Transcripts() transcript.Archive {
	return transcript.Archive{Ledger: b.ledger, Masker: b.masker}
}

// ChangeIdentity is that of a project's checkout, leaving out the folders to
// which its site is built. It opens no ledger and writes nothing.
func ChangeIdentity(project string, outputs ...string) (string, error) {
	c, err := checkout.Open(project, outputs...)
	if err != nil {
		return "", err
	}
	return c.ChangeIdentity()
}

func now() string { return ledger.Stamp(time.Now()) }

func randomHex(bytes int) string {
	data := make([]byte, bytes)
	_, _ = rand.Read(data) // it cannot fail
	return hex.EncodeToString(data)
}

func thisMachine() journal.Machine { return journal.Machine(proc.ThisMachine()) }

// checkText refuses what a person typed if it is blank, too long or not text.
func checkText(what, text string, limit int) error {
	switch length := utf8.RuneCountInString(text); {
	case strings.TrimSpace(text) == "":
		return ledger.Refuse("%s is needed, and may not be blank", what)
	case !utf8.ValidString(text):
		return ledger.Refuse("%s is not UTF-8 text; check the terminal's encoding", what)
	case length > limit:
		return ledger.Refuse("%s has %d characters, and the limit is %d", what, length, limit)
	}
	return nil
}

// HoldsCredential reports whether any of the texts would stop an export.
func (b *Bench) HoldsCredential(texts ...string) bool {
	for _, text := range texts {
		if _, changed := b.masker.Text(text); changed {
			return true
		}
	}
	return false
}

package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/term"
)

func (a *app) transcriptsCommand() *cobra.Command {
	return parent(&cobra.Command{
		Use:   "transcripts",
		Short: "Search coding agents' transcripts, and decide how long to keep the index",
		Example: `  reverify transcripts index path/to/transcripts
  reverify transcripts search "empty basket"
  reverify transcripts plan --max-age-days 90`,
	}, a.indexCommand(), a.transcriptListCommand(), a.transcriptSearchCommand(), a.pinCommand(), a.unpinCommand(),
		a.planCommand(), a.plansCommand(), a.applyCommand())
}

func (a *app) indexCommand() *cobra.Command {
	return a.onBench(&cobra.Command{
		Use:   "index DIR",
		Short: "Index the Claude Code and Codex transcripts below a folder",
		Long: `Read every .jsonl and .jsonl.zst file below DIR that is new or has changed, and keep
its visible messages, with credentials masked. The files are never written to.
Exits 1 if a file could not be read; the others are indexed all the same.`,
		Example: "  reverify transcripts index path/to/transcripts",
		Args:    cobra.ExactArgs(1),
	}, func(c benchCall) error {
		dir, err := c.existingPath(c.args[0])
		if err != nil || c.args[0] == "" {
			return errors.Join(err, errors.New("name the folder that holds the transcripts"))
		}
		progress := term.StartProgress(c.Stderr, "Indexing transcripts")
		done, err := c.Transcripts().Index(c.cmd.Context(), dir, func(files int) { progress.Set(fmt.Sprintf("Indexing transcript %d", files)) })
		if progress.Stop(); err != nil {
			return err
		}
		for _, problem := range done.Unreadable {
			c.note("Not indexed: %s", problem)
		}
		if err := c.result(done, func() {
			c.say("Files: %d indexed, %d unchanged, %d not transcripts. Messages added: %d.", done.Indexed, done.Unchanged, done.Ignored, done.Messages)
			if done.UnknownLines+done.TornLines+done.OversizedLines > 0 {
				c.say("Lines passed over: %d of unknown type, %d torn, %d too long.", done.UnknownLines, done.TornLines, done.OversizedLines)
			}
		}); err != nil || len(done.Unreadable) == 0 {
			return err
		}
		return exitCode(1)
	})
}

func (a *app) transcriptListCommand() *cobra.Command {
	return a.onBench(&cobra.Command{
		Use: "list", Short: "List the indexed transcripts, the latest first", Example: "  reverify transcripts list", Args: cobra.NoArgs,
	}, func(c benchCall) error {
		sessions, err := c.Transcripts().List()
		if err != nil {
			return err
		}
		return c.result(map[string]any{"transcripts": sessions}, func() {
			rows := [][]string{{"TRANSCRIPT", "AGENT", "LAST MESSAGE", "MESSAGES", "BYTES", "PIN", "OPENING"}}
			for _, s := range sessions {
				pin := "-"
				if s.Pinned {
					pin = labelText(s.Label)
				}
				rows = append(rows, []string{s.ID, s.Provider, s.LastAt, strconv.Itoa(s.Messages), strconv.FormatInt(s.Bytes, 10), pin, s.Title})
			}
			c.table(rows, `No transcript is indexed. "reverify transcripts index DIR" reads a folder of them.`)
		})
	})
}

func (a *app) transcriptSearchCommand() *cobra.Command {
	var limit int
	cmd := a.onBench(&cobra.Command{
		Use:     "search TEXT",
		Short:   "Find the messages that hold a text, in any letter case",
		Example: `  reverify transcripts search "empty basket"`,
		Args:    cobra.MinimumNArgs(1),
	}, func(c benchCall) error {
		text := strings.Join(c.args, " ")
		if strings.TrimSpace(text) == "" || limit < 1 {
			return errors.New("give a text to search for, and a --limit of at least 1")
		}
		progress := term.StartProgress(c.Stderr, "Searching")
		hits, more, err := c.Transcripts().Search(text, limit)
		if progress.Stop(); err != nil {
			return err
		}
		return c.result(map[string]any{"matches": hits, "more": more}, func() {
			rows := [][]string{{"TRANSCRIPT", "MESSAGE", "FROM", "TEXT"}}
			for _, hit := range hits {
				rows = append(rows, []string{hit.Transcript, strconv.Itoa(hit.Sequence), hit.Role, hit.Excerpt})
			}
			if c.table(rows, "No message holds that text."); more {
				c.note("There are more: raise --limit to see them.")
			}
		})
	})
	cmd.Flags().IntVar(&limit, "limit", 50, "show at most `N` messages")
	return cmd
}

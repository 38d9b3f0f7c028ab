package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/receiptfile"
	"github.com/reverify-dev/reverify/build/internal/summary"
	"github.com/reverify-dev/reverify/build/internal/term"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/receipt"
)

func (a *app) receiptCommands() []*cobra.Command {
	return []*cobra.Command{a.runCommand(), a.importCommand(), a.ingestCommand(), a.compareCommand(), a.mcpCommand()}
}

// pathFlag refuses to take the next flag for a value that was left out.
type pathFlag string

func (p *pathFlag) String() string { return string(*p) }
func (p *pathFlag) Type() string   { return "string" }

func (p *pathFlag) Set(value string) error {
	if value == "" || strings.HasPrefix(value, "--") {
		return errors.New("a path must follow it")
	}
	*p = pathFlag(value)
	return nil
}

// documentFlags are what ingest and compare share.
type documentFlags struct {
	output pathFlag
	format string
}

func (f *documentFlags) register(cmd *cobra.Command) {
	formats := []string{"json", "text", "markdown"}
	cmd.Flags().Var(&f.output, "output", "also write what is printed to `PATH`, in the repository")
	cmd.Flags().StringVar(&f.format, "format", "json", "print as `FORMAT`: json, text or markdown")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		// A script runner such as pnpm passes on the "--" that came before the flags.
		if cmd.ArgsLenAtDash() == 0 {
			if err := cmd.Flags().Parse(args); err != nil {
				return cmd.FlagErrorFunc()(cmd, err)
			}
			args = cmd.Flags().Args()
		}
		if repo := cmd.Flags().Lookup("repo"); repo.Changed && new(pathFlag).Set(repo.Value.String()) != nil {
			return errors.New("a folder must follow --repo")
		}
		if len(args) > 0 {
			return fmt.Errorf("unexpected argument %q\nUsage: %s", args[0], cmd.UseLine())
		}
		if !slices.Contains(formats, f.format) {
			return fmt.Errorf("--format must be json, text or markdown, not %q", f.format)
		}
		return nil
	}
}

// receiptRoot is --repo, or else the working directory itself, as the receipt format has it.
func (a *app) receiptRoot() (*receiptfile.Root, error) {
	return receiptfile.Open(cmp.Or(a.repoFlag, "."))
}

// loadBundles ingests the receipt that each flag names, and reports the faults of all.
func (a *app) loadBundles(cmd *cobra.Command, flags ...string) (*receiptfile.Root, []*receipt.Bundle, error) {
	for _, name := range flags {
		if !cmd.Flags().Changed(name) {
			return nil, nil, fmt.Errorf("--%s is required\nUsage: %s", name, cmd.UseLine())
		}
	}
	root, err := a.receiptRoot()
	if err != nil {
		return nil, nil, err
	}
	// Nearly all that is allocated here stays in use, so collecting before memory
	// gets short would gain nothing.
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(768 << 20))
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	progress := term.StartProgress(a.Stderr, "Reading receipts")
	defer progress.Stop()
	var bundles []*receipt.Bundle
	var faults finding.List
	var errs []error
	for _, name := range flags {
		r, err := root.Load(cmd.Flag(name).Value.String())
		if refused, ok := errors.AsType[receiptfile.Refused](err); ok {
			faults = append(faults, refused.Findings...)
		} else if err != nil {
			errs = append(errs, err)
		} else {
			bundles = append(bundles, receipt.Ingest(r))
		}
	}
	progress.Stop()
	term.Findings(a.Stderr, withoutRepeatedRemedies(faults))
	if len(errs) == 0 && len(faults) > 0 {
		return nil, nil, exitCode(2)
	}
	return root, bundles, errors.Join(errs...)
}

func withoutRepeatedRemedies(faults finding.List) finding.List {
	for i := 0; i+1 < len(faults); i++ {
		if faults[i].Remedy == faults[i+1].Remedy {
			faults[i].Remedy = ""
		}
	}
	return faults
}

// document is a bundle or a comparison, ready to print.
type document struct {
	json       []byte
	summarize  func(summary.Page) string
	advisories finding.List
}

func (a *app) printDocument(root *receiptfile.Root, flags documentFlags, doc document) error {
	render := func(destination io.Writer) []byte {
		switch flags.format {
		case "text":
			return []byte(doc.summarize(summary.Text(destination)))
		case "markdown":
			return []byte(doc.summarize(summary.Markdown()))
		}
		return doc.json
	}
	end := ""
	if flags.format == "json" {
		end = "\n"
	}
	if flags.output != "" {
		if err := root.Write(string(flags.output), slices.Concat(render(io.Discard), []byte(end))); err != nil {
			return err
		}
	}
	if _, err := a.Stdout.Write(render(a.Stdout)); err != nil {
		return err
	}
	_, err := io.WriteString(a.Stdout, end)
	// A summary holds the advisories, and a terminal should not show them twice.
	if flags.format == "json" || !term.IsTerminal(a.Stdout) {
		term.Findings(a.Stderr, doc.advisories)
	}
	return err
}

func exitFor(code int) error {
	if code == 0 {
		return nil
	}
	return exitCode(code)
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/author"
	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/build/internal/install"
	"github.com/reverify-dev/reverify/build/internal/term"
	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/recipe"
)

const (
	planSchema   = "reverify.install/v1"
	statusSchema = "reverify.status/v1"
)

// lifecycleFlags are the flags of the commands that work on a target.
type lifecycleFlags struct {
	target install.Target
	asJSON bool
}

// register adds the flags; force describes --force, or is "" for a command that only reads.
func (f *lifecycleFlags) register(cmd *cobra.Command, force string) {
	f.target.CLIVersion = Version
	cmd.Flags().StringVar(&f.target.Dir, "target", ".", "the `DIR` that holds the installations")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	if force != "" {
		cmd.Flags().BoolVar(&f.target.Force, "force", false, force)
		cmd.Flags().BoolVar(&f.target.DryRun, "dry-run", false, "say what would be done, and write nothing")
	}
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if f.target.Dir == "" { // most likely a shell variable that was not set
			return errors.New("--target is empty; name a folder")
		}
		return nil
	}
}

func agentFlag(cmd *cobra.Command, agent *string) {
	cmd.Flags().StringVar(agent, "agent", "", "the `AGENT`: "+strings.Join(recipe.Agents(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(recipe.Agents(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func findAdapter(agent string) (adapter.Adapter, error) {
	found, known := adapter.Find(agent)
	if !known {
		return found, fmt.Errorf("--agent must be one of %s, not %q", strings.Join(recipe.Agents(), ", "), agent)
	}
	return found, nil
}

func (a *app) recipeCatalog() (*recipe.Catalog, error) {
	root, err := a.project()
	if err != nil {
		return nil, err
	}
	return recipe.CheckCatalog(disk.Tree(root), nil)
}

// findRecipe returns a recipe of the project, and shows what is wrong with it.
func (a *app) findRecipe(id string) (*recipe.Recipe, error) {
	catalog, err := a.recipeCatalog()
	if err != nil {
		return nil, err
	}
	r, err := author.FindRecipe(catalog, id)
	if err == nil {
		term.Findings(a.Stderr, r.Findings)
	}
	return r, err
}

func (a *app) completeRecipe(_ *cobra.Command, args []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
	if catalog, err := a.recipeCatalog(); err == nil && len(args) == 0 {
		for _, r := range catalog.Recipes {
			ids = append(ids, r.ID)
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) installCommand() *cobra.Command {
	var flags lifecycleFlags
	var agent string
	cmd := &cobra.Command{
		Use:   "install RECIPE --agent AGENT",
		Short: "Install a recipe in the form that an agent loads",
		Example: `  reverify install triage-flaky-test --agent claude-code --target ../app
  reverify install triage-flaky-test --agent codex --target ../app --force --dry-run`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeRecipe,
		RunE: func(cmd *cobra.Command, args []string) error {
			exporter, err := findAdapter(agent)
			if err != nil {
				return err
			}
			r, err := a.findRecipe(args[0])
			if err != nil {
				return err
			}
			err = a.changeTarget(cmd, flags, "Installed", func(ctx context.Context) (*install.Plan, error) { return flags.target.Install(ctx, r, exporter) })
			if invocation := exporter.Invocation(r.ID); err == nil && !flags.asJSON && !flags.target.DryRun {
				if invocation.Command == "" {
					fmt.Fprintf(a.Stdout, "To use it, have your agent read %s.\n", exporter.EntryFile(r.ID))
				} else {
					fmt.Fprintf(a.Stdout, "To use it, type %s in %s.\n", invocation.Command, exporter.Name)
				}
				fmt.Fprintln(a.Stdout, invocation.Warning)
			}
			return err
		},
	}
	agentFlag(cmd, &agent)
	flags.register(cmd, "replace this recipe's installation, edits and all, for any agent")
	return cmd
}

func (a *app) updateCommand() *cobra.Command {
	var flags lifecycleFlags
	cmd := &cobra.Command{
		Use:               "update RECIPE",
		Short:             "Bring an installed recipe up to the catalog's version",
		Example:           `  reverify update triage-flaky-test --target ../app`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeRecipe,
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := a.findRecipe(args[0])
			if err != nil {
				return err
			}
			return a.changeTarget(cmd, flags, "Updated", func(ctx context.Context) (*install.Plan, error) { return flags.target.Update(ctx, r) })
		},
	}
	flags.register(cmd, "discard edits to the installed files")
	return cmd
}

func (a *app) removeCommand() *cobra.Command {
	var flags lifecycleFlags
	cmd := &cobra.Command{
		Use:               "remove RECIPE",
		Short:             "Delete an installed recipe's files, and no others",
		Example:           `  reverify remove triage-flaky-test --target ../app`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeRecipe,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.changeTarget(cmd, flags, "Removed", func(ctx context.Context) (*install.Plan, error) { return flags.target.Remove(ctx, args[0]) })
		},
	}
	flags.register(cmd, "delete the installed files even if they were edited")
	return cmd
}

func (a *app) changeTarget(cmd *cobra.Command, flags lifecycleFlags, done string, change func(context.Context) (*install.Plan, error)) error {
	ctx, stop := untilInterrupted(cmd)
	defer stop()
	plan, err := change(ctx)
	if err != nil {
		return a.targetError(flags, planSchema, err)
	}
	for _, recovered := range plan.Recovered {
		fmt.Fprintln(a.Stderr, term.Clean(recovered))
	}
	if flags.asJSON {
		return a.printJSON(struct {
			SchemaVersion string `json:"schema_version"`
			*install.Plan
		}{planSchema, plan})
	}
	labels := []string{"create", "replace", "unchanged", "retire", "remove", "modified", "missing"}
	for i, paths := range [][]string{plan.Create, plan.Replace, plan.Unchanged, plan.Retire, plan.Remove, plan.Modified, plan.Missing} {
		for _, path := range paths {
			fmt.Fprintf(a.Stdout, "%-10s%s\n", labels[i], path)
		}
	}
	switch subject := fmt.Sprintf("%s %s for %s in %s", plan.Recipe, plan.RecipeVersion, plan.Agent, term.Clean(filepath.Clean(flags.target.Dir))); {
	case !plan.DryRun:
		fmt.Fprintf(a.Stdout, "%s %s\n", done, subject)
	case plan.NeedsForce:
		fmt.Fprintf(a.Stdout, "Dry run: nothing was written. It needs --force to %s %s\n", cmd.Name(), subject)
	default:
		fmt.Fprintf(a.Stdout, "Dry run: nothing was written. That would %s %s\n", cmd.Name(), subject)
	}
	return nil
}

// targetError makes a refusal exit 1, and gives a script its code.
func (a *app) targetError(flags lifecycleFlags, schema string, err error) error {
	if flags.asJSON {
		_ = a.printJSON(map[string]any{"schema_version": schema, "error": install.AsRefusal(err, "FAILED")}) // err matters more
	}
	if _, refused := errors.AsType[*install.Refusal](err); refused {
		return refusal{err}
	}
	return err
}

func (a *app) statusCommand() *cobra.Command {
	var flags lifecycleFlags
	cmd := &cobra.Command{
		Use:   "status [RECIPE]",
		Short: "Say whether the installed recipes are as they were installed",
		Long: `Say whether the installed recipes are as they were installed, and whether the
catalog has newer content. It exits 1 if any has drifted or is invalid, or if
another command is at work in the target or was killed there.`,
		Example:           `  reverify status --target ../app`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeRecipe,
		RunE: func(_ *cobra.Command, args []string) error {
			catalog, err := a.recipeCatalog()
			if err != nil {
				return err
			}
			status, err := flags.target.Status(catalog)
			if err == nil && len(args) == 1 {
				status.Installations = slices.DeleteFunc(status.Installations, func(i install.Installation) bool { return i.ID != args[0] })
				if len(status.Installations)+len(status.Leftovers) == 0 {
					err = &install.Refusal{Code: "INVALID_MANIFEST", Detail: args[0] + " is not installed in " + flags.target.Dir}
				}
			}
			if err != nil {
				return a.targetError(flags, statusSchema, err)
			}
			if flags.asJSON {
				err = a.printJSON(struct {
					SchemaVersion string `json:"schema_version"`
					*install.Status
				}{statusSchema, status})
			} else {
				a.printInstallations(status, flags.target.Dir)
			}
			if err == nil && !status.Healthy() {
				return exitCode(1)
			}
			return err
		},
	}
	flags.register(cmd, "")
	return cmd
}

func (a *app) printInstallations(status *install.Status, dir string) {
	if len(status.Installations) == 0 {
		fmt.Fprintf(a.Stdout, "No recipe is installed in %s\n", term.Clean(dir))
	}
	for _, found := range status.Installations {
		if found.Problem != nil {
			fmt.Fprintf(a.Stdout, "%s: %s\n    %s\n", term.Clean(found.ID), found.State, term.Clean(found.Problem.Error()))
			continue
		}
		fmt.Fprintf(a.Stdout, "%s: %s (%s, version %s, %d files)\n", found.ID, found.State, found.Agent, found.RecipeVersion, found.FileCount)
		for _, file := range found.Files {
			if file.State != install.Unmodified {
				fmt.Fprintf(a.Stdout, "    %-9s%s\n", file.State, file.Path)
			}
		}
		if found.Available != "" {
			fmt.Fprintf(a.Stdout, "    the catalog has newer content (version %s); \"reverify update %s\" installs it\n", found.Available, found.ID)
		}
	}
	for _, leftover := range status.Leftovers {
		fmt.Fprintf(a.Stdout, "left over: %s\n", term.Clean(leftover))
	}
}

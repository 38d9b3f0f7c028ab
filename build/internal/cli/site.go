package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/assets"
	"github.com/reverify-dev/reverify/build/internal/publish"
	"github.com/reverify-dev/reverify/build/internal/verifier"
)

func (a *app) siteCommands() []*cobra.Command {
	return []*cobra.Command{
		a.initCommand(), a.newCommand(), a.serveCommand(), a.buildCommand(), a.checkCommand(), a.verifyCommand(), a.versionCommand(),
	}
}

func (a *app) verifierModule(ctx context.Context) (*verifier.Module, error) {
	return verifier.Load(ctx, a.Shipped, a.Prebuilt, func() {
		fmt.Fprintln(a.Stderr, "Compiling the browser's verifier. This happens once for each version of reverify.")
	})
}

// siteOptions is what "build" and "serve" share.
func (a *app) siteOptions(ctx context.Context, liveReload bool) (options publish.Options, err error) {
	options.Generator = "reverify " + Version
	if options.Root, options.Config, err = a.configuredProject(); err != nil {
		return options, err
	}
	module, err := a.verifierModule(ctx)
	if err != nil {
		return options, err
	}
	options.Assets, err = assets.Bundle(a.Shipped, module, liveReload)
	return options, err
}

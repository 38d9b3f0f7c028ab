// Release makes what the Makefile ships, in Go so that it needs no other tool.
// Run it from the top of a checkout.
//
//	release verifier             compile the verifier into bin/verifier
//	release dist [OS/ARCH]...    write archives and their checksums into dist
package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/reverify-dev/reverify/build/internal/assets"
	"github.com/reverify-dev/reverify/build/internal/cli"
	"github.com/reverify-dev/reverify/build/internal/verifier"
)

var platforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 0 || args[0] != "verifier" && args[0] != "dist" {
		return errors.New("usage: release verifier | release dist [OS/ARCH]")
	}
	checkout := os.DirFS(".")
	module, err := verifier.Load(context.Background(), checkout, nil, func() { fmt.Fprintln(os.Stderr, "Compiling the verifier") })
	if err != nil {
		return err
	}
	if err := module.Save(filepath.Join("bin", "verifier")); err != nil || args[0] == "verifier" {
		return err
	}
	set, err := assets.Bundle(checkout, module, false)
	if err != nil {
		return err
	}
	if len(args) > 1 {
		platforms = args[1:]
	}
	return dist(set.Files[assets.OfflinePath])
}

func dist(offline []byte) error {
	files := []file{{"offline.html", 0o644, offline}}
	for _, name := range []string{"LICENSE", "README.md"} {
		data, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		files = append(files, file{name, 0o644, data})
	}
	if err := errors.Join(os.RemoveAll("dist"), os.Mkdir("dist", 0o755)); err != nil {
		return err
	}
	var checksums []byte
	for _, platform := range platforms {
		system, architecture, _ := strings.Cut(platform, "/")
		program, err := compile(system, architecture)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		pack, extension := tarGz, ".tar.gz"
		if system == "windows" {
			pack, extension = zipped, ".zip"
		}
		archive, err := pack(append([]file{program}, files...))
		if err != nil {
			return err
		}
		name := fmt.Sprintf("reverify_%s_%s_%s%s", cli.Version, system, architecture, extension)
		if err := os.WriteFile(filepath.Join("dist", name), archive, 0o644); err != nil {
			return err
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println("dist/" + name)
	}
	return os.WriteFile(filepath.Join("dist", "checksums.txt"), checksums, 0o644)
}

func compile(system, architecture string) (file, error) {
	program := file{name: "reverify", mode: 0o755}
	if system == "windows" {
		program.name += ".exe"
	}
	out := filepath.Join("dist", program.name)
	defer os.Remove(out)
	cmd := exec.Command("go", "build", "-tags=release", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", out, ".")
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+system, "GOARCH="+architecture, "CGO_ENABLED=0"), os.Stderr
	err := cmd.Run()
	if err == nil {
		program.data, err = os.ReadFile(out)
	}
	return program, err
}

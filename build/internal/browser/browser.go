// Package browser drives headless Chromium for the tests and the benchmark.
package browser

import (
	"errors"
	"os"
	"os/exec"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
)

// Find returns the browser that REVERIFY_BROWSER names, or else one that is installed.
func Find() (string, error) {
	if named := os.Getenv("REVERIFY_BROWSER"); named != "" {
		return exec.LookPath(named)
	}
	if path, found := launcher.LookPath(); found {
		return path, nil
	}
	return "", errors.New("no Chromium or Chrome is installed; install one, or name it in REVERIFY_BROWSER")
}

// Start launches it with an empty profile, and with its own traffic turned off.
func Start() (browser *rod.Browser, stop func(), err error) {
	path, err := Find()
	if err != nil {
		return nil, nil, err
	}
	// Chromium refuses to run its sandbox as root.
	process := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	address, err := process.Launch()
	if err != nil {
		return nil, nil, err
	}
	browser = rod.New().ControlURL(address).NoDefaultDevice()
	stop = func() {
		if browser.Close() != nil {
			process.Kill()
		}
		process.Cleanup()
	}
	if err := browser.Connect(); err != nil {
		process.Kill()
		return nil, nil, err
	}
	return browser, stop, nil
}

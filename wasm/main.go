//go:build js && wasm

// Wasm is the core, for a browser. It defines one function for
// static/verify/worker.ts to call, and decides nothing itself.
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime/debug"
	"strings"
	"syscall/js"

	"github.com/reverify-dev/reverify/core"
	"github.com/reverify-dev/reverify/core/attest"
)

func main() {
	// Collection runs on the one thread that does the work, so do it seldom while memory is plentiful.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(768 << 20)
	js.Global().Set("reverify", js.FuncOf(func(_ js.Value, args []js.Value) any {
		// Fetching blocks, which a callback itself may not do.
		go answer(args[0], host{args[1]}, args[2])
		return nil
	}))
	select {}
}

func answer(job js.Value, files host, done js.Value) {
	report, err := verify(job, files)
	var encoded []byte
	if err == nil {
		encoded, err = report.Encode()
	}
	if err != nil {
		done.Invoke("", err.Error())
		return
	}
	done.Invoke(string(encoded), "")
}

func verify(job js.Value, files host) (*core.Report, error) {
	options := core.VerifyOptions{Commit: job.Get("commit").String()}
	if key := job.Get("key").String(); key != "" {
		var err error
		if options.Key, err = attest.ParsePublicKey([]byte(key)); err != nil {
			return nil, fmt.Errorf("the key cannot be used: %w", err)
		}
	}
	switch {
	case job.Get("kind").String() == "files":
		return core.Verify(files.convert(files.Get("given")), options)
	case job.Get("route").String() == "":
		return core.VerifySite(files.fetch, options)
	}
	return core.VerifyPage(files.fetch, job.Get("route").String(), []byte(job.Get("shown").String())), nil
}

// host is the Files class of static/verify/files.ts.
type host struct{ js.Value }

func (h host) fetch(names []string) []core.File {
	wanted := make([]any, len(names))
	for i, name := range names {
		wanted[i] = name
	}
	arrived := make(chan js.Value, 1)
	receive := js.FuncOf(func(_ js.Value, args []js.Value) any {
		arrived <- args[0]
		return nil
	})
	defer receive.Release()
	h.Call("fetch", wanted, receive)
	return h.convert(<-arrived)
}

func (h host) convert(entries js.Value) []core.File {
	files := make([]core.File, entries.Length())
	for i := range files {
		entry := entries.Index(i)
		name := entry.Get("name").String()
		files[i] = core.File{
			Name: name, Size: int64(entry.Get("size").Float()), SHA256: entry.Get("sha256").String(),
			InFolder: strings.Contains(name, "/"), Read: func() ([]byte, error) { return h.read(entry) },
		}
	}
	return files
}

func (h host) read(entry js.Value) ([]byte, error) {
	if entry.Get("missing").Bool() {
		return nil, fs.ErrNotExist
	}
	content := entry.Get("error")
	if content.String() == "" {
		content = h.Call("bytes", entry.Get("name"))
	}
	if content.Type() == js.TypeString {
		return nil, errors.New(content.String())
	}
	data := make([]byte, content.Length())
	js.CopyBytesToGo(data, content)
	return data, nil
}

package verifier

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const header = "\x00asm\x01\x00\x00\x00"

func TestJoinData(t *testing.T) {
	const (
		other  = "\x01\x02hi"
		cut    = "\x0b\x0e" + "\x02" + "\x00\x41\x05\x0b\x01c" + "\x00\x41\x01\x0b\x02ab"
		joined = "\x0b\x0c" + "\x01" + "\x00\x41\x00\x0b\x06\x00ab\x00\x00c"
	)
	if got, err := joinData([]byte(header + other + cut + other)); err != nil || string(got) != header+other+joined+other {
		t.Errorf("got %q, %v", got, err)
	}
	for what, module := range map[string]string{
		"no header":         "\x00as",
		"a cut-off section": header + cut[:len(cut)-1],
		"a passive segment": header + "\x0b\x04" + "\x01" + "\x01\x01c",
		"a missing segment": header + "\x0b\x01\x01",
	} {
		if _, err := joinData([]byte(module)); !errors.Is(err, errLayout) {
			t.Errorf("%s: %v", what, err)
		}
	}
}

// The program needs what dropTraces must keep: it grows its stack, collects,
// calls through reflect, and recovers from a wrapper's panic, which reads a name.
const demandingProgram = `package main

import ("fmt"; "reflect"; "runtime")

type value struct{ n int }

func (v value) String() string { return "value" }

func distinctlyNamed(depth int) int {
	held := &value{depth}
	if depth == 0 {
		runtime.GC()
		return 0
	}
	return distinctlyNamed(depth-1) + len(fmt.Sprint(held)) + held.n
}

func main() {
	var call func() int
	reflect.ValueOf(&call).Elem().Set(reflect.MakeFunc(reflect.TypeOf(call), func([]reflect.Value) []reflect.Value {
		return []reflect.Value{reflect.ValueOf(distinctlyNamed(1000))}
	}))
	fmt.Println(call(), (*value)(nil))
}`

func TestACompactedModuleRuns(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("it needs Node")
	}
	module, err := compile(t.Context(), []sourceFile{{"go.mod", []byte("module sample\ngo 1.26\n")}, {"wasm/main.go", []byte(demandingProgram)}})
	if err != nil {
		t.Fatal(err)
	}
	if bytes.Contains(module.WASM, []byte("distinctlyNamed")) || bytes.Contains(module.WASM, []byte("wasm/main.go")) {
		t.Error("it still holds what a trace would show")
	}
	dir := t.TempDir()
	goRoot, err := runGo(t.Context(), dir, "env", "GOROOT")
	if err = errors.Join(err, module.Save(dir)); err != nil {
		t.Fatal(err)
	}
	node := exec.Command("node", filepath.Join(goRoot, "lib/wasm/wasm_exec_node.js"), filepath.Join(dir, wasmFile))
	node.Env = []string{"PATH=" + os.Getenv("PATH")} // Go passes the environment through a small buffer
	if out, err := node.CombinedOutput(); err != nil || strings.TrimSpace(string(out)) != "505500 <nil>" {
		t.Errorf("%v\n%s", err, out)
	}
}

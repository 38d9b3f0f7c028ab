package pack

import (
	"bytes"
	"io/fs"
	"testing"
)

func sample(t testing.TB, content []byte) []byte {
	t.Helper()
	data, err := Write([]Deflated{new(Compressor).Deflate("evidence/a.txt", content)})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAnHonestPackIsNeverTakenForABomb(t *testing.T) {
	content := make([]byte, 2*allowance)
	entries, err := Open(sample(t, content))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := entries[0].Read(); err != nil || !bytes.Equal(got, content) {
		t.Errorf("it does not read back: %v", err)
	}
}

func TestTheSealCoversEveryByte(t *testing.T) {
	data := sample(t, []byte("some text, some text"))
	for i := -1; i < len(data); i++ {
		edited := bytes.Clone(data)
		if i >= 0 {
			edited[i] ^= 1
		}
		if _, intact := Sealed(edited); intact != (i < 0) {
			t.Errorf("with byte %d changed, intact is %v", i, intact)
		}
	}
}

// A zip that opens has only clean, distinct names, and no entry longer than it declares.
func FuzzOpen(f *testing.F) {
	f.Add(sample(f, []byte("some text, some text")))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, _ := Open(data)
		seen := map[string]bool{}
		for _, entry := range entries {
			content, err := entry.Read()
			if !fs.ValidPath(entry.Name) || seen[entry.Name] || err == nil && int64(len(content)) != entry.Size {
				t.Fatalf("%q is let through", entry.Name)
			}
			seen[entry.Name] = true
		}
	})
}

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/reverify-dev/reverify/build/internal/verifier"
)

// The scripts count as they are, since a host may not compress them.
func TestTheVerifiersDownloadIsSmall(t *testing.T) {
	total := 0
	for _, pattern := range []string{"verifier-*.wasm.gz", "worker-*.js", "verify-*.js"} {
		found, _ := filepath.Glob(filepath.Join(showcase(t).site, "assets", pattern))
		if len(found) != 1 {
			t.Fatalf("the site has %d files like %s", len(found), pattern)
		}
		total += len(read(t, found[0]))
	}
	if total > verifier.MaxDownloadBytes {
		t.Errorf("it is %d bytes, and the limit is %d; look for a new import in core", total, verifier.MaxDownloadBytes)
	}
}

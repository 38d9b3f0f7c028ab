package links

import (
	"bytes"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRelocate(t *testing.T) {
	page := `<a href="/a%20b/#c" id=x><img src=/i.png srcset="/i.png, /j.png 2x"><a href='../y'><a href="//other/"><a href="#x">href="/text"</a>`
	var out bytes.Buffer
	found := Relocate(&out, []byte(page), "/docs/ci/", Root("/docs/ci/"))
	want := `<a href="../../a%20b/#c" id=x><img src=../../i.png srcset="../../i.png, ../../j.png 2x"><a href='../y'><a href="//other/"><a href="#x">href="/text"</a>`
	if out.String() != want {
		t.Errorf("got %s", &out)
	}
	links := []Link{{"/a b/", "c"}, {"/i.png", ""}, {"/i.png", ""}, {"/j.png", ""}, {"/docs/y", ""}, {"/docs/ci/", "x"}}
	if diff := cmp.Diff(Page{IDs: []string{"x"}, Links: links}, found); diff != "" {
		t.Error(diff)
	}
}

func TestALinkThatClimbsOutOfTheSiteStaysOutside(t *testing.T) {
	if got := Join("/docs/", "../../docs/"); got != "/../docs/" {
		t.Errorf("got %q", got)
	}
}

package text_test

import (
	"regexp"
	"testing"
	"time"

	"github.com/reverify-dev/reverify/core/internal/text"
)

func TestForms(t *testing.T) {
	isTime := func(s string) bool { _, ok := text.Instant(s); return ok }
	for name, c := range map[string]struct {
		test      func(string) bool
		good, bad []string
	}{
		"slug":   {text.IsSlug, []string{"a", "123", "a-1-b"}, []string{"", "A", "a--b", "-a", "a-", "a_b", "é", "a\n"}},
		"semver": {text.IsSemver, []string{"0.0.0", "1.2.3-rc.1+b.05", "1.0.0-0a", "1.0.0+a-b"}, []string{"v1.0.0", "1.0", "01.0.0", "1.0.0-01", "1.0.0-", "1.0.0+", "1.0.0+a+b"}},
		"path":   {text.IsManagedPath, []string{"a", "a b/.c", "c:x", "a/.github"}, []string{"", "/a", "a/", "a//b", "./a", "a/../b", "a/.git/b", `a\b`, "c:/a"}},
		"URL":    {text.IsURL, []string{"urn:x", "https://a", "git+ssh://a/b"}, []string{"", "a/b", "1a:b", "https://", "http://a b"}},
		"web":    {text.IsWebURL, []string{"HTTP://a:80/b c", "https://u:p@[::1]/"}, []string{"javascript:x", "https:///a", "https://a:99999", "ftp://a"}},
		"time": {isTime, []string{"2024-02-29T10:00Z", "2026-02-01T23:59:59.123456-03:30"}, []string{
			"2026-02-29T10:00Z", "2026-00-01T10:00Z", "2026-02-00T10:00Z", "2026-02-01T24:00Z", "2026-02-01T10:00:60Z", "2026-02-01T10:00",
			"2026-02-01t10:00Z", "2026-02-01T10:00z", "2026-02-01T10:00.5Z", "2026-02-01T10:00:00.Z", "2026-02-01T10:00+0100", "2026-02-01T10:00+24:00",
		}},
	} {
		for _, s := range c.good {
			if !c.test(s) {
				t.Errorf("%q is refused as a %s", s, name)
			}
		}
		for _, s := range c.bad {
			if c.test(s) {
				t.Errorf("%q is accepted as a %s", s, name)
			}
		}
	}
}

func FuzzFormsAgreeWithTheirDefinitions(f *testing.F) {
	const number, pre = `(0|[1-9]\d*)`, `(0|[1-9]\d*|\d*[a-zA-Z-][0-9a-zA-Z-]*)`
	semver := regexp.MustCompile(`^` + number + `\.` + number + `\.` + number + `(-` + pre + `(\.` + pre + `)*)?(\+[0-9a-zA-Z-]+(\.[0-9a-zA-Z-]+)*)?$`)
	withSeconds := regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`)
	f.Add("1.2.3-rc.1+build")
	f.Add("2026-02-01T10:00:00.25-03:30")
	f.Fuzz(func(t *testing.T, s string) {
		if text.IsSemver(s) != semver.MatchString(s) {
			t.Errorf("IsSemver(%q) is wrong", s)
		}
		got, ok := text.Instant(s)
		if want, err := time.Parse(time.RFC3339, s); withSeconds.MatchString(s) && (ok != (err == nil) || ok && got != want.UnixMilli()) {
			t.Errorf("Instant(%q) = %d, %v; package time gives %d, %v", s, got, ok, want.UnixMilli(), err)
		}
	})
}

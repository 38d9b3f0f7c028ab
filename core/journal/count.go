package journal

import (
	"path"
	"slices"
	"strings"
)

// These lists are part of the calibration policy.
const (
	// Each language is the file extensions that it goes by.
	languageList = "c,h cc,cpp,cxx,hpp clj,cljs cs css,scss,less dart erl ex,exs fs go hs html,htm java jl js,jsx,mjs,cjs " +
		"kt,kts lua m,mm ml,mli php pl,pm ps1 py r rb rs scala sh,bash,zsh sql svelte swift tf ts,tsx,mts,cts vue zig"
	manifestList = "go.mod package.json deno.json cargo.toml pyproject.toml setup.py setup.cfg requirements.txt pipfile " +
		"gemfile composer.json pom.xml build.gradle build.gradle.kts build.sbt mix.exs package.swift pubspec.yaml " +
		"cmakelists.txt meson.build .csproj .fsproj .gemspec .cabal"
	testFolderList = "test tests __tests__ spec e2e"
)

// Count measures a tree, given the size of each file by its path.
func Count(sizes map[string]int64) (c Counts) {
	languageOf, seen := map[string]string{}, map[string]bool{}
	for language := range strings.FieldsSeq(languageList) {
		for extension := range strings.SplitSeq(language, ",") {
			languageOf["."+extension] = language
		}
	}
	manifests, testFolders := strings.Fields(manifestList), strings.Fields(testFolderList)
	for name, size := range sizes {
		c.Files, c.Bytes = c.Files+1, c.Bytes+size
		base := strings.ToLower(path.Base(name))
		if slices.Contains(manifests, base) || slices.Contains(manifests, path.Ext(base)) {
			c.Manifests++
		}
		if language := languageOf[path.Ext(base)]; language != "" {
			seen[language] = true
		}
		if isTestName(path.Base(name)) || slices.ContainsFunc(strings.Split(strings.ToLower(path.Dir(name)), "/"),
			func(folder string) bool { return slices.Contains(testFolders, folder) }) {
			c.TestFiles++
		}
	}
	c.Languages = int64(len(seen))
	return c
}

func isTestName(base string) bool {
	stem := strings.TrimSuffix(base, path.Ext(base))
	return strings.HasPrefix(stem, "test_") || slices.ContainsFunc([]string{"_test", ".test", "_spec", ".spec", "Test", "Tests"},
		func(ending string) bool { return strings.HasSuffix(stem, ending) })
}

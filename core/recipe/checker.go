package recipe

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/internal/tree"
	"github.com/reverify-dev/reverify/core/stage"
)

// MaxFileBytes is the size of the largest file that a recipe may hold.
const MaxFileBytes = 1 << 20

const (
	maxFiles       = 128
	maxRecipeBytes = 8 << 20
	maxRepeats     = 50 // findings of one code on one file
)

type checkID int

const (
	schemaCheck checkID = iota
	filesCheck
	contentCheck
	evidenceCheck
	linksCheck
	contractCheck
)

var checkNames = [...]string{"schema", "required-files", "content", "evidence-ids", "relative-links", "output-contract"}

// checker runs the six checks on one recipe.
type checker struct {
	fsys   fs.ReadLinkFS
	dir    string // of the recipe in fsys
	alone  bool   // there is no project around dir
	links  Links
	recipe *Recipe

	readable []string // the source files that are regular and small enough
	bytes    int64
	texts    map[string]*markdown
	results  [len(checkNames)]results
}

func newChecker(fsys fs.ReadLinkFS, dir string, r *Recipe, links Links) *checker {
	r.Files = Source{}
	return &checker{fsys: fsys, dir: dir, recipe: r, links: links, texts: map[string]*markdown{}}
}

// results are the findings of one check.
type results struct {
	findings finding.List
	repeats  map[[2]string]int
}

// reporter adds one check's findings on one file.
type reporter struct {
	*results
	file string
}

func (c *checker) in(check checkID, name string) reporter {
	return reporter{&c.results[check], path.Join(c.recipe.Dir, name)}
}

func (r reporter) fail(code string, line int, detail, remedy string) {
	if r.repeats == nil {
		r.repeats = map[[2]string]int{}
	}
	key := [2]string{code, r.file}
	if r.repeats[key]++; r.repeats[key] <= maxRepeats {
		r.findings.Fail(code, r.file, line, detail, remedy)
	}
}

// skip notes rules that could not be applied for want of a usable file.
func (c *checker) skip(check checkID, rules, needed string) {
	c.results[check].findings.Skip("RULES_SKIPPED", path.Join(c.recipe.Dir, needed),
		"not checked without a usable "+needed+": "+rules, "put that file right, and check again")
}

// survey holds the folder to the limits, from its listing alone.
func (c *checker) survey() {
	files, sources := 0, SourceFiles()
	var refused []string // of the source files and their folder
	tree.Walk(c.fsys, c.dir, func(name string, entry fs.DirEntry, err error) {
		if name == c.dir {
			name = "."
		}
		name = strings.TrimPrefix(name, c.dir+"/")
		if err == nil && entry.IsDir() {
			return
		}
		files++
		if c.admit(name, entry, err) {
			if slices.Contains(sources, name) {
				c.readable = append(c.readable, name)
			}
		} else if slices.Contains(sources, name) || name == path.Dir(InputFile) && (err != nil || !entry.Type().IsRegular()) {
			refused = append(refused, name)
		}
	})
	for _, name := range sources {
		if !slices.Contains(c.readable, name) && !slices.Contains(refused, name) && !slices.Contains(refused, path.Dir(name)) {
			c.in(filesCheck, name).fail("MISSING_FILE", 0, "the recipe has no file "+name, "add it under exactly that name; a recipe has "+strings.Join(sources, ", "))
		}
	}
	if files > maxFiles || c.bytes > maxRecipeBytes {
		detail := fmt.Sprintf("the recipe has %d files of %d bytes in all, and the limits are %d and %d", files, c.bytes, maxFiles, maxRecipeBytes)
		c.in(filesCheck, MetadataFile).fail("FILE_TOO_LARGE", 0, detail, "move what the recipe does not need out of its folder")
	}
}

// admit reports whether an entry is a regular file within the size limit.
func (c *checker) admit(name string, entry fs.DirEntry, err error) bool {
	var info fs.FileInfo
	if err == nil {
		info, err = entry.Info()
	}
	out := c.in(filesCheck, name)
	switch {
	case err != nil:
		out.fail("INVALID_PATH", 0, "this cannot be read: "+tree.Cause(err), "correct its name or its permissions")
	case !info.Mode().IsRegular():
		out.fail("INVALID_PATH", 0, "this is a link or a special file, and a recipe holds only regular files and folders", "put the real file here, or delete it")
	default:
		if c.bytes += info.Size(); info.Size() <= MaxFileBytes {
			return true
		}
		out.fail("FILE_TOO_LARGE", 0, fmt.Sprintf("the file has %d bytes, and the limit is %d", info.Size(), MaxFileBytes), "shorten it, or move it out of the recipe")
	}
	return false
}

// abandon fails a recipe that will not be read.
func (c *checker) abandon() {
	c.recipe.Structural = stage.Failing
	for check := range c.results {
		c.results[check].findings.Skip("RULES_SKIPPED", path.Dir(c.recipe.Dir), "no recipe was read, since the catalog is too large", "make the catalog smaller")
	}
}

func (c *checker) run() {
	c.read()
	c.checkMetadata()
	c.checkContent()
	c.checkEvidenceIDs()
	c.checkLinks()
	c.checkContract()
	c.blameBareReturns()
	c.texts = nil // a large catalog need not keep them
}

// blameBareReturns names the cause of the faults in a Markdown file that was
// saved with CR for line endings, and so is read as one line.
func (c *checker) blameBareReturns() {
	for name, file := range c.texts {
		if !isMarkdown(name) || len(file.lines) > 1 || !strings.Contains(file.text, "\r") {
			continue
		}
		for _, result := range c.results {
			for i := range result.findings {
				if f := &result.findings[i]; f.File == path.Join(c.recipe.Dir, name) {
					f.Detail, f.Remedy = f.Detail+"; the file's line endings are bare CRs", "save it with LF line endings"
				}
			}
		}
	}
}

func (c *checker) read() {
	for _, name := range c.readable {
		data, err := fs.ReadFile(c.fsys, path.Join(c.dir, name))
		if err != nil {
			c.in(filesCheck, name).fail("MISSING_FILE", 0, "the file cannot be read: "+tree.Cause(err), "make it readable")
			continue
		}
		if line, fault := text.EncodingFault(data); fault != "" {
			c.in(schemaCheck, name).fail("INVALID_RECIPE_CONTRACT", line, fault, "save it as UTF-8")
		}
		c.recipe.Files[name] = data
		c.texts[name] = parseMarkdown(text.Clean(data))
	}
	if digest := c.recipe.Files.Digest(); digest != "" {
		c.recipe.Digest = &digest
	}
}

// finish sums the checks up. A check with a skipped rule has not passed.
func (c *checker) finish() *Recipe {
	r := c.recipe
	for check, result := range c.results {
		status := finding.Passed
		if result.findings.Failed() {
			status, r.Structural = finding.Failed, stage.Failing
		} else if result.findings.Count(finding.NotChecked) > 0 {
			status = finding.NotChecked
		}
		r.Checks = append(r.Checks, Check{checkNames[check], status})
		r.Findings = append(r.Findings, result.findings...)
	}
	if r.Structural != stage.Failing {
		r.Structural = stage.Passing
	}
	r.Findings = r.Findings.Sorted()
	return r
}

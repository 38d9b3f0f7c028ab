package author

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/record"
)

// warnAboutGit names the ways in which git could still void what was written.
func (d *Desk) warnAboutGit() {
	if len(d.Made) == 0 {
		return
	}
	paths := slices.Sorted(maps.Keys(d.written))
	const remedy = `add "` + record.Dir + `/** -text" to .gitattributes before you commit`
	if converted, err := d.converted(paths); err != nil {
		d.warn("git could not be asked whether it would convert the artifacts' line endings (%v); to be safe, %s", err, remedy)
	} else if converted != "" {
		d.warn("git would convert the line endings of %s, which would break its hash; %s", converted, remedy)
	}
	// check-ignore exits 1 when nothing is ignored, so only its output tells.
	if ignored, _ := d.askAbout(paths, "check-ignore"); ignored[0] != "" {
		d.warn("git ignores %s, so a clone would lack it; change .gitignore, or add it with --force", ignored[0])
	}
	d.warn("a record holds only while its commit, %.12s, is in the history: squashing or rebasing that commit voids it", d.Made[0].Commit)
}

func (d *Desk) askAbout(paths []string, command string, args ...string) ([]string, error) {
	cmd := d.repo.Git(append([]string{command, "-z", "--stdin"}, args...)...)
	cmd.Stdin = strings.NewReader(strings.Join(paths, "\x00"))
	out, err := cmd.Output()
	return strings.Split(string(out), "\x00"), err
}

// converted gives an artifact whose line endings git would change, on the way
// into a commit or out of one; or "".
func (d *Desk) converted(paths []string) (string, error) {
	answers, err := d.askAbout(paths, "check-attr", "text", "eol")
	if err != nil {
		return "", err
	}
	setting, _ := d.repo.Git("config", "--type=bool-or-str", "core.autocrlf").Output() // it fails when unset
	autocrlf := strings.TrimSpace(string(setting))
	for ; len(answers) >= 6; answers = answers[6:] { // path, name and value, for each of the two
		path, text, eol := answers[0], answers[2], answers[5]
		byConfig := text == "unspecified" && eol == "unspecified"
		if text == "unset" || byConfig && autocrlf != "true" && autocrlf != "input" {
			continue
		}
		changed := "\n" // some checkout gets CRLF
		if eol == "lf" || byConfig && autocrlf == "input" {
			changed = "\r\n"
		}
		if bytes.Contains(d.written[path], []byte(changed)) {
			return path, nil
		}
	}
	return "", nil
}

package run

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/core/testreport"
)

// rawReport is a report's bytes, held only if they are to be kept.
type rawReport struct {
	format testreport.Format
	data   []byte
}

const stdoutName = "stdout"

// name is what a file is called in messages and receipts.
func (j Job) name(file string) string {
	for _, root := range j.roots() {
		if relative, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
	}
	return file
}

func (j Job) isReport(path string) bool {
	return slices.ContainsFunc(j.Profile.Reports, func(pattern string) bool {
		g := newGlob(j.Dir, pattern)
		return slices.ContainsFunc(j.roots(), func(root string) bool { return g.matches(filepath.Join(root, path)) })
	})
}

// snapshot notes the report files that exist before the command starts.
func (j Job) snapshot() map[string]fs.FileInfo {
	// File times come from a coarse clock. Until it has moved on, a report
	// that is written again could look untouched.
	const tick = 20 * time.Millisecond
	before, recent := map[string]fs.FileInfo{}, false
	for _, pattern := range j.Profile.Reports {
		for _, file := range newGlob(j.Dir, pattern).find() {
			if info, err := os.Stat(file); err == nil {
				before[file], recent = info, recent || time.Since(info.ModTime()).Abs() < tick
			}
		}
	}
	if recent {
		time.Sleep(tick)
	}
	return before
}

// written lists the files that the command wrote, and the patterns for which it wrote none.
func (j Job) written(before map[string]fs.FileInfo) (files, unmatched []string) {
	fresh := map[string]bool{}
	for _, pattern := range j.Profile.Reports {
		found := false
		for _, file := range newGlob(j.Dir, pattern).find() {
			now, err := os.Stat(file)
			if old := before[file]; err == nil && (old == nil || !old.ModTime().Equal(now.ModTime()) || old.Size() != now.Size()) {
				fresh[file], found = true, true
			}
		}
		if !found {
			unmatched = append(unmatched, pattern)
		}
	}
	return slices.Sorted(maps.Keys(fresh)), unmatched
}

// gather reads the sample's reports from the files that it wrote, or else from
// its output. Each one that is missing or unreadable is an operational failure.
func (j Job) gather(s *sample, before map[string]fs.FileInfo, stdout []byte) {
	files, unmatched := j.written(before)
	if len(files) == 0 {
		reports, err := testreport.ReadOutput(stdoutName, stdout)
		switch {
		case err == nil:
			s.reports, s.files = reports, []rawReport{{reports[0].Format, stdout}}
			if len(unmatched) > 0 {
				s.hint = "The command wrote no file that matches " + strings.Join(unmatched, " or ") + ", so the report was read from its output."
			}
			return
		case !errors.Is(err, testreport.ErrEmpty) && !errors.Is(err, testreport.ErrUnknownFormat):
			s.reports, s.hint = append(s.reports, testreport.Broken(commandName, err.Error())), err.Error()
			return
		case len(unmatched) == 0:
			s.reports, s.hint = append(s.reports, testreport.Broken(commandName, "the command gave no test report")), hintFor(j.commandLine())
		}
	}
	for _, pattern := range unmatched {
		s.reports = append(s.reports, testreport.Broken("(report "+pattern+")", "the command wrote no such report"))
		s.hint = "The command wrote no file that matches " + strings.Join(unmatched, " or ") + ". A file left from an earlier run is never used."
	}
	for _, file := range distinct(files) {
		report, raw, err := j.read(file)
		if err != nil {
			report, s.hint = testreport.Broken(j.name(file), err.Error()), err.Error()
		} else {
			s.files = append(s.files, raw)
		}
		s.reports = append(s.reports, report)
	}
}

// distinct drops each name that leads to the same file as an earlier one.
func distinct(files []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(file string) bool {
		if resolved, err := filepath.EvalSymlinks(file); err == nil {
			file = resolved
		}
		repeated := seen[file]
		seen[file] = true
		return repeated
	})
}

func (j Job) read(file string) (*testreport.Report, rawReport, error) {
	data, err := disk.Read(file, testreport.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, rawReport{}, fmt.Errorf("%s: not found", j.name(file))
	} else if err != nil {
		return nil, rawReport{}, errors.New(strings.Replace(err.Error(), file, j.name(file), 1))
	}
	report, err := testreport.Read(j.name(file), data)
	if err != nil || !j.KeepReports {
		return report, rawReport{}, err
	}
	return report, rawReport{report.Format, data}, nil
}

// hintFor says how to make a test tool write a report.
func hintFor(commandLine string) string {
	const intro = "The command printed no test report, and no report file was named. "
	for _, tool := range []struct{ sign, advice string }{
		{"go test", "Add -json: reverify run -- go test -json ./..."},
		{"node --test", "Ask for TAP: reverify run -- node --test --test-reporter=tap"},
		{"vitest", "Ask for JSON: reverify run -- npx vitest run --reporter=json"},
		{"jest", "Ask for JSON: reverify run -- npx jest --json"},
		{"playwright", "Ask for JSON: reverify run -- npx playwright test --reporter=json"},
		{"pytest", "Have it write one: reverify run --report junit.xml -- pytest --junitxml=junit.xml"},
		{"mvn", "Name its reports: reverify run --report '**/surefire-reports/TEST-*.xml' -- mvn test"},
		{"gradle", "Name its reports: reverify run --report '**/test-results/**/TEST-*.xml' -- ./gradlew cleanTest test"},
		{"dotnet", "Have it write one: reverify run --report '**/*.trx' -- dotnet test --logger trx"},
	} {
		if strings.Contains(commandLine, tool.sign) {
			return intro + tool.advice
		}
	}
	return intro + "Have the test tool print JUnit XML, TAP or its JSON, or write a file and name it with --report."
}

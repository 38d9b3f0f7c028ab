package run

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/testreport"
)

// Import makes a receipt from the profile's reports, which a command that
// exited with exitCode wrote earlier. It also writes the receipt to the file
// output, unless that is empty. If any report cannot be read there is none.
func (j Job) Import(exitCode int, output string) (data []byte, r *receipt.Receipt, err error) {
	var files []string
	var faults []error
	for _, pattern := range j.Profile.Reports {
		found := newGlob(j.Dir, pattern).find()
		if files = append(files, found...); len(found) == 0 {
			faults = append(faults, fmt.Errorf("%s: not found: no file matches", pattern))
		}
	}
	slices.Sort(files)
	var reports []*testreport.Report
	var raws []rawReport
	for _, file := range distinct(slices.Clone(files)) {
		report, raw, err := j.read(file)
		reports, raws, faults = append(reports, report), append(raws, raw), append(faults, err)
	}
	var target string
	if output != "" {
		if target = output; !filepath.IsAbs(output) {
			target = filepath.Join(j.Dir, output)
		}
		faults = append(faults, checkOutput(output, target, files))
	}
	if err := errors.Join(faults...); err != nil {
		return nil, nil, err
	}

	project, isOurs := j.project(), map[string]bool{j.name(target): true}
	for _, file := range files {
		isOurs[j.name(file)] = true
	}
	if r, err = testreport.Merge(withExitCode(reports, exitCode), project); err != nil {
		return nil, nil, err
	}
	// The shards differ from run to run, and naming them would make runs incompatible.
	j.identify(r, project, j.status(func(path string) bool { return isOurs[path] }), "reverify import")
	if err := j.keep(r, raws); err != nil {
		return nil, nil, err
	}
	if data, r, err = encode(r); err != nil || output == "" {
		return data, r, err
	}
	if err = os.MkdirAll(filepath.Dir(target), 0o755); err == nil {
		err = disk.Replace(target, data, 0o644)
	}
	return data, r.At(j.name(target)), err
}

func checkOutput(typed, target string, reports []string) error {
	existing, err := os.Stat(target)
	for _, file := range reports {
		if info, statErr := os.Stat(file); err == nil && statErr == nil && os.SameFile(existing, info) {
			return fmt.Errorf("--output %s: that file is one of the reports, and would be destroyed; choose another name", typed)
		}
	}
	return nil
}

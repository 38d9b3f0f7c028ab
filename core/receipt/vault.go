package receipt

import (
	"errors"
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/internal/tree"
)

// vaultProfile is a vault-e2e-profile/v1 document, with its busiest parts at hand.
type vaultProfile struct {
	jsjson.Value
	playwright, items, runs jsjson.Value
}

func isVaultProfile(top jsjson.Value) bool {
	return top.Get("schemaVersion").Float() == 1 &&
		top.Get("runId").Kind() == jsjson.String && top.Get("baseCommit").Kind() == jsjson.String &&
		top.Get("selection").Kind() == jsjson.Object && top.Get("stages").Kind() == jsjson.Object
}

// vault derives a receipt from a profile, and holds it to the same rules as any other.
func (d *decoder) vault(top jsjson.Value, packageName func() (string, error)) *Receipt {
	playwright := top.Get("playwright")
	p := vaultProfile{top, playwright, playwright.Get("inventory", "items"), playwright.Get("execution", "items")}
	d.checkVault(p)
	name, err := "", errors.New("it was not given")
	if packageName != nil {
		name, err = packageName()
	}
	if err != nil {
		d.findings.Fail(CodePackageName, d.file, 0, "a Vault profile takes its repository's name from package.json: "+err.Error(),
			"supply the package.json from the top of the repository")
	}
	if len(d.findings) > 0 {
		return nil
	}
	if p.Get("selection", "mode").Text() != "ALL" && p.items.Len()*len(jsjson.Marshal(p.changedFiles())) > MaxBytes {
		d.fault(p.Get("selection", "changedFiles"), "", "is so long that the derived receipt would pass 128 MiB")
		return nil
	}
	derived, err := jsjson.Parse(jsjson.Marshal(p.receipt(name)))
	if err != nil {
		d.findings.Fail(d.code, d.file, 0, "the receipt derived from this Vault profile is unreadable: "+err.Error(), fixRemedy)
		return nil
	}
	d.derived = true
	r := d.receipt(derived)
	r.FromVault, r.runnerError = true, truthy(p.Get("error"))
	for _, stage := range p.Get("stages").Members() {
		r.runnerError = r.runnerError || isFinite(stage.Get("code")) && stage.Get("code").Float() != 0
	}
	return r
}

func (d *decoder) checkVault(p vaultProfile) {
	// require differs from must in that nothing has reported a missing key yet.
	require := func(parent jsjson.Value, path string, holds func(jsjson.Value) bool, be string) {
		if v := parent.Get(strings.Split(path, ".")...); v.Kind() == jsjson.Absent {
			d.fault(parent, path, "is missing")
		} else {
			d.must(v, holds(v), be)
		}
	}
	text := func(parent jsjson.Value, paths ...string) {
		for _, path := range paths {
			require(parent, path, func(v jsjson.Value) bool { return !jsjson.IsBlank(v.Text()) }, "a string that is not blank")
		}
	}
	isDate := func(v jsjson.Value) bool { return vaultTime(v) != "" }
	text(p.Value, "runId", "profile", "mode", "target", "machine.platform", "machine.arch", "machine.node", "browser.version")
	require(p.Value, "baseCommit", func(v jsjson.Value) bool { return isHex(v.Text(), 40) }, "40 lower-case hex digits")
	require(p.Value, "startedAt", isDate, "a timestamp or a date")
	require(p.Value, "durationMs", func(v jsjson.Value) bool { return amountOf(v) != nil }, "a finite number, 0 or more")
	d.must(p.Get("finishedAt"), isDate(p.Get("finishedAt")), "a timestamp or a date")
	d.must(p.Get("packageLockSha256"), isHex(show(p.Get("packageLockSha256")), 64), "64 lower-case hex digits")
	for _, item := range p.items.Items() {
		text(item, "id", "file")
	}
	for _, run := range p.runs.Items() {
		text(run, "id")
		if errs, status := run.Get("errors"), runStatus(run); status != TestPassed && status != TestSkipped {
			d.must(errs, errs.Kind() == jsjson.Null || errs.Kind() == jsjson.Array, "a list")
		}
	}
}

// vaultTime gives a profile's date as a UTC timestamp, or "" if it is none.
func vaultTime(v jsjson.Value) string {
	at, ok := parseTime(v.Text())
	if !ok {
		at, ok = parseTime(v.Text() + "T00:00")
	}
	if !ok {
		return ""
	}
	if at.Year() < 0 || at.Year() > 9999 {
		return v.Text() // UTC would need more digits than a timestamp has
	}
	return at.Format("2006-01-02T15:04:05.000Z")
}

func (p vaultProfile) receipt(packageName string) *Receipt {
	r := &Receipt{SchemaVersion: Schema, CapturedAt: vaultTime(p.Get("finishedAt")), Subject: p.subject(packageName), Selection: p.selection()}
	if r.CapturedAt == "" {
		r.CapturedAt = vaultTime(p.Get("startedAt"))
	}
	r.Attempts, r.Outcome = p.attempts()

	execution := p.playwright.Get("execution")
	usage, costs, budget := p.Get("stages", "playwright", "resourceUsage"), execution.Get("measuredCosts"), p.Get("performance", "budget")
	cpu, rss, processes := usage.Get("approximateCpuSeconds"), usage.Get("peakRssBytes"), usage.Get("peakProcessCount")
	waits, requests := costs.Get("fixedWaitMs"), costs.Get("blockedLiveRequests")
	completed, listed := execution.Get("completedTests"), p.playwright.Get("inventory", "tests")
	hasPlaywright := p.playwright.Kind() == jsjson.Object
	done := isInteger(completed) && isInteger(listed) && completed.Float() == listed.Float()
	inventory := completeIf(done)
	if !done && hasPlaywright {
		inventory = Partial
	}
	wall := p.Get("durationMs").Float()
	r.Metrics = Metrics{
		WallMS: wall, CPUMS: milliseconds(cpu), PeakRSSBytes: amountOf(rss), PeakProcesses: countOf(processes),
		Samples: Samples{[]float64{wall}, sampleOf(cpu, 1000), sampleOf(rss, 1)},
		Coverage: Coverages{inventory, completeIf(isFinite(cpu)), completeIf(isFinite(rss)), completeIf(isFinite(processes)),
			completeIf(isInteger(requests)), completeIf(isFinite(waits)), inventory},
	}
	r.Safety = Safety{amountOf(waits), countOf(requests), new(0.0), orZero(countOf(execution.Get("retries")))}
	r.Budgets = Budgets{PolicyID: "vault-e2e-profile-v1", Maxima: Maxima{
		WallMS: amountOf(budget.Get("wallTimeMs")), CPUMS: milliseconds(budget.Get("cpuSeconds")), PeakRSSBytes: amountOf(budget.Get("peakRssBytes")),
		FixedWaitMS: amountOf(budget.Get("fixedWaitMs")), LiveNetworkRequests: countOf(budget.Get("blockedLiveRequests")),
	}}
	for _, m := range r.readings() {
		if m.maximum != nil {
			r.Budgets.RequiredMetrics = append(r.Budgets.RequiredMetrics, m.metric)
		}
	}
	if !hasPlaywright {
		r.Outcome.OperationalFailures = 1
	}
	r.Limitations = p.limitations(hasPlaywright, done)
	return r
}

func (p vaultProfile) subject(packageName string) Subject {
	text := func(keys ...string) string { return p.Get(keys...).Text() }
	machine := tree.Sum(jsjson.Marshal(map[string]any{"browser": p.Get("browser"), "machine": p.Get("machine")}))
	command := "node scripts/run-e2e-profile.mjs --profile=" + text("profile") + " --mode=" + text("mode") +
		" --workers=" + show(p.Get("workers")) + " --target=" + text("target")
	return Subject{
		Repository{packageName, text("baseCommit"), truthy(p.Get("dirtyBeforeRun"))},
		Runner{"vault-e2e-profile", "1", text("profile"), command},
		Environment{"vault-e2e-" + machine[:16], text("machine", "platform"), text("machine", "arch"),
			text("machine", "node") + " / " + text("browser", "version")},
	}
}

func (p vaultProfile) changedFiles() (paths []string) {
	for _, path := range p.Get("selection", "changedFiles").Items() {
		if path.Kind() == jsjson.String {
			paths = append(paths, path.Text())
		}
	}
	return jsjson.SortedSet(paths)
}

func (p vaultProfile) selection() Selection {
	s := Selection{Mode: "scoped", ChangedFiles: p.changedFiles()}
	selectedBy, reason := s.ChangedFiles, "selected by the producer"
	switch p.Get("selection", "mode").Text() {
	case "NONE":
		s.Mode = "none"
	case "ALL":
		s.Mode, selectedBy, reason = "all", nil, "all tests selected by the producer"
	}
	var items []jsjson.Value
	for _, item := range p.items.Items() {
		items = append(items, item)
		s.Tests = append(s.Tests, Test{item.Get("id").Text(), item.Get("file").Text(), selectedBy, &reason})
	}
	s.InventoryID = "vault-e2e-" + tree.Sum(jsjson.Marshal(map[string]any{"items": items, "packageLockSha256": p.Get("packageLockSha256")}))
	s.InventoryTotal = float64(len(items))
	if listed := p.playwright.Get("inventory", "tests"); isInteger(listed) {
		s.InventoryTotal = listed.Float()
	}
	return s
}

func (p vaultProfile) attempts() (attempts []Attempt, outcome Outcome) {
	last := map[string]TestStatus{}
	for i, run := range p.runs.Items() {
		id := run.Get("id").Text()
		a := Attempt{id + ":attempt:" + strconv.Itoa(i+1), id, Primary, runStatus(run), orZero(amountOf(run.Get("durationMs"))), nil}
		if retry := run.Get("retry"); isInteger(retry) && retry.Float() > 0 {
			a.Phase = Recheck
		}
		if a.Status != TestPassed && a.Status != TestSkipped {
			a.FailureSignature = new(runSignature(run, a.Status))
		}
		attempts, last[id] = append(attempts, a), a.Status
	}
	for _, item := range p.items.Items() {
		id := item.Get("id").Text()
		if last[id] == "" {
			attempts = append(attempts, Attempt{id + ":operational:1", id, Primary, TestBroken, 0, new("runner-ended-before-test-result")})
		}
		outcome.Add(last[id])
	}
	return attempts, outcome
}

func runStatus(run jsjson.Value) TestStatus {
	switch status := TestStatus(run.Get("status").Text()); status {
	case TestPassed, TestFailed, TestSkipped:
		return status
	case "timedOut":
		return TestTimedOut
	}
	return TestBroken
}

func runSignature(run jsjson.Value, status TestStatus) string {
	for _, failure := range run.Get("errors").Items() {
		if signature := failure.Get("signature"); signature.Kind() == jsjson.String {
			return jsjson.FirstUnits(signature.Text(), MaxTextLength)
		}
	}
	return "playwright-" + string(status)
}

func (p vaultProfile) limitations(hasPlaywright, done bool) []string {
	found := []string{
		"Adapted from the Vault E2E profile v1 producer; the raw source receipt remains authoritative.",
		"The producer does not declare controlled comparison materiality thresholds.",
	}
	if !hasPlaywright {
		found = append(found, "The runner ended before Playwright produced inventory or attempts.")
	}
	if !done {
		found = append(found, "Test inventory coverage is incomplete.", "Selection-to-execution coverage is incomplete.")
	}
	if truthy(p.Get("dirtyBeforeRun")) {
		found = append(found, "The source repository was dirty before execution.")
	}
	if failure := p.Get("error"); truthy(failure) {
		found = append(found, "Runner operational failure: "+jsjson.FirstUnits(show(failure), 900))
	}
	return jsjson.SortedSet(found)
}

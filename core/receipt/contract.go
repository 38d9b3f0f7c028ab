package receipt

import (
	"fmt"
	"math"
	"strings"
	"sync"

	"github.com/reverify-dev/reverify/core/internal/credential"
	"github.com/reverify-dev/reverify/core/internal/jsjson"
)

// receipt decodes a document and holds it to every rule of the format.
func (d *decoder) receipt(top jsjson.Value) *Receipt {
	// The scan has its own list, so that no number of other faults can crowd it out.
	scanner := decoder{file: d.file, code: d.code, derived: d.derived}
	var scanning sync.WaitGroup
	scanning.Go(func() { scanner.refuseCredentials(top) })
	r := d.fields(top)
	scanning.Wait()
	d.findings = append(scanner.findings, d.findings...)
	return r
}

func (d *decoder) refuseCredentials(top jsjson.Value) {
	top.EachString(func(v jsjson.Value, text string) {
		if credential.Shaped(text) {
			d.note(CodeCredential, v, "", "holds text that looks like a credential",
				"if it is one, revoke it; then remove or reword the text, and produce the receipt again")
		}
	})
}

func (d *decoder) fields(top jsjson.Value) *Receipt {
	keys := []string{"schema_version", "captured_at", "subject", "selection", "outcome", "attempts",
		"metrics", "safety", "budgets", "evidence", "limitations"}
	d.members(top, make([]jsjson.Value, len(keys)), keys, "producer_observations")

	schema := top.Get("schema_version").Text()
	r := &Receipt{
		SchemaVersion: schema,
		CapturedAt:    d.timestamp(top.Get("captured_at")),
		Subject:       d.subject(top.Get("subject")),
		Selection:     d.selection(top.Get("selection"), limitsOf(schema).tests),
		Outcome:       d.outcome(top.Get("outcome")),
		Attempts:      d.attempts(top.Get("attempts"), limitsOf(schema).attempts),
		Metrics:       d.metrics(top.Get("metrics")),
		Safety:        d.safety(top.Get("safety")),
		Budgets:       d.budgets(top.Get("budgets")),
		Evidence:      list(d, top.Get("evidence"), MaxEvidence, d.evidence),
		Limitations:   list(d, top.Get("limitations"), MaxLimitations, d.text),
		Observations:  list(d, top.Get("producer_observations"), 256, d.observation),
	}
	d.unique(top.Get("attempts"), "id")
	d.unique(top.Get("evidence"), "path")
	d.unique(top.Get("producer_observations"), "metric")
	d.linkAttempts(r, top)
	d.checkOutcome(r, top)
	if schema == LargeSchema && graphBytes(r) > maxGraphBytes {
		d.fault(top.Get("selection", "tests"), "", "links tests to changed files so often that the blast radius would pass 128 MiB")
	}
	return r
}

func (d *decoder) timestamp(v jsjson.Value) string {
	faults := d.faults
	if text := d.text(v); d.faults == faults {
		_, ok := parseTime(text)
		d.must(v, ok, "a timestamp such as 2026-03-14T09:26:53Z")
	}
	return v.Text()
}

func (d *decoder) subject(v jsjson.Value) Subject {
	d.closed(v, "repository", "runner", "environment")
	repo, runner, env := v.Get("repository"), v.Get("runner"), v.Get("environment")
	d.closed(repo, "id", "revision", "dirty")
	d.closed(runner, "id", "version", "profile", "command")
	d.closed(env, "id", "platform", "arch", "runtime")
	return Subject{
		Repository{d.text(repo.Get("id")), d.text(repo.Get("revision")), d.boolean(repo.Get("dirty"))},
		Runner{d.text(runner.Get("id")), d.text(runner.Get("version")), d.text(runner.Get("profile")), d.text(runner.Get("command"))},
		Environment{d.text(env.Get("id")), d.text(env.Get("platform")), d.text(env.Get("arch")), d.text(env.Get("runtime"))},
	}
}

func (d *decoder) selection(v jsjson.Value, maxTests int) Selection {
	d.closed(v, "mode", "inventory_id", "inventory_total", "selector_change_allowed", "changed_files", "tests")
	s := Selection{
		Mode:                  oneOf(d, v.Get("mode"), "none", "scoped", "all"),
		InventoryID:           d.text(v.Get("inventory_id")),
		InventoryTotal:        d.count(v.Get("inventory_total")),
		SelectorChangeAllowed: d.boolean(v.Get("selector_change_allowed")),
		ChangedFiles:          list(d, v.Get("changed_files"), MaxChangedFiles, d.path),
	}
	changed := d.unique(v.Get("changed_files"), "")
	lastSelected := make(map[string]int, len(changed)) // the test, from 1, that last named each file
	tests := 0
	selector := func(v jsjson.Value) string {
		path := d.path(v)
		if _, listed := changed[path]; !listed {
			d.must(v, s.ChangedFiles == nil || !IsPath(path), "one of selection.changed_files")
		} else if lastSelected[path] == tests {
			d.fault(v, "", "repeats an earlier entry")
		} else {
			lastSelected[path] = tests
		}
		return path
	}
	keys := []string{"id", "file", "selected_by", "reason"}
	m := make([]jsjson.Value, len(keys))
	s.Tests = list(d, v.Get("tests"), maxTests, func(v jsjson.Value) Test {
		tests++
		d.members(v, m, keys, "")
		return Test{d.text(m[0]), d.path(m[1]), list(d, m[2], MaxChangedFiles, selector), nullable(m[3], d.text)}
	})
	return s
}

func (d *decoder) outcome(v jsjson.Value) Outcome {
	d.closed(v, "total", "passed", "failed", "skipped", "operational_failures")
	return Outcome{d.count(v.Get("total")), d.count(v.Get("passed")), d.count(v.Get("failed")),
		d.count(v.Get("skipped")), d.count(v.Get("operational_failures"))}
}

func (d *decoder) attempts(v jsjson.Value, most int) []Attempt {
	keys := []string{"id", "test_id", "phase", "status", "duration_ms", "failure_signature"}
	m := make([]jsjson.Value, len(keys))
	return list(d, v, most, func(v jsjson.Value) Attempt {
		d.members(v, m, keys, "")
		a := Attempt{d.text(m[0]), d.text(m[1]), oneOf(d, m[2], Primary, Recheck),
			oneOf(d, m[3], TestPassed, TestFailed, TestSkipped, TestTimedOut, TestBroken), d.amount(m[4]), nullable(m[5], d.text)}
		d.must(m[5], a.Status != TestFailed || a.FailureSignature != nil, "a string, since the attempt failed")
		return a
	})
}

func (d *decoder) metrics(v jsjson.Value) Metrics {
	d.closed(v, "wall_ms", "cpu_ms", "peak_rss_bytes", "peak_processes", "samples", "coverage")
	samples, coverages := v.Get("samples"), v.Get("coverage")
	d.closed(samples, "wall_ms", "cpu_ms", "peak_rss_bytes")
	d.closed(coverages, "inventory", "cpu", "rss", "process_tree", "network", "fixed_waits", "selection")
	amounts := func(v jsjson.Value) []float64 { return list(d, v, MaxSamples, d.amount) }
	coverage := func(key string) Coverage { return oneOf(d, coverages.Get(key), Complete, Partial, Aggregate, Missing) }
	return Metrics{
		WallMS:        d.amount(v.Get("wall_ms")),
		CPUMS:         nullable(v.Get("cpu_ms"), d.amount),
		PeakRSSBytes:  nullable(v.Get("peak_rss_bytes"), d.amount),
		PeakProcesses: nullable(v.Get("peak_processes"), d.count),
		Samples: Samples{amounts(samples.Get("wall_ms")), nullable(samples.Get("cpu_ms"), amounts),
			nullable(samples.Get("peak_rss_bytes"), amounts)},
		Coverage: Coverages{coverage("inventory"), coverage("cpu"), coverage("rss"), coverage("process_tree"),
			coverage("network"), coverage("fixed_waits"), coverage("selection")},
	}
}

func (d *decoder) safety(v jsjson.Value) Safety {
	d.closed(v, "fixed_wait_ms", "live_network_requests", "mock_cost_usd", "retries")
	return Safety{nullable(v.Get("fixed_wait_ms"), d.amount), nullable(v.Get("live_network_requests"), d.count),
		nullable(v.Get("mock_cost_usd"), d.amount), d.count(v.Get("retries"))}
}

func (d *decoder) budgets(v jsjson.Value) Budgets {
	d.closed(v, "policy_id", "maxima", "required_metrics", "regression")
	maxima, required, regression := v.Get("maxima"), v.Get("required_metrics"), v.Get("regression")
	d.closed(maxima, "wall_ms", "cpu_ms", "peak_rss_bytes", "peak_processes", "fixed_wait_ms", "live_network_requests", "retries")
	d.closed(regression, "relative_percent", "wall_absolute_ms", "cpu_absolute_ms", "peak_rss_absolute_bytes", "peak_processes_absolute")
	amount := func(m Metric) *float64 { return nullable(maxima.Get(string(m)), d.amount) }
	count := func(m Metric) *float64 { return nullable(maxima.Get(string(m)), d.count) }
	b := Budgets{
		PolicyID: d.text(v.Get("policy_id")),
		Maxima: Maxima{amount(WallMS), amount(CPUMS), amount(PeakRSSBytes), count(PeakProcesses),
			amount(FixedWaitMS), count(LiveNetworkRequests), count(Retries)},
		RequiredMetrics: list(d, required, len(metrics), func(v jsjson.Value) Metric { return oneOf(d, v, metrics...) }),
		Regression: Regression{d.amount(regression.Get("relative_percent")), d.amount(regression.Get("wall_absolute_ms")),
			d.amount(regression.Get("cpu_absolute_ms")), d.amount(regression.Get("peak_rss_absolute_bytes")),
			d.count(regression.Get("peak_processes_absolute"))},
	}
	d.unique(required, "")
	if b.Regression.RelativePercent > 1000 {
		d.fault(regression.Get("relative_percent"), "", "must be at most 1000")
	}
	return b
}

func (d *decoder) evidence(v jsjson.Value) Evidence {
	d.closed(v, "kind", "path", "sha256")
	return Evidence{d.text(v.Get("kind")), d.path(v.Get("path")), d.digest(v.Get("sha256"))}
}

func (d *decoder) observation(v jsjson.Value) Observation {
	const signs = "._-"
	d.closed(v, "metric", "value", "unit", "scope", "evidence")
	name := v.Get("metric").Text()
	d.must(v.Get("metric"), name != "" && len(name) <= 128 && !strings.Contains(signs, name[:1]) &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789"+signs) == "",
		`1 to 128 of a-z, 0-9, ".", "_" and "-", starting with a letter or digit`)
	return Observation{name, d.amount(v.Get("value")), d.text(v.Get("unit")), d.text(v.Get("scope")),
		oneOf(d, v.Get("evidence"), "producer_artifact")}
}

// linkAttempts gives each test its attempts, and checks that neither is
// without the other.
func (d *decoder) linkAttempts(r *Receipt, top jsjson.Value) {
	tests := top.Get("selection", "tests")
	positions := d.unique(tests, "id")
	if r.Selection.Tests == nil || r.Attempts == nil {
		return
	}
	r.results = make([]result, len(r.Selection.Tests))
	for i, v := range top.Get("attempts").Items() {
		if position, listed := positions[r.Attempts[i].TestID]; listed {
			r.results[position].add(i, &r.Attempts[i])
		} else if id := v.Get("test_id"); id.Kind() == jsjson.String {
			d.fault(id, "", "must be the id of one of selection.tests")
		}
	}
	for i, v := range tests.Items() {
		if first, listed := positions[r.Selection.Tests[i].ID]; listed && int(first) == i && r.results[i].last == nil {
			d.fault(v, "", "has no attempt")
		}
	}
}

func (d *decoder) checkOutcome(r *Receipt, top jsjson.Value) {
	agree := func(key string, declared, counted float64, source string) {
		if declared != counted && !math.IsNaN(declared) && !math.IsNaN(counted) {
			d.fault(top.Get("outcome", key), "", fmt.Sprintf("is %s, but %s %s", number(declared), source, number(counted)))
		}
	}
	o := r.Outcome
	agree("total", o.Total, o.Passed+o.Failed+o.Skipped, "passed, failed and skipped add up to")
	if r.Selection.Mode == "none" && o.Total > 0 {
		d.fault(top.Get("selection", "mode"), "", `is "none", but the outcome counts tests`)
	}
	if len(r.results) == 0 {
		return
	}
	var counted Outcome
	for _, result := range r.results {
		if result.last != nil && result.last.Status != "" {
			counted.Add(result.last.Status)
		}
	}
	const source = "the tests' last attempts give"
	agree("passed", o.Passed, counted.Passed, source)
	agree("failed", o.Failed, counted.Failed, source)
	agree("skipped", o.Skipped, counted.Skipped, source)
	agree("operational_failures", o.OperationalFailures, counted.OperationalFailures, source)
}

package journal

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/reverify-dev/reverify/core/internal/jsjson"
)

// maxCount keeps every product in the statistics exact.
const maxCount = 1 << 42

// fields checks the values of one object, which decoding has shown to have the
// right keys and types.
type fields struct {
	*checker
	at jsjson.Value
}

func (f fields) in(key string) fields { return fields{f.checker, f.at.Get(key)} }

// each visits the objects of a list.
func (f fields) each(key string, visit func(int, fields)) {
	f.want(key, f.at.Get(key).Kind() != jsjson.Null, "a list")
	for i, item := range f.at.Get(key).Items() {
		visit(i, fields{f.checker, item})
	}
}

func (f fields) want(key string, holds bool, what string) {
	if !holds {
		f.fail(CodeShape, f.at, key+" must be "+what)
	}
}

// text applies a rule to each of the keys that is present.
func (f fields) text(what string, rule func(string) bool, keys ...string) {
	for _, key := range keys {
		f.want(key, f.at.Get(key).Kind() == jsjson.Absent || rule(f.at.Get(key).Text()), what)
	}
}

func (f fields) gitIDs(keys ...string) {
	f.text("a git id", func(s string) bool { return isHex(s, 40) }, keys...)
}

func (f fields) hashes(keys ...string) {
	f.text("a SHA-256", func(s string) bool { return isHex(s, 64) }, keys...)
}

func (f fields) times(keys ...string) {
	f.text("an RFC 3339 time", func(s string) bool { _, err := time.Parse(time.RFC3339, s); return err == nil }, keys...)
}

// words allows twice the limit, since hiding a short path lengthens it.
func (f fields) words(limit int, keys ...string) {
	f.text("text that is neither blank nor too long", func(s string) bool {
		return strings.TrimSpace(s) != "" && utf8.RuneCountInString(s) <= 2*limit
	}, keys...)
}

func (f fields) oneOf(key string, allowed ...string) {
	f.text("one of "+strings.Join(allowed, ", "), func(s string) bool { return slices.Contains(allowed, s) }, key)
}

func (f fields) amounts(keys ...string) {
	for _, key := range keys {
		amount := f.at.Get(key).Float()
		f.want(key, 0 <= amount && amount <= maxCount*1024, "an amount that could have been measured")
	}
}

func isHex(s string, length int) bool {
	return len(s) == length && strings.Trim(s, "0123456789abcdef") == ""
}

func (c *checker) checkShape(e *Export) {
	top := fields{c, c.top}
	top.gitIDs("change_identity")
	top.amounts("omitted_items")
	top.each("items", func(i int, f fields) { f.item(e.Items[i]) })
	top.each("performance", func(i int, f fields) { f.performance(e.Performance[i]) })
	if e.Calibration != nil {
		top.in("calibration").calibration(e.Calibration)
	}
}

func (f fields) item(it Item) {
	digits, prefixed := strings.CutPrefix(it.ID, "work-")
	f.want("id", prefixed && isHex(digits, 8), `"work-" and 8 hex digits`)
	f.want("version", it.Version >= 1, "at least 1")
	f.want("criteria", it.Criteria != nil && len(it.Criteria) <= MaxCriteria, "a short list")
	f.words(MaxText, "goal")
	f.times("created_at")
	f.each("runs", func(i int, f fields) {
		run := it.Runs[i]
		f.gitIDs("base_revision")
		f.words(MaxText, "command")
		f.times("started_at", "ended_at")
		f.oneOf("state", string(Live), string(Stopped), string(Disconnected))
		f.want("ended_at", (run.EndedAt == "") == (run.State == Live), "given exactly when the run is over")
		f.want("port_names", run.PortNames != nil, "a list")
		now := f.in("now")
		now.gitIDs("revision", "change_identity")
		for _, key := range []string{"worktree_state", "process_state"} {
			now.oneOf(key, string(Matches), string(Gone), string(Replaced), string(Unowned))
		}
		now.want("change_identity", (run.Now.ChangeIdentity == "") == (run.Now.Worktree == Gone || run.Now.Worktree == Replaced),
			"given exactly when the worktree could be read")
		now.want("process_state", run.State != Disconnected || run.Now.Process != "" && run.Now.Process != Matches,
			"the reason for which the run was disconnected")
	})
	f.each("checkpoints", func(_ int, f fields) {
		f.gitIDs("change_identity")
		f.words(MaxText, "command")
		f.hashes("stdout_sha256", "stderr_sha256", "receipt_id")
		f.amounts("duration_ms")
		f.times("recorded_at")
	})
	f.each("closures", func(i int, f fields) {
		closure := it.Closures[i]
		f.gitIDs("revision", "change_identity")
		f.words(MaxText, "goal", "reason")
		f.words(MaxName, "by")
		f.times("decided_at")
		f.want("disposition", closure.Disposition.Valid(), "one of the four dispositions")
		f.want("criteria", closure.Criteria != nil && len(closure.Criteria) <= MaxCriteria, "a short list")
		f.each("evidence", func(_ int, f fields) { f.oneOf("kind", "checkpoint", "receipt", "record") })
	})
}

func (f fields) performance(p Performance) {
	f.words(MaxName, "name")
	f.gitIDs("revision", "change_identity")
	f.hashes("fixture_sha256", "fixture_now")
	f.times("recorded_at")
	f.want("timing", (p.Timing == nil) != (p.Sizes == nil), "given exactly when sizes is not")
	f.each("sizes", func(_ int, f fields) { f.amounts("bytes", "files") })
	if p.Timing != nil {
		timing := f.in("timing")
		timing.amounts("cold_ms", "errors")
		timing.want("samples", len(p.Timing.Warm) == p.Policy.Samples && p.Policy.Samples > 0, "as many as the policy says")
		timing.each("samples", func(_ int, f fields) { f.amounts("wall_ms", "cpu_ms", "peak_rss_bytes") })
	}
}

func (f fields) calibration(c *Calibration) {
	f.hashes("observations_now")
	f.want("policy", c.Policy == calibrationPolicy, calibrationPolicy)
	f.each("observations", func(i int, f fields) {
		o := c.Observations[i]
		f.in("source").oneOf("kind", "receipt", "record", "closure")
		f.oneOf("outcome", string(Success), string(Failure))
		f.want("outcome", o.Outcome != "" || o.After == nil && o.Excluded != "", "given unless the source was excluded")
		f.oneOf("excluded", string(ExcludedInvalid), string(ExcludedDirty), string(ExcludedNoConfidence), string(ExcludedWaived),
			string(ExcludedUnknownCommit), string(ExcludedFirstCommit), string(ExcludedUnchanged))
		for _, key := range []string{"before", "after"} {
			snapshot := f.in(key)
			snapshot.gitIDs("commit")
			snapshot.amounts("files", "bytes", "languages", "manifests", "test_files")
			snapshot.want("test_files", snapshot.at.Get("test_files").Float() <= min(snapshot.at.Get("files").Float(), maxCount), "among the files")
		}
	})
}

package receipt

// result is what came of all the attempts at one test.
type result struct {
	last       *Attempt
	first      int        // the position of the first attempt
	attempts   int        // how many there were
	signatures []string   // of those with the status "failed"
	troubled   []*Attempt // those that timed out or broke

	timedOut, rechecked, outOfOrder bool
}

func (t *result) add(position int, a *Attempt) {
	if t.last == nil {
		t.first = position
	}
	t.last = a
	t.attempts++
	if a.Status == TestFailed && a.FailureSignature != nil {
		t.signatures = append(t.signatures, *a.FailureSignature)
	}
	if a.Status == TestTimedOut || a.Status == TestBroken {
		t.troubled = append(t.troubled, a)
	}
	t.timedOut = t.timedOut || a.Status == TestTimedOut
	t.outOfOrder = t.outOfOrder || t.rechecked && a.Phase == Primary
	t.rechecked = t.rechecked || a.Phase == Recheck
}

func (t *result) everFailed() bool { return len(t.signatures) > 0 || t.timedOut }

// signature says why the last attempt failed. Only a timeout may lack one.
func (t *result) signature() string {
	if t.last.FailureSignature == nil {
		return "timeout:" + t.last.TestID
	}
	return *t.last.FailureSignature
}

func (r *Receipt) resultsByID() map[string]*result {
	byID := make(map[string]*result, len(r.results))
	for i := range r.results {
		byID[r.Selection.Tests[i].ID] = &r.results[i]
	}
	return byID
}

// testsWhere lists the ids of the tests whose result meets a condition.
func (r *Receipt) testsWhere(holds func(*result) bool) (ids []string) {
	for i := range r.results {
		if holds(&r.results[i]) {
			ids = append(ids, r.Selection.Tests[i].ID)
		}
	}
	return ids
}

// recovered is the format's notion of a pass on a retry, which overlooks timeouts.
func (t *result) recovered() bool { return t.last.Status == TestPassed && len(t.signatures) > 0 }

func (t *result) afterRetry() bool { return t.last.Status == TestPassed && t.everFailed() }

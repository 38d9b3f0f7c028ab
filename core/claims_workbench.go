package core

import (
	"fmt"
	"strconv"

	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/journal"
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/record"
)

func (x *claimIndex) addWorkbench(export *journal.Export, checkout string) {
	if export == nil {
		return
	}
	about := func(id string) subject { return x.about(aboutWorkbench, id, "/workbench/") }
	labelled := func(id string, label journal.Label) subject {
		s := about(id)
		if !label.Stale {
			s.status("label", string(record.Current))
			return s
		}
		s.status("label", string(record.Stale))
		s.say("reason", label.StaleReason)
		return s
	}
	closed := 0
	for _, item := range export.Items {
		about(item.ID).status("state", item.State)
		if item.State == "closed" {
			closed++
		}
		for _, run := range item.Runs {
			labelled(run.ID, run.Label).say("state", string(run.State))
		}
		for _, checkpoint := range item.Checkpoints {
			result := receipt.Failed
			if checkpoint.Passed() {
				result = receipt.Passed
			}
			labelled(checkpoint.ID, checkpoint.Label).status("result", string(result))
		}
		for _, closure := range item.Closures {
			labelled(closure.ID, closure.Label).status("disposition", string(closure.Disposition))
		}
	}
	summary := fmt.Sprintf("A person has closed %d of %s", closed, text.Count(len(export.Items), "work item", "work items"))
	if export.OmittedItems > 0 {
		summary += "; " + text.Count(export.OmittedItems, "more was", "more were") + " left out of the export"
	}
	whole := export.LabelAt(checkout)
	if checkout == "" {
		whole = journal.Label{Stale: true, StaleReason: "the checkout's change identity is not known, so it may have moved"}
	}
	labelled("", whole).say("summary", summary+".")

	if calibration := export.Calibration; calibration != nil {
		s := labelled(calibration.ID, calibration.Label)
		for _, feature := range calibration.Features {
			addFeature(s, feature)
		}
	}
	for _, measured := range export.Performance {
		s := labelled(measured.ID, measured.Label)
		if t := measured.Timing; t != nil {
			ms := receipt.WallMS.Format
			s.say("timing", fmt.Sprintf("cold %s; of %d warm, p50 %s, p95 %s, maximum %s; %s",
				ms(t.ColdMS), len(t.Warm), ms(t.P50MS), ms(t.P95MS), ms(t.MaxMS), text.Count(t.Errors, "error", "errors")))
			s.say("cost", "CPU "+formatOr(receipt.CPUMS, t.CPUMS, "not measured")+"; peak memory "+formatOr(receipt.PeakRSSBytes, t.PeakRSSBytes, "not measured"))
		}
		for i, size := range measured.Sizes {
			s.say("size/"+strconv.Itoa(i), size.Label+": "+receipt.PeakRSSBytes.Format(float64(size.Bytes))+" in "+text.Count(int(size.Files), "file", "files"))
		}
	}
}

func addFeature(s subject, feature journal.Feature) {
	s.status(feature.Name+"/state", feature.State)
	s.add(Claim{Key: feature.Name + "/direction", Text: statusClaim("", feature.Direction).Text})
	s.say(feature.Name+"/failures", fmt.Sprintf("%d of %d", feature.Failures, feature.Outcomes))
	interval := "none"
	if feature.Interval != nil {
		interval = fmt.Sprintf("%.4f to %.4f", feature.Interval.Low, feature.Interval.High)
	}
	s.say(feature.Name+"/interval", interval)
}

package proc

import (
	"maps"
	"os"
	"time"
)

// Coverage says how much of the tree a figure covers, in a receipt's words.
type Coverage string

// A figure is Partial when part of the tree is known to have escaped it, or when
// the command ended before it could be sampled properly.
const (
	Complete Coverage = "complete"
	Partial  Coverage = "partial"
	Missing  Coverage = "missing"
)

// Usage is what a whole tree used. What was not measured is nil.
//
// CPU is the system's own account. The peaks are sampled every SampleInterval,
// so even with complete coverage they can miss something briefer.
type Usage struct {
	CPU           *time.Duration
	PeakRSS       *int64 // bytes, summed over the processes alive at one moment
	PeakProcesses *int

	CPUCoverage, RSSCoverage, TreeCoverage Coverage
}

// stopGrace is how long a process has to end before it is killed.
const stopGrace = 2 * time.Second

// process is one look at a running process.
type process struct {
	pid, parent, group int
	start              int64         // in the system's own unit; tells apart two holders of one pid
	cpu                time.Duration // with that of the children it has waited for
	rss                int64
}

// tree follows a process, its descendants and the members of its group.
type tree struct {
	root      int
	group     group
	members   map[int]process
	strangers map[int]bool // looked at once, which is what keeps sampling cheap
	// orphanCPU is the last figure seen for each process that lost its parent,
	// and whose time will therefore never reach the root's account.
	orphanCPU map[int]time.Duration

	samples, peakProcesses int
	peakRSS                int64
	blind                  bool
}

func watch(root int) *tree {
	t := &tree{root: root, group: groupOf(root), members: map[int]process{}, orphanCPU: map[int]time.Duration{}}
	if p, alive := inspect(root); alive {
		t.members[root] = p
	}
	return t
}

func (t *tree) sample() {
	if !t.refresh() {
		t.blind = true
		return
	}
	var rss int64
	for pid, p := range t.members {
		rss += p.rss
		if _, parented := t.members[p.parent]; !parented && pid != t.root {
			t.orphanCPU[pid] = p.cpu
		}
	}
	if _, running := t.members[t.root]; running {
		t.samples++
	}
	t.peakRSS, t.peakProcesses = max(t.peakRSS, rss), max(t.peakProcesses, len(t.members))
}

func (t *tree) refresh() bool {
	pids, err := listProcesses()
	if err != nil {
		return false
	}
	members, strangers := map[int]process{}, make(map[int]bool, len(pids))
	unknown := map[int]process{}
	for _, pid := range pids {
		if t.strangers[pid] {
			strangers[pid] = true
			continue
		}
		p, alive := inspect(pid)
		if known, ok := t.members[pid]; alive && (ok && known.start == p.start || p.group == t.root) {
			members[pid] = p
		} else if alive {
			unknown[pid] = p
		}
	}
	// Pids wrap around, so a child may be listed before its parent.
	for before := -1; before != len(members); {
		before = len(members)
		maps.DeleteFunc(unknown, func(pid int, p process) bool {
			parent, ours := members[p.parent]
			if ours = ours && parent.start <= p.start; ours {
				members[pid] = p
			}
			return ours
		})
	}
	for pid := range unknown {
		strangers[pid] = true
	}
	t.members, t.strangers = members, strangers
	return true
}

// stop asks the process group to end, then kills it, and returns how many
// processes it found. With daemons, descendants outside the group go too.
func (t *tree) stop(daemons bool) int {
	targets := func() (found []process) {
		t.sample()
		for _, p := range t.members {
			if daemons || t.group.holds(p) {
				found = append(found, p)
			}
		}
		return found
	}
	left := targets()
	count := len(left)
	for _, force := range []bool{false, true} {
		// An empty group's id is free for another to take.
		if len(left) == 0 && !t.blind {
			break
		}
		t.group.signal(left, force)
		for deadline := time.Now().Add(stopGrace); len(left) > 0 && time.Now().Before(deadline); left = targets() {
			time.Sleep(5 * time.Millisecond)
		}
	}
	return count
}

func (t *tree) usage(root *os.ProcessState) Usage {
	usage := Usage{CPUCoverage: Complete, RSSCoverage: Missing, TreeCoverage: Missing}
	cpu, largest, countsOrphans := t.group.account(root)
	if !countsOrphans {
		for _, lost := range t.orphanCPU {
			cpu, usage.CPUCoverage = cpu+lost, Partial
		}
	}
	usage.CPU = &cpu

	sampled := Complete
	if t.blind || t.samples < 2 { // the first look comes before the command has done anything
		sampled = Partial
	}
	if t.peakProcesses > 0 {
		usage.PeakProcesses, usage.TreeCoverage = &t.peakProcesses, sampled
	}
	if peak := max(t.peakRSS, largest); peak > 0 {
		usage.PeakRSS, usage.RSSCoverage = &peak, sampled
	}
	return usage
}

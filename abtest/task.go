package abtest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/repick/repick/internal/stats"
	"github.com/repick/repick/trace"
)

// An arm is one run, by task.
type arm struct {
	side    Side
	id      string
	tasks   []*task // by signature
	agents  []string
	offered map[string]bool
	blocked []string
	export  bool // every attempt with calls comes from an export
	// noFailuresListed says that its outcomes come from a list of successes.
	noFailuresListed bool
}

// A task is all of one run's attempts at one task.
type task struct {
	sig      string
	attempts []*trace.Attempt
	// pick is the first decision, or over several attempts the most common one.
	pick string
	// used holds every tool that the attempts ran, in lower case.
	used map[string]bool
	// values holds, for each measure, a value for each attempt that has one.
	values map[Metric][]float64
}

// A pair is a task that both runs have.
type pair struct {
	baseline, candidate *task
	verdict             TaskVerdict
}

func (p pair) on(side Side) *task {
	if side == Baseline {
		return p.baseline
	}
	return p.candidate
}

func newArm(side Side, run *trace.Run, g gauge) *arm {
	a := &arm{side: side, id: cmp.Or(run.ID, string(side)), export: true, offered: map[string]bool{}, blocked: run.Blocked}
	a.noFailuresListed = saysSuccessesOnly(run)
	bySig, agents := map[string]*task{}, map[string]bool{}
	for i := range run.Attempts {
		attempt := &run.Attempts[i]
		sig := trace.Signature(attempt.Task)
		if bySig[sig] == nil {
			bySig[sig] = &task{sig: sig, used: map[string]bool{}, values: map[Metric][]float64{}}
		}
		bySig[sig].attempts = append(bySig[sig].attempts, attempt)
		for _, s := range attempt.Sessions {
			agents[s.Agent] = true
			for _, tool := range s.Offered {
				a.offered[tool] = true
			}
		}
		a.export = a.export && (len(attempt.Sessions) == 0 || attempt.IsExport())
	}
	delete(agents, "")
	a.agents = slices.Sorted(maps.Keys(agents))
	for _, sig := range slices.Sorted(maps.Keys(bySig)) {
		bySig[sig].summarise(g)
		a.tasks = append(a.tasks, bySig[sig])
	}
	return a
}

func (t *task) summarise(g gauge) {
	firsts := map[string]int{}
	for _, attempt := range t.attempts {
		first := ""
		for call := range attempt.Calls() {
			if !ran(call) {
				continue
			}
			t.used[strings.ToLower(pickOf(call))] = true
			for _, program := range call.Also {
				t.used[strings.ToLower(program)] = true
			}
			if call.Decision != nil && call.Decision.Fallback != "" {
				t.used[strings.ToLower(call.Decision.Fallback)] = true
			}
			if first == "" && !g.rules.Bookkeeping(call) {
				first = pickOf(call)
			}
		}
		if first != "" {
			firsts[first]++
		}
		for metric, value := range g.measure(attempt) {
			t.values[metric] = append(t.values[metric], value)
		}
	}
	t.pick = commonest(firsts)
	for _, values := range t.values {
		slices.Sort(values) // so that sums do not depend on the order of files
	}
}

func ran(call trace.Call) bool { return call.Status != trace.Denied && call.Status != trace.Cancelled }

func pickOf(call trace.Call) string { return cmp.Or(call.Pick, call.Tool) }

// mean returns the task's mean of a measure, or nil if no attempt has it.
func (t *task) mean(metric Metric) *float64 {
	values := t.values[metric]
	if len(values) == 0 {
		return nil
	}
	return new(stats.Mean(values))
}

// tieShare is the gap in time, as a share of the larger, that is still a tie.
// tieScore is the gap in score within which time decides.
const tieShare, tieScore = 0.05, 0.02

// slack keeps a gap that is exactly on a limit from falling over it by rounding.
const slack = 1e-9

func verdictOf(baseline, candidate *task) TaskVerdict {
	a, b := baseline.mean(result), candidate.mean(result)
	switch {
	case a == nil || b == nil || *a == 0 && *b == 0:
		return Inconclusive
	case *b-*a > tieScore+slack:
		return CandidateWins
	case *a-*b > tieScore+slack:
		return BaselineWins
	}
	switch a, b := baseline.mean(Seconds), candidate.mean(Seconds); {
	case a == nil || b == nil:
		return Inconclusive
	case *a-*b > *a*tieShare+slack:
		return CandidateWins
	case *b-*a > *b*tieShare+slack:
		return BaselineWins
	}
	return Tie
}

package abtest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/repick/repick/capability"
	"github.com/repick/repick/trace"
)

// Options change a comparison. nil means the defaults.
type Options struct {
	// Strict blames a tool only on strong evidence, between exports too.
	Strict bool
	// Rules sort calls into classes (the built-in ones).
	Rules *capability.Rules
}

// A comparison is a report in the making.
type comparison struct {
	*Report
	opts                Options
	baseline, candidate *arm
	pairs               []pair
}

// Compare compares two runs. It is an error if either has no attempts. Runs
// without a task in common give a report with no pairs.
func Compare(baseline, candidate *trace.Run, opts *Options) (*Report, error) {
	c := &comparison{opts: *cmp.Or(opts, &Options{})}
	for _, run := range []*trace.Run{baseline, candidate} {
		if run == nil {
			return nil, errors.New("two runs are needed")
		}
		if len(run.Attempts) == 0 {
			return nil, fmt.Errorf("run %q has no tasks to compare", run.ID)
		}
	}
	c.baseline, c.candidate = newArm(Baseline, baseline, c.opts.Rules), newArm(Candidate, candidate, c.opts.Rules)
	c.Report = &Report{BaselineRun: c.baseline.id, CandidateRun: c.candidate.id, Blamed: []Blame{}, Warnings: []Warning{}}
	c.match()
	c.listTasks()
	c.listTools()
	c.listUse()
	c.listRemoved()
	c.blame()
	c.warn()
	return c.Report, nil
}

func (c *comparison) arms() []*arm { return []*arm{c.baseline, c.candidate} }

func (c *comparison) match() {
	theirs := map[string]*task{}
	for _, t := range c.candidate.tasks {
		theirs[t.sig] = t
	}
	matched := map[*task]bool{}
	for _, t := range c.baseline.tasks {
		if other := theirs[t.sig]; other != nil {
			c.pairs = append(c.pairs, pair{baseline: t, candidate: other, verdict: verdictOf(t, other)})
			matched[t], matched[other] = true, true
		}
	}
	alone := func(a *arm) []string {
		sigs := []string{}
		for _, t := range a.tasks {
			if !matched[t] {
				sigs = append(sigs, t.sig)
			}
		}
		return sigs
	}
	c.Pairs, c.Unmatched = len(c.pairs), Unmatched{alone(c.baseline), alone(c.candidate)}
}

func (c *comparison) listTasks() {
	c.PerTask = make([]TaskRow, len(c.pairs))
	for i, p := range c.pairs {
		c.PerTask[i] = TaskRow{
			Task: p.baseline.sig, BaselineTool: p.baseline.pick, CandidateTool: p.candidate.pick,
			DeltaSeconds: p.delta(Seconds), DeltaResolved: p.delta(result), Verdict: p.verdict,
			Baseline: p.baseline.means(), Candidate: p.candidate.means(),
			Notes: slices.Concat(p.baseline.detours(c.baseline.id), p.candidate.detours(c.candidate.id)),
		}
	}
}

func (p pair) delta(metric Metric) *float64 {
	a, b := p.baseline.mean(metric), p.candidate.mean(metric)
	if a == nil || b == nil {
		return nil
	}
	return new(*b - *a)
}

func (t *task) means() map[Metric]float64 {
	means := map[Metric]float64{}
	for metric := range t.values {
		if metric != result {
			means[metric] = *t.mean(metric)
		}
	}
	return means
}

// detours says where an export's steps were retried or fell back.
func (t *task) detours(run string) []string {
	var notes []string
	for _, attempt := range t.attempts {
		for call := range attempt.Calls() {
			d := cmp.Or(call.Decision, &trace.Decision{})
			if d.Retried {
				notes = append(notes, fmt.Sprintf("%s retried %s at step %d", run, pickOf(call), d.Step))
			}
			if d.Fallback != "" {
				notes = append(notes, fmt.Sprintf("%s fell back from %s to %s at step %d", run, pickOf(call), d.Fallback, d.Step))
			}
		}
	}
	return notes
}

package abtest

import (
	"fmt"
	"math"
	"slices"

	"github.com/repick/repick/internal/stats"
	"github.com/repick/repick/internal/words"
)

// A CheckVerdict is the answer to "is the candidate no worse?".
type CheckVerdict string

// The answers.
const (
	Pass      CheckVerdict = "pass" // shown to be no worse than the tolerance
	Fail      CheckVerdict = "fail" // not that, and shown to be worse
	Undecided CheckVerdict = "undecided"
)

// A Check is the result of [Report.Check].
type Check struct {
	Metric    Metric       `json:"metric"`
	Tolerance float64      `json:"tolerance"`
	Verdict   CheckVerdict `json:"verdict"`
	Reason    string       `json:"reason"`
	// TasksNeeded is about how many tasks in all would decide, or 0.
	TasksNeeded int `json:"tasks_needed,omitempty"`
}

// Check asks whether the candidate is no worse on a metric, tested alone. The
// tolerance is in points of outcome or score (0.05 is five points), and a
// share of the baseline for the rest. Assumed outcomes cannot pass.
//
// A report that was decoded from its whole JSON gives the same answer.
func (r *Report) Check(metric Metric, tolerance float64) (*Check, error) {
	if err := metric.check(); err != nil {
		return nil, err
	}
	if len(r.PerTask) != r.Pairs {
		return nil, fmt.Errorf("the report lists %d of its %s; a check needs them all", len(r.PerTask), words.Count(r.Pairs, "paired task"))
	}
	if metric == Outcome && !r.statesOutcomes() {
		metric = r.resultMetric()
	}
	inPoints := metric.inPoints()
	if !(tolerance >= 0) || math.IsInf(tolerance, 0) {
		return nil, fmt.Errorf("the tolerance is %v; it must be a share such as 0.05", tolerance)
	}
	if inPoints && tolerance >= 1 {
		return nil, fmt.Errorf("a tolerance on %s must be under 100 points, or anything would pass; 5 points are 5%% or 0.05", metric)
	}
	c := &Check{Metric: metric, Tolerance: tolerance, Verdict: Undecided}
	gain, test := r.gain(metric)
	if inPoints && r.warned(WarnSuccessesOnly) {
		c.Reason = "a run lists only the tasks that it solved; give its failures too"
		return c, nil
	}
	if test == nil {
		c.Reason = fmt.Sprintf("no paired task has a recorded %s on both sides", metric)
		return c, nil
	}
	evidence := r.evidenceOn(metric, tolerance)
	worst, bounded := r.worstCase(metric, evidence)
	limit := func(x float64) string {
		if inPoints {
			return words.Number(100*x) + " points"
		}
		return words.Number(100*x) + "%"
	}
	assumed := inPoints && r.warned(WarnAssumedOutcomes)
	// A time or a cost has no worst value to put in the place of a missing one.
	gappy := !inPoints && float64(evidence.missing) > tolerance*float64(evidence.missing+len(evidence.gains))
	stopped := !inPoints && r.extraCutOffs() > tolerance*float64(len(r.PerTask))+slack
	switch {
	case bounded && worst <= tolerance && !assumed && !gappy && !stopped:
		c.Verdict, c.Reason = Pass, fmt.Sprintf("the candidate is no more than %s worse on %s", limit(tolerance), metric)
		if result := r.resultMetric(); metric != result && r.Better(result) == Baseline {
			c.Reason += fmt.Sprintf(", but it is worse on %s, which this check does not cover", result)
		}
		if n := len(r.Unmatched.Baseline); n > 0 {
			c.Reason += fmt.Sprintf("; this leaves out %s that only the baseline attempted", words.Count(n, "task"))
		}
	case gain < 0 && test.P <= stats.Alpha:
		c.Verdict, c.Reason = Fail, fmt.Sprintf("the candidate is worse on %s (%s)", metric, words.PValue(test.P))
		if metric == Seconds && r.warned(WarnModelWait) {
			c.Reason += ", which may be the model's speed"
		}
	case assumed:
		c.Reason = "assumed outcomes cannot pass a check"
	case gappy:
		c.Reason = fmt.Sprintf("the candidate has no %s for %s that the baseline has it for", metric, words.Count(evidence.missing, "task"))
	case stopped:
		c.Reason = fmt.Sprintf("the candidate stopped early more often than the baseline, so its figure for %s is too low", metric)
	default:
		c.Reason = fmt.Sprintf("%s cannot bound the difference in %s", words.Count(len(evidence.gains), "task"), metric)
		if bounded {
			c.Reason = fmt.Sprintf("the candidate may be up to %s worse on %s, and %s is allowed", limit(worst), metric, limit(tolerance))
		}
		if evidence.lost > 0 {
			c.Reason += fmt.Sprintf("; its attempts without a recorded %s count as failed, so give those first", metric)
		} else if c.TasksNeeded = evidence.needed(tolerance, inPoints); c.TasksNeeded > 0 {
			c.Reason += fmt.Sprintf("; it would take about %d tasks to tell", c.TasksNeeded)
		}
	}
	return c, nil
}

// statesOutcomes reports whether either side has an outcome for a paired task.
// A score cannot then answer for it.
func (r *Report) statesOutcomes() bool {
	return slices.ContainsFunc(r.PerTask, func(row TaskRow) bool {
		_, a := row.Baseline[Outcome]
		_, b := row.Candidate[Outcome]
		return a || b
	})
}

func (m Metric) check() error {
	if slices.Contains(Metrics(), m) {
		return nil
	}
	var names []string
	for _, metric := range Metrics() {
		names = append(names, string(metric))
	}
	return fmt.Errorf("unknown metric %q; the metrics are %s", m, words.List(names, len(names)))
}

func (r *Report) warned(code WarningCode) bool {
	return slices.ContainsFunc(r.Warnings, func(w Warning) bool { return w.Code == code })
}

// evidence is what the tasks say about one metric.
type evidence struct {
	gains []float64 // the candidate's advantage in each task
	spare []float64 // the same with the tolerance added
	// missing counts the tasks for which only the baseline has the metric. An
	// attempt that crashed leaves no outcome, so lost sums what the candidate
	// would lose if all such attempts had failed.
	missing int
	lost    float64
}

func (r *Report) evidenceOn(metric Metric, tolerance float64) evidence {
	var e evidence
	for _, row := range r.PerTask {
		a, hasA := row.Baseline[metric]
		b, hasB := row.Candidate[metric]
		switch inPoints := metric.inPoints(); {
		case hasA && hasB && inPoints:
			e.gains, e.spare = append(e.gains, b-a), append(e.spare, b-a+tolerance)
			e.lost += b * row.CandidateUnknown[metric]
		case hasA && hasB:
			e.gains, e.spare = append(e.gains, a-b), append(e.spare, a*(1+tolerance)-b)
		case hasA && inPoints:
			e.missing, e.lost = e.missing+1, e.lost+a
		case hasA:
			e.missing++
		}
	}
	return e
}

// worstCase returns by how much the candidate may be worse.
func (r *Report) worstCase(metric Metric, e evidence) (worst float64, bounded bool) {
	n := float64(len(e.gains))
	withMissing := func(low float64) float64 { return (e.lost - low*n) / (n + float64(e.missing)) }
	switch m := r.Metrics[metric]; {
	case metric == Outcome:
		return withMissing(r.Outcome.Low), true
	case metric == Score && r.ScoreFloor != nil:
		return withMissing(*r.ScoreFloor), true
	case metric == Score, len(e.gains) < fewest && !m.WithinTasks:
	case e.differing() < fewest && !m.WithinTasks:
		// Too few tasks differ for the test to see anything, and the next ones might.
		_, losses := gainsAndLosses(e.gains)
		low, _ := stats.Tango(0, 0, n)
		if losses == 0 {
			return -low, true
		}
		if m.ChangeHigh != nil {
			return -low + max(*m.ChangeHigh, losses/(m.Baseline*n)), true
		}
	case m.ChangeHigh != nil && e.differing() > 0:
		return *m.ChangeHigh, true
	}
	return 0, false
}

func (e evidence) differing() int {
	return len(slices.DeleteFunc(slices.Clone(e.gains), func(gain float64) bool { return gain == 0 }))
}

// needed estimates the tasks that would bring a pass or a failure, whichever comes first.
func (e evidence) needed(tolerance float64, inPoints bool) int {
	pass, fail := 0, 0
	if stats.Mean(e.spare) > 0 {
		pass = stats.TasksNeeded(e.spare, 0, 1)
		if inPoints || e.differing() == 0 {
			// Rare losses must be ruled out too, within what the tolerance leaves.
			margin := tolerance
			if inPoints {
				margin = stats.Mean(e.spare)
			}
			pass = max(pass, stats.TasksToBound(margin))
		}
	}
	if stats.Mean(e.gains) < 0 {
		fail = stats.TasksNeeded(e.gains, 0, 1)
	}
	if pass == 0 || fail > 0 && fail < pass {
		return fail
	}
	return pass
}

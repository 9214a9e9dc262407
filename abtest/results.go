package abtest

import (
	"math"
	"slices"

	"github.com/repick/repick/internal/stats"
)

// An OutcomeResult compares yes/no outcomes. With repeated attempts a task
// counts by the share of its attempts that resolved it.
type OutcomeResult struct {
	Pairs int `json:"pairs"`
	// Baseline and Candidate count the tasks resolved.
	Baseline      float64 `json:"baseline"`
	Candidate     float64 `json:"candidate"`
	OnlyBaseline  float64 `json:"only_baseline"`
	OnlyCandidate float64 `json:"only_candidate"`
	// Low and High are the 95% interval of the difference in rate. It may exclude
	// zero when the exact test, which decides, does not.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	Test
}

// A Result compares one metric.
type Result struct {
	Pairs int `json:"pairs"`
	// Baseline and Candidate are means for a task.
	Baseline  float64 `json:"baseline"`
	Candidate float64 `json:"candidate"`
	// Low and High are the 95% interval of the difference.
	Low  *float64 `json:"low,omitempty"`
	High *float64 `json:"high,omitempty"`
	// Change is the difference as a share of the baseline, with its own interval.
	Change     *float64 `json:"change,omitempty"`
	ChangeLow  *float64 `json:"change_low,omitempty"`
	ChangeHigh *float64 `json:"change_high,omitempty"`
	Test
}

// A Test says whether a difference is more than chance.
type Test struct {
	// P is uncorrected. Significant is corrected for the number of metrics,
	// except for the primary result, which is tested alone.
	P           float64 `json:"p"`
	Significant bool    `json:"significant"`
	// TasksNeeded is about how many tasks in all would settle a difference of the
	// size seen that is not significant. It is 0 where none is seen.
	TasksNeeded int `json:"tasks_needed,omitempty"`
	// WithinTasks says that there were too few tasks, and their repeated attempts
	// were compared instead. The result then holds for these tasks only.
	WithinTasks bool `json:"within_tasks,omitempty"`
}

// Metrics lists the metrics in the order of a report.
func Metrics() []Metric {
	return []Metric{Outcome, Score, Seconds, ToolSeconds, Tokens, OutputTokens, Cost, Calls, Failures}
}

// A sample is the pairs that have a metric on both sides.
type sample []stats.Pair

func sampleOf(pairs []pair, metric Metric) sample {
	var s sample
	for _, p := range pairs {
		if a, b := p.baseline.values[metric], p.candidate.values[metric]; len(a) > 0 && len(b) > 0 {
			s = append(s, stats.Pair{Baseline: a, Candidate: b})
		}
	}
	return s
}

func (s sample) withinTasks() bool {
	return len(s) < fewest && slices.ContainsFunc(s, func(p stats.Pair) bool { return len(p.Baseline)+len(p.Candidate) > 2 })
}

func (s sample) estimate() stats.Estimate {
	if s.withinTasks() {
		return stats.WithinTasks(s)
	}
	return stats.SignFlip(s)
}

func (s sample) sums() (baseline, candidate float64) {
	for _, p := range s {
		baseline, candidate = baseline+stats.Mean(p.Baseline), candidate+stats.Mean(p.Candidate)
	}
	return baseline, candidate
}

func (s sample) differences() []float64 {
	differences := make([]float64, len(s))
	for i, p := range s {
		differences[i] = stats.Mean(p.Candidate) - stats.Mean(p.Baseline)
	}
	return differences
}

func gainsAndLosses(differences []float64) (gains, losses float64) {
	for _, d := range differences {
		gains, losses = gains+max(d, 0), losses+max(-d, 0)
	}
	return gains, losses
}

// bounds returns the interval of a difference in values from 0 to 1 that
// allows for large losses which the sample happened to miss.
func (s sample) bounds() (low, high float64) {
	if s.withinTasks() {
		return stats.Newcombe(s)
	}
	gains, losses := gainsAndLosses(s.differences())
	return stats.Tango(gains, losses, float64(len(s)))
}

func (s sample) outcome() *OutcomeResult {
	o := &OutcomeResult{Pairs: len(s), Test: Test{WithinTasks: s.withinTasks()}}
	o.Baseline, o.Candidate = s.sums()
	o.OnlyCandidate, o.OnlyBaseline = gainsAndLosses(s.differences())
	o.Low, o.High = s.bounds()
	if o.WithinTasks || slices.ContainsFunc(s.differences(), func(d float64) bool { return d != math.Trunc(d) }) {
		o.P = s.estimate().P
	} else {
		o.P = stats.SignTest(int(o.OnlyBaseline), int(o.OnlyCandidate))
	}
	return o
}

func (s sample) result() *Result {
	e, n := s.estimate(), float64(len(s))
	a, b := s.sums()
	r := &Result{
		Pairs: len(s), Baseline: a / n, Candidate: b / n, Low: finite(e.Low), High: finite(e.High), Change: finite(b/a - 1),
		Test: Test{P: e.P, WithinTasks: s.withinTasks()},
	}
	if r.Change != nil && (e.RatioLow > 0 || !math.IsInf(e.RatioHigh, 0)) {
		r.ChangeLow, r.ChangeHigh = finite(e.RatioLow-1), finite(e.RatioHigh-1)
	}
	return r
}

func finite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}

// test compares every metric, and decides which differences are significant.
func (c *comparison) test() {
	c.Metrics = map[Metric]*Result{}
	tests, samples := map[Metric]*Test{}, map[Metric]sample{}
	for _, metric := range Metrics() {
		switch s := sampleOf(c.pairs, metric); {
		case len(s) == 0 || metric.inPoints() && c.warned(WarnSuccessesOnly):
		case metric == Outcome:
			c.Outcome = s.outcome()
			tests[metric], samples[metric] = &c.Outcome.Test, s
		default:
			c.Metrics[metric] = s.result()
			tests[metric], samples[metric] = &c.Metrics[metric].Test, s
		}
	}
	if c.Primary = c.opts.Primary; c.Primary == "" || c.Primary == Outcome {
		c.Primary = c.resultMetric()
	}
	var others []Metric
	var ps []float64
	for _, metric := range Metrics() {
		if t := tests[metric]; t != nil && metric == c.Primary {
			t.Significant = t.P <= stats.Alpha
		} else if t != nil {
			others, ps = append(others, metric), append(ps, t.P)
		}
	}
	for i, significant := range stats.Holm(ps) {
		tests[others[i]].Significant = significant
	}
	for metric, t := range tests {
		if shared := len(others); !t.Significant && len(samples[metric]) > 1 && !t.WithinTasks {
			if metric == c.Primary {
				shared = 1
			}
			t.TasksNeeded = stats.TasksNeeded(samples[metric].differences(), 0, shared)
		}
	}
	if s := samples[Score]; len(s) > 0 {
		low, _ := s.bounds()
		c.ScoreFloor = &low
	}
}

// resultMetric says which of the outcome and the score tells how tasks went.
func (r *Report) resultMetric() Metric {
	if r.Outcome == nil && r.Metrics[Score] != nil {
		return Score
	}
	return Outcome
}

// gain returns by how much the candidate is better on a metric, and its test,
// which is nil if the metric is not known.
func (r *Report) gain(metric Metric) (float64, *Test) {
	switch m := r.Metrics[metric]; {
	case metric == Outcome && r.Outcome != nil:
		return (r.Outcome.Candidate - r.Outcome.Baseline) / float64(r.Outcome.Pairs), &r.Outcome.Test
	case m == nil:
		return 0, nil
	case metric == Score:
		return m.Candidate - m.Baseline, &m.Test
	default:
		return m.Baseline - m.Candidate, &m.Test
	}
}

// Better returns the side that is significantly better on a metric, or "".
func (r *Report) Better(metric Metric) Side {
	return r.leader(metric, func(t *Test) bool { return t.Significant })
}

// ahead returns the side that is better on a metric tested alone, or "". Giving
// up is cheap and fast, so a guard against it does not wait for a corrected test.
func (r *Report) ahead(metric Metric) Side {
	return r.leader(metric, func(t *Test) bool { return t.P <= stats.Alpha })
}

// leader returns the side that gains on a metric, or "" unless its test shows that.
func (r *Report) leader(metric Metric, shows func(*Test) bool) Side {
	switch gain, t := r.gain(metric); {
	case t == nil || !shows(t):
		return ""
	case gain > 0:
		return Candidate
	}
	return Baseline
}

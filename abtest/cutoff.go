package abtest

// An attempt that was cut off did not finish its work, so its time, cost and
// counts are lower bounds. This file keeps them from passing for savings.

// cutOffShare returns the share of a task's attempts that stopped early.
func (t *task) cutOffShare() float64 {
	n := 0.0
	for _, a := range t.attempts {
		if a.Outcome.CutOff != "" {
			n++
		}
	}
	return n / float64(len(t.attempts))
}

// extraCutOffs returns in how many more tasks the candidate stopped early than the baseline.
func (r *Report) extraCutOffs() float64 {
	extra := 0.0
	for _, row := range r.PerTask {
		extra += row.DeltaCutOff
	}
	return extra
}

// savesByStopping reports whether the side that is better on a metric stopped
// early more often, and has most of its gain from those tasks.
func (r *Report) savesByStopping(metric Metric) bool {
	sign := map[Side]float64{Candidate: 1, Baseline: -1}[r.Better(metric)]
	if metric.inPoints() || sign*r.extraCutOffs() <= slack {
		return false
	}
	var all, stopped float64
	for _, row := range r.PerTask {
		a, hasA := row.Baseline[metric]
		b, hasB := row.Candidate[metric]
		if hasA && hasB {
			if all += a - b; sign*row.DeltaCutOff > 0 {
				stopped += a - b
			}
		}
	}
	return stopped/all > 0.5
}

// trulyBetter is [Report.Better], and "" for a gain that comes from stopping early.
func (r *Report) trulyBetter(metric Metric) Side {
	if r.savesByStopping(metric) {
		return ""
	}
	return r.Better(metric)
}

package decay

import (
	"math"
	"slices"
)

// explain makes the alert. It runs once for a class, over a bounded number of results.
func (s *series) explain(turn int, file string, cfg *settings) *Alert {
	n, successes := float64(s.N), float64(s.Successes)
	if baseline, saved := s.baseline(cfg); saved {
		weight := min(float64(baseline.N), savedWeight)
		n, successes = n+weight, successes+weight*baseline.Rate
	}
	alert := &Alert{Class: s.class, Turn: turn, File: file}
	// The onset is the failure that splits the results into the likeliest good
	// part and worse part.
	onset, best, good := 0, math.Inf(-1), 0.0
	for i, r := range slices.Backward(s.Recent) {
		if !r.Failed {
			good++
			continue
		}
		after := float64(len(s.Recent) - i)
		before, goodBefore := n-after, successes-good
		fit := likelihood(goodBefore, before) + likelihood(good, after)
		if poor := s.InWindow < int(cfg.MinRate*float64(cfg.Window)); before > 0 && (goodBefore/before <= good/after || poor && goodBefore/before < cfg.MinRate) {
			fit = likelihood(successes, n) // no drop at this point
		}
		if fit >= best-1e-9 {
			onset, best, alert.RateAfter, alert.RateBefore = i, fit, good/after, nil
			if before > 0 {
				alert.RateBefore = new(goodBefore / before)
			}
		}
	}
	alert.OnsetTurn, alert.Line = s.Recent[onset].Turn, s.Recent[onset].Line
	alert.name(s.Recent[onset:])
	return alert
}

// likelihood is the log-likelihood of results at their own rate.
func likelihood(successes, n float64) float64 {
	sum := 0.0
	for _, count := range []float64{successes, n - successes} {
		if count > 1e-9 {
			sum += count * math.Log(count/n)
		}
	}
	return sum
}

// name finds the tools that fail and that work among the results since the onset.
func (a *Alert) name(since []result) {
	failed, worked := map[string]int{}, map[string]int{}
	for _, r := range since {
		if !r.Failed {
			worked[r.Pick]++
			continue
		}
		a.Failures = append(a.Failures, Failure{Turn: r.Turn, Line: r.Line, Tool: r.Pick})
		if failed[r.Pick]++; a.Tool == "" || failed[r.Pick] > failed[a.Tool] {
			a.Tool = r.Pick
		}
	}
	for _, r := range since {
		if r.Pick != a.Tool && worked[r.Pick] > 4*failed[r.Pick] && worked[r.Pick] > worked[a.Working] {
			a.Working = r.Pick
		}
	}
}

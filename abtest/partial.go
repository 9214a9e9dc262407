package abtest

import (
	"slices"

	"github.com/repick/repick/trace"
)

// saysSuccessesOnly reports whether a run was read from a file that leaves failures out.
func saysSuccessesOnly(run *trace.Run) bool {
	return slices.ContainsFunc(run.Skipped, func(p trace.Problem) bool { return p.Kind == trace.SuccessesOnly })
}

// successesOnly reports whether a run seems to leave its failures out, as a
// leaderboard's list does. The pairs are then chosen by their outcome, and no
// test of it is valid. Where the run does not say that it came from such a list,
// the sign is a run without one failure that has gaps where they would be.
func (a *arm) successesOnly(unlisted int) bool {
	unknown, transcripts := 0, false
	for _, t := range a.tasks {
		switch values := t.values[result]; {
		case len(values) == 0:
			unknown++
		case values[0] < 1: // the lowest
			return false
		}
		transcripts = transcripts || slices.ContainsFunc(t.attempts, func(a *trace.Attempt) bool { return len(a.Sessions) > 0 })
	}
	// A few gaps are attempts that crashed, which a check allows for.
	manyGaps := unknown > 1 && 10*unknown > len(a.tasks)
	return unknown < len(a.tasks) && (a.noFailuresListed || manyGaps || !transcripts && unlisted > 0)
}

func (c *comparison) warnOfSuccessesOnly() {
	unlisted := map[Side]int{Baseline: len(c.Unmatched.Candidate), Candidate: len(c.Unmatched.Baseline)}
	for _, a := range c.arms() {
		if a.successesOnly(unlisted[a.side]) {
			c.warnf(WarnSuccessesOnly, "%s records no failure and seems to list only the tasks that it solved, so outcomes are not compared. "+
				"Give an outcome for every task that either run attempted.", a.id)
		}
	}
}

// unknownShare returns the share of a task's attempts that lack a measure.
func (t *task) unknownShare(metric Metric) float64 {
	return 1 - float64(len(t.values[metric]))/float64(len(t.attempts))
}

// unknownShares returns those of the outcome and the score that only some attempts have.
func (t *task) unknownShares() map[Metric]float64 {
	shares := map[Metric]float64{}
	for _, metric := range []Metric{Outcome, Score} {
		if share := t.unknownShare(metric); share > 0 && share < 1 {
			shares[metric] = share
		}
	}
	return shares
}

// gaps returns the share of each side's attempts at a task that have no
// outcome. A score stands in only where outcomes are not compared.
func (c *comparison) gaps(p pair) (baseline, candidate float64) {
	metric := result
	if c.Outcome != nil {
		metric = Outcome
	}
	return p.baseline.unknownShare(metric), p.candidate.unknownShare(metric)
}

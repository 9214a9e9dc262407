package abtest

import (
	"maps"
	"slices"

	"github.com/repick/repick/internal/stats"
)

// winner returns the side that won the pair, or "".
func (p pair) winner() Side {
	switch p.verdict {
	case BaselineWins:
		return Baseline
	case CandidateWins:
		return Candidate
	}
	return ""
}

func (c *comparison) listTools() {
	winners := map[*task]Side{}
	for _, p := range c.pairs {
		winners[p.baseline], winners[p.candidate] = p.winner(), p.winner()
	}
	c.Tools = []ToolRow{}
	for _, a := range c.arms() {
		byPick := map[string][]*task{}
		for _, t := range a.tasks {
			if t.pick != "" {
				byPick[t.pick] = append(byPick[t.pick], t)
			}
		}
		for _, pick := range slices.Sorted(maps.Keys(byPick)) {
			c.Tools = append(c.Tools, toolRow(pick, a, byPick[pick], winners))
		}
	}
}

func toolRow(pick string, a *arm, tasks []*task, winners map[*task]Side) ToolRow {
	row := ToolRow{Tool: pick, Run: a.id, Side: a.side, Picks: len(tasks)}
	known := func(metric Metric) []float64 {
		var means []float64
		for _, t := range tasks {
			if mean := t.mean(metric); mean != nil {
				means = append(means, *mean)
			}
		}
		return means
	}
	if results := known(result); len(results) > 0 {
		row.Resolved = new(stats.Sum(results))
	}
	if seconds := known(Seconds); len(seconds) > 0 {
		row.AvgSeconds = new(stats.Mean(seconds))
	}
	if tokens := known(Tokens); len(tokens) == len(tasks) {
		row.Tokens = new(stats.Sum(tokens))
	}
	for _, t := range tasks {
		switch winners[t] {
		case a.side:
			row.Wins++
		case a.side.other():
			row.Losses++
		}
	}
	switch {
	case row.Wins > row.Losses:
		row.Verdict = ToolWinner
	case row.Wins < row.Losses:
		row.Verdict = ToolLoser
	case row.Wins > 0:
		row.Verdict = ToolTie
	}
	return row
}

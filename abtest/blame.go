package abtest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/repick/repick/internal/stats"
	"github.com/repick/repick/internal/words"
)

// A record is the tasks that count for and against one tool. Spellings that
// differ in letter case are one tool, as they are to a policy.
type record struct {
	tool     string
	wins     int
	lost     []int // indexes of pairs
	lostOn   map[Side]int
	beatenBy map[string]int
}

func (c *comparison) blame() {
	exports := c.baseline.export && c.candidate.export
	if !c.baseline.export && !c.candidate.export && c.differentAgents() {
		return // their tools have different names, so neither ever uses the other's
	}
	records := c.records()
	ps := make([]float64, len(records))
	for i, r := range records {
		ps[i] = stats.SignTest(r.wins, len(r.lost))
	}
	for i, strong := range stats.Holm(ps) {
		switch r, net := records[i], len(records[i].lost)-records[i].wins; {
		case net > 0 && strong:
			c.convict(r, "strong", ps[i])
		case net > 0 && 3*net >= len(c.pairs) && exports && !c.opts.Strict:
			c.convict(r, "weak", ps[i])
		}
	}
	slices.SortStableFunc(c.Blamed, func(a, b Blame) int { return cmp.Compare(b.Losses-b.Wins, a.Losses-a.Wins) })
}

func (c *comparison) differentAgents() bool {
	return len(c.baseline.agents) > 0 && len(c.candidate.agents) > 0 && !slices.Equal(c.baseline.agents, c.candidate.agents)
}

func (c *comparison) records() []*record {
	byName := map[string]*record{}
	for i, p := range c.pairs {
		if p.difference(modelOf) != "" {
			continue // each model has its favourite tools, which would take the blame for it
		}
		for _, side := range []Side{Baseline, Candidate} {
			own, other := p.on(side), p.on(side.other())
			name := strings.ToLower(own.pick)
			// A side without calls shows no other way of doing the task.
			if p.winner() == "" || name == "" || other.used[name] || other.pick == "" {
				continue
			}
			r := byName[name]
			if r == nil {
				r = &record{tool: own.pick, lostOn: map[Side]int{}, beatenBy: map[string]int{}}
				byName[name] = r
			}
			if r.tool = min(r.tool, own.pick); p.winner() == side {
				r.wins++
				continue
			}
			r.lost = append(r.lost, i)
			r.lostOn[side]++
			r.beatenBy[other.pick]++
		}
	}
	records := make([]*record, 0, len(byName))
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		records = append(records, byName[name])
	}
	return records
}

func (c *comparison) convict(r *record, strength string, p float64) {
	blame := Blame{Tool: r.tool, Run: c.baseline.id, Strength: strength, Losses: len(r.lost), Wins: r.wins, P: p}
	if r.lostOn[Candidate] > r.lostOn[Baseline] {
		blame.Run = c.candidate.id
	}
	blame.Class, blame.Peers = c.peers(r.tool)
	// A winner that opened with cat is no reason to use cat in the place of pytest.
	for _, use := range c.Use {
		if use.Class != blame.Class && use.Class != "" && use.Class != "mcp" && blame.Class != "" && blame.Class != "mcp" {
			delete(r.beatenBy, use.Tool)
		}
	}
	blame.Instead = commonest(r.beatenBy)
	for _, i := range r.lost {
		row := &c.PerTask[i]
		row.Hint = fmt.Sprintf("block %s on %s", r.tool, row.Task)
		blame.Tasks = append(blame.Tasks, row.Task)
	}
	for i := range c.Tools {
		if row := &c.Tools[i]; strings.EqualFold(row.Tool, r.tool) && r.lostOn[row.Side] > 0 {
			row.Hint = fmt.Sprintf("block %s (lost %s)", r.tool, words.Count(r.lostOn[row.Side], "task"))
		}
	}
	c.Blamed = append(c.Blamed, blame)
}

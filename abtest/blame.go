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
	tool      string
	won, lost []bout
}

// A bout is one side's part in a paired task.
type bout struct {
	pair
	index int
	side  Side
}

func (r record) p() float64 { return stats.SignTest(len(r.won), len(r.lost)) }

// blame needs the tests, the warnings and the servers' verdicts, which it must not contradict.
func (c *comparison) blame() {
	if !c.baseline.export && !c.candidate.export && c.differentAgents() {
		return // their tools have different names, so neither ever uses the other's
	}
	counted := c.records()
	records := slices.Clone(counted)
	if c.warned(WarnModelWait) {
		for i, r := range records {
			records[i].won, records[i].lost = except(r.won, bout.byTime), except(r.lost, bout.byTime)
		}
	}
	suspected, strengths := c.strengths(counted), c.strengths(records)
	for i, strength := range strengths {
		if suspected[i] == "" && strength == "" {
			continue
		}
		// Each tool is tried again alone, so that sparing one makes no case against another.
		retried := slices.Clone(records)
		excuse := c.excuses(records[i])
		retried[i].lost = except(records[i].lost, func(b bout) bool { return excuse(b) != "" })
		if strength = c.strengths(retried)[i]; strength != "" {
			c.convict(retried[i], strength)
		} else {
			c.spare(counted[i], excuse)
		}
	}
	slices.SortStableFunc(c.Blamed, func(a, b Blame) int { return cmp.Compare(b.Losses-b.Wins, a.Losses-a.Wins) })
}

func except(bouts []bout, drop func(bout) bool) []bout {
	return slices.DeleteFunc(slices.Clone(bouts), drop)
}

// strengths returns how strong the case against each tool is, or "" for too weak to act on.
func (c *comparison) strengths(records []record) []Strength {
	ps, strengths := make([]float64, len(records)), make([]Strength, len(records))
	for i, r := range records {
		ps[i] = r.p()
	}
	for i, strong := range stats.Holm(ps) {
		switch net := len(records[i].lost) - len(records[i].won); {
		case net > 0 && strong:
			strengths[i] = Strong
		case net > 0 && 3*net >= len(c.pairs) && c.baseline.export && c.candidate.export && !c.opts.Strict:
			strengths[i] = Weak
		}
	}
	return strengths
}

func (c *comparison) differentAgents() bool {
	return len(c.baseline.agents) > 0 && len(c.candidate.agents) > 0 && !slices.Equal(c.baseline.agents, c.candidate.agents)
}

func (c *comparison) records() []record {
	byName := map[string]record{}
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
			if r.tool = min(cmp.Or(r.tool, own.pick), own.pick); p.winner() == side {
				r.won = append(r.won, bout{p, i, side})
			} else {
				r.lost = append(r.lost, bout{p, i, side})
			}
			byName[name] = r
		}
	}
	records := make([]record, 0, len(byName))
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		records = append(records, byName[name])
	}
	return records
}

// losses counts a tool's losses on each side, and names the run with the most.
func (c *comparison) losses(r record) (lostOn map[Side]int, run string) {
	lostOn = map[Side]int{}
	for _, b := range r.lost {
		lostOn[b.side]++
	}
	if lostOn[Candidate] > lostOn[Baseline] {
		return lostOn, c.candidate.id
	}
	return lostOn, c.baseline.id
}

func (c *comparison) convict(r record, strength Strength) {
	lostOn, run := c.losses(r)
	blame := Blame{Tool: r.tool, Run: run, Strength: strength, Losses: len(r.lost), Wins: len(r.won), P: r.p()}
	beatenBy := map[string]int{}
	for _, b := range r.lost {
		beatenBy[b.on(b.side.other()).pick]++
	}
	blame.Class, blame.Peers = c.peers(r.tool)
	// A winner that opened with cat is no reason to use cat in the place of pytest.
	for _, use := range c.Use {
		if use.Class != blame.Class && use.Class != "" && use.Class != "mcp" && blame.Class != "" && blame.Class != "mcp" {
			delete(beatenBy, use.Tool)
		}
	}
	blame.Instead = commonest(beatenBy)
	for _, b := range r.lost {
		row := &c.PerTask[b.index]
		row.Hint = fmt.Sprintf("block %s on %s", r.tool, row.Task)
		blame.Tasks = append(blame.Tasks, row.Task)
	}
	for i := range c.Tools {
		if row := &c.Tools[i]; strings.EqualFold(row.Tool, r.tool) && lostOn[row.Side] > 0 {
			row.Hint = fmt.Sprintf("block %s (lost %s)", r.tool, words.Count(lostOn[row.Side], "task"))
		}
	}
	c.Blamed = append(c.Blamed, blame)
}

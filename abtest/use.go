package abtest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/repick/repick/internal/glob"
	"github.com/repick/repick/internal/stats"
	"github.com/repick/repick/trace"
)

// A tally is a Use being counted.
type tally struct {
	Use
	latest  *task
	judged  int
	seconds []float64
	classes map[string]int
}

func (c *comparison) listUse() {
	c.Use = []Use{}
	for _, a := range c.arms() {
		tallies := map[string]*tally{}
		for _, t := range a.tasks {
			for _, attempt := range t.attempts {
				for call := range attempt.Calls() {
					pick := pickOf(call)
					if tallies[pick] == nil {
						tallies[pick] = &tally{Use: Use{Tool: pick, Run: a.id, Side: a.side}, classes: map[string]int{}}
					}
					tallies[pick].add(call, t, c.opts.Rules.Classify(call))
				}
			}
		}
		busiest := func(a, b *tally) int { return cmp.Or(cmp.Compare(b.Calls, a.Calls), cmp.Compare(a.Tool, b.Tool)) }
		for _, t := range slices.SortedFunc(maps.Values(tallies), busiest) {
			c.Use = append(c.Use, t.total())
		}
	}
}

func (t *tally) add(call trace.Call, in *task, class string) {
	t.Calls++
	t.classes[class]++
	if !ran(call) {
		t.Refused++
		return
	}
	if t.latest != in {
		t.Tasks, t.latest = t.Tasks+1, in
	}
	if call.Status.Rated() {
		t.judged++
	}
	if call.Status == trace.Failed {
		t.Failures++
	}
	if call.Seconds != nil {
		t.seconds = append(t.seconds, *call.Seconds)
	}
}

func (t *tally) total() Use {
	t.Class = commonest(t.classes)
	if t.judged > 0 {
		t.FailureRate = new(float64(t.Failures) / float64(t.judged))
	}
	if slices.Sort(t.seconds); len(t.seconds) > 0 {
		t.Seconds = new(stats.Sum(t.seconds))
	}
	return t.Use
}

// commonest returns the key with the highest count, the first by name among equals.
func commonest(counts map[string]int) string {
	best, most := "", 0
	for key, n := range counts {
		if n > most || n == most && key < best {
			best, most = key, n
		}
	}
	return best
}

func (c *comparison) listRemoved() {
	removed := map[string]string{}
	offered := map[string]bool{}
	for tool := range c.candidate.offered {
		offered[strings.ToLower(tool)] = true
	}
	for _, tool := range slices.Sorted(maps.Keys(c.baseline.offered)) {
		if len(offered) > 0 && !offered[strings.ToLower(tool)] {
			removed[strings.ToLower(tool)] = tool
		}
	}
	for _, tool := range c.candidate.blocked {
		removed[strings.ToLower(tool)] = tool
	}
	for _, pattern := range slices.Sorted(maps.Keys(removed)) {
		picks, calls := map[Side]int{}, map[Side]int{}
		for _, row := range c.Tools {
			if glob.Match(pattern, strings.ToLower(row.Tool)) {
				picks[row.Side] += row.Picks
			}
		}
		for _, use := range c.Use {
			if glob.Match(pattern, strings.ToLower(use.Tool)) {
				calls[use.Side] += use.Calls - use.Refused
			}
		}
		c.Removed = append(c.Removed, Removal{removed[pattern], picks[Baseline], picks[Candidate], calls[Baseline], calls[Candidate]})
	}
}

// peers returns a tool's class, and the tools that could take its place.
func (c *comparison) peers(tool string) (class string, peers []string) {
	classes := map[string]string{}
	for _, a := range c.arms() {
		for name := range a.offered {
			classes[name] = c.opts.Rules.Classify(trace.Call{Tool: name, Pick: name})
		}
	}
	for _, use := range c.Use {
		if use.Tasks > 0 {
			classes[use.Tool] = use.Class
		}
	}
	class, peers = classes[tool], []string{}
	for _, name := range slices.Sorted(maps.Keys(classes)) {
		if !strings.EqualFold(name, tool) && (class == "" || classes[name] == class) && !c.opts.Rules.Bookkeeping(trace.Call{Tool: name}) {
			peers = append(peers, name)
		}
	}
	return class, peers
}

package decay

import (
	"fmt"
	"slices"

	"github.com/repick/repick/internal/stats"
	"github.com/repick/repick/internal/words"
)

// doubts finds the success rates that look worse in sessions too few to test,
// as they are just after an update: the two 95% intervals do not overlap. Of
// groups in order it looks only at the newest, since no later ones speak for them.
func doubts(design stats.Design, measures []measure, groups []*group, ordered bool, found []Change) []Change {
	var all []Change
	for _, m := range measures {
		if m.metric != success {
			continue
		}
		for _, c := range slices.Backward(design.Contrasts) {
			newest := slices.ContainsFunc(design.Blocks, func(b stats.Range) bool { return b.End == c.To.End })
			said := func(o Change) bool {
				return o.Worse && o.Class == m.class && (o.At == c.To.First || ordered && c.To.Has(o.At))
			}
			if ordered && !newest || slices.ContainsFunc(found, said) || slices.ContainsFunc(all, said) {
				continue
			}
			from, to := sides(c, groups)
			before, after := m.present(from), m.present(to)
			if min(len(before), len(after)) >= leastSessions {
				continue
			}
			low, _, hasLow := stats.ClusteredInterval(before)
			if _, high, hasHigh := stats.ClusteredInterval(after); hasLow && hasHigh && high < low {
				change, _ := describe(stats.Finding{Contrast: c, Z: -1}, m, groups)
				all = append(all, change)
			}
		}
	}
	return all
}

// present returns the counts of the units that have the measure.
func (m measure) present(units []*unit) []stats.Cluster {
	return slices.DeleteFunc(m.each(units), func(c stats.Cluster) bool { return c.N == 0 })
}

// untested notes each block's newest group if it is too small to be compared alone.
func untested(blocks []stats.Range, groups []*group) []string {
	var notes []string
	for _, b := range blocks {
		if g := groups[b.End-1]; b.End-b.First > 1 && len(g.units) < leastSessions {
			notes = append(notes, fmt.Sprintf("the newest group, %s, has %s and needs %d to be compared on its own", g.name, words.Count(len(g.units), "session"), leastSessions))
		}
	}
	return notes
}

package decay

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/repick/repick/internal/stats"
)

// The metrics of a change.
const (
	success      = "success"
	readsPerEdit = "reads_per_edit"
	seconds      = "seconds"
	tokens       = "tokens"
	cost         = "cost"
)

// leastSessions is the fewest sessions on each side of a comparison. Fewer
// could not reach significance, and would only cost the others power.
const leastSessions = 5

// A measure is one thing that may change.
type measure struct{ metric, class string }

func (m measure) isRate() bool { return m.metric == success || m.metric == readsPerEdit }

// of returns a unit's counts, or for an amount a count of 1 with that amount.
// N is 0 where the unit does not have the measure.
func (m measure) of(u *unit) stats.Cluster {
	switch {
	case m.metric == readsPerEdit && u.edits > 0:
		return stats.Cluster{N: float64(u.reads + u.edits), Successes: float64(u.reads)}
	case m.metric == seconds && u.usage.Seconds != nil:
		return stats.Cluster{N: 1, Successes: *u.usage.Seconds}
	case m.metric == tokens && u.usage.Tokens != nil:
		return stats.Cluster{N: 1, Successes: float64(*u.usage.Tokens)}
	case m.metric == cost && u.usage.Cost != nil:
		return stats.Cluster{N: 1, Successes: *u.usage.Cost}
	}
	for _, t := range u.classes {
		if m.metric == success && t.class == m.class {
			return stats.Cluster{N: float64(t.n), Successes: float64(t.successes)}
		}
	}
	return stats.Cluster{}
}

func (m measure) each(units []*unit) []stats.Cluster {
	clusters := make([]stats.Cluster, len(units))
	for i, u := range units {
		clusters[i] = m.of(u)
	}
	return clusters
}

// over returns the figure that is shown for the units.
func (m measure) over(units []*unit) (float64, bool) {
	total := stats.Pool(m.each(units))
	switch {
	case total.N == 0:
		return 0, false
	case m.metric == success:
		return total.Rate(), true
	case m.metric == readsPerEdit:
		return total.Successes / (total.N - total.Successes), true
	}
	return amountOf(units, m.metric).Median, true
}

// compare tests every measure across the groups. Groups in order are compared
// each with the next, and all before a point with all after it; otherwise each
// group is compared with the rest.
func (h *History) compare(groups []*group, ordered bool) {
	groups = slices.DeleteFunc(slices.Clone(groups), func(g *group) bool { return g.line == unnamed })
	var units []*unit
	design := stats.Design{Least: leastSessions}
	classes := map[string]bool{}
	for first, i := 0, 0; i < len(groups); i++ {
		units, design.Sizes = append(units, groups[i].units...), append(design.Sizes, len(groups[i].units))
		if i+1 == len(groups) || groups[i+1].line != groups[i].line {
			design.Blocks = append(design.Blocks, stats.Range{First: first, End: i + 1})
			design.Contrasts = append(design.Contrasts, contrasts(first, i+1, ordered)...)
			first = i + 1
		}
	}
	for _, u := range units {
		for _, t := range u.classes {
			classes[t.class] = true
		}
	}
	measures := []measure{{metric: readsPerEdit}, {metric: seconds}, {metric: tokens}, {metric: cost}}
	for _, class := range slices.Backward(slices.Sorted(maps.Keys(classes))) {
		measures = slices.Insert(measures, 0, measure{success, class})
	}
	scores := make([][]float64, len(measures))
	for i, m := range measures {
		if m.isRate() {
			scores[i] = stats.RateScores(m.each(units))
		} else {
			scores[i] = stats.RankScores(m.each(units))
		}
	}
	findings, tests := design.Test(scores)
	for _, f := range distinct(findings) {
		// Two groups without an order mirror each other, so only the worse is named.
		if change, ok := describe(f, measures[f.Measure], groups); ok && (ordered || len(groups) > 2 || change.Worse) {
			h.Changes = append(h.Changes, change)
		}
	}
	h.Tests, h.Doubts = tests, doubts(design, measures, groups, ordered, h.Changes)
	if ordered && tests > 0 {
		h.Notes = append(h.Notes, untested(design.Blocks, groups)...)
	}
}

func contrasts(first, end int, ordered bool) []stats.Contrast {
	var all []stats.Contrast
	for i := first; i < end; i++ {
		own := stats.Range{First: i, End: i + 1}
		switch {
		case !ordered && end-first > 1:
			all = append(all, stats.Contrast{From: stats.Range{First: first, End: end}, To: own})
		case ordered && i > first:
			all = append(all, stats.Contrast{From: stats.Range{First: i - 1, End: i}, To: own})
			if end-first > 2 {
				all = append(all, stats.Contrast{From: stats.Range{First: first, End: i}, To: stats.Range{First: i, End: end}})
			}
		}
	}
	return all
}

// distinct drops the findings that are another view of a stronger one: those of
// the same measure and direction whose groups include the stronger one's point
// of change, or are included in a comparison that holds it.
func distinct(findings []stats.Finding) []stats.Finding {
	slices.SortStableFunc(findings, func(a, b stats.Finding) int {
		return cmp.Or(cmp.Compare(a.Measure, b.Measure), cmp.Compare(math.Abs(b.Z), math.Abs(a.Z)))
	})
	var kept []stats.Finding
	for _, f := range findings {
		if !slices.ContainsFunc(kept, func(k stats.Finding) bool {
			spans := f.From.End == f.To.First && f.From.First < k.To.First && k.To.First < f.To.End
			return k.Measure == f.Measure && spans && (k.Z > 0 == (f.Z > 0) || f.To.End-f.From.First > 2)
		}) {
			kept = append(kept, f)
		}
	}
	return kept
}

func sides(c stats.Contrast, groups []*group) (from, to []*unit) {
	for i, g := range groups {
		if c.To.Has(i) {
			to = append(to, g.units...)
		} else if c.From.Has(i) {
			from = append(from, g.units...)
		}
	}
	return from, to
}

// describe returns false if the figures to be shown do not move as the test says.
func describe(f stats.Finding, m measure, groups []*group) (Change, bool) {
	from, to := sides(f.Contrast, groups)
	name := func(r stats.Range) string {
		if r.End-r.First == 1 {
			return groups[r.First].name
		}
		return groups[r.First].name + " to " + groups[r.End-1].name
	}
	c := Change{Metric: m.metric, Class: m.class, From: name(f.From), To: name(f.To), At: f.To.First, P: f.P, Worse: f.Z < 0 == m.isRate()}
	if f.From.Has(f.To.First) {
		c.From = theOthers
	}
	c.Before, _ = m.over(from)
	c.After, _ = m.over(to)
	c.Files = m.extremes(to, stats.Pool(m.each(from)).Rate(), f.Z)
	return c, (c.After-c.Before)*f.Z > 0
}

// extremes returns the files of the units that lie furthest from a level, in the direction of sign.
func (m measure) extremes(units []*unit, level, sign float64) []string {
	const few = 5
	distance := func(u *unit) float64 { return (m.of(u).Successes - level*m.of(u).N) * sign }
	units = slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return m.of(u).N == 0 })
	slices.SortStableFunc(units, func(a, b *unit) int { return cmp.Compare(distance(b), distance(a)) })
	var files []string
	for _, u := range units[:min(len(units), few)] {
		files = append(files, u.file)
	}
	return files
}

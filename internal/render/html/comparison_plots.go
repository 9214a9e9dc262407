package html

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/repick/repick/abtest"
	"github.com/repick/repick/internal/render"
	"github.com/repick/repick/internal/words"
)

// A forest draws intervals against zero on one axis.
type forest struct {
	Rows        []forestRow
	Ticks       []label
	Zero        float64
	Left, Right string // what each direction means
}

type forestRow struct {
	render.Line
	Tone, Detail      string
	Primary, Partial  bool
	At, From, To      float64
	Known, Ranged     bool
	OpenLow, OpenHigh bool // the interval runs off the axis
}

func forests(r *abtest.Report) []forest {
	var all []forest
	for _, points := range []bool{true, false} {
		lines := slices.DeleteFunc(render.Lines(r), func(l render.Line) bool { return l.Points != points })
		if len(lines) == 0 {
			continue
		}
		reach := 0.02
		for _, l := range lines {
			for _, x := range []*float64{l.Estimate, l.Low, l.High} {
				if x != nil {
					reach = max(reach, min(max(*x, -*x), 1))
				}
			}
		}
		all = append(all, newForest(r, lines, linear(-reach, reach)))
	}
	return all
}

func newForest(r *abtest.Report, lines []render.Line, axis scale) forest {
	f, unit := forest{Zero: axis.at(0), Left: "better", Right: "worse"}, "%"
	if lines[0].Points {
		f.Left, f.Right, unit = "worse", "better", " pts"
	}
	for _, tick := range axis.ticks {
		text := words.Signed(words.Fixed(100*tick, 1)) + unit
		if tick == 0 {
			text = "0"
		}
		f.Ticks = append(f.Ticks, label{X: axis.at(tick), Text: text})
	}
	for _, l := range lines {
		row := forestRow{Line: l, Tone: sideTones[l.Better], Primary: l.Metric == r.Primary, Partial: l.Pairs < r.Pairs, Known: l.Estimate != nil, Ranged: l.Low != nil}
		if row.Known {
			row.At = axis.at(*l.Estimate)
		}
		if row.Ranged {
			high := *cmp.Or(l.High, new(axis.high+1))
			row.From, row.To, row.OpenLow, row.OpenHigh = axis.at(*l.Low), axis.at(high), *l.Low < axis.low, high > axis.high
		}
		if row.Detail = words.PValue(l.PValue); l.Why != "" {
			row.Detail += ", needs ~" + l.Why + " tasks"
		}
		f.Rows = append(f.Rows, row)
	}
	return f
}

func pairedPlots(r *abtest.Report) []plot {
	const mostSlopes = 40
	var plots []plot
	if o := r.Outcome; o != nil {
		plots = append(plots, outcomePlot(o))
	}
	for _, metric := range []abtest.Metric{abtest.Score, abtest.Seconds, abtest.Cost, abtest.Tokens, abtest.Calls, abtest.Failures} {
		var rows []abtest.TaskRow
		var values []float64
		for _, row := range r.PerTask {
			a, hasA := row.Baseline[metric]
			if b, hasB := row.Candidate[metric]; hasA && hasB {
				rows, values = append(rows, row), append(values, a, b)
			}
		}
		if len(rows) > 0 {
			plots = append(plots, pairedPlot(metric, rows, amounts(values), len(rows) <= mostSlopes))
		}
	}
	return plots
}

// outcomePlot draws who resolved how many tasks.
func outcomePlot(o *abtest.OutcomeResult) plot {
	p := plot{Title: "outcome", Note: "tasks resolved by"}
	both := o.Baseline - o.OnlyBaseline
	counts := []float64{both, o.OnlyBaseline, o.OnlyCandidate, float64(o.Pairs) - both - o.OnlyBaseline - o.OnlyCandidate}
	for i, name := range []string{"both", "the baseline only", "the candidate only", "neither"} {
		y := 0.8 - 0.27*float64(i)
		p.line(0, y, 1, y, "track", "")
		p.line(0, y, counts[i]/float64(o.Pairs), y, "bar "+[]string{quiet, bad, good, quiet}[i], "")
		p.label(0, y, "above", name)
		p.label(0, y, "left strong", words.Fixed(counts[i], 1))
	}
	return p
}

// pairedPlot draws a slope for each task, or for many a dot against the diagonal.
func pairedPlot(metric abtest.Metric, rows []abtest.TaskRow, s scale, slopes bool) plot {
	const left, right = 0.14, 0.86
	p, count := plot{Title: string(metric)}, map[string]int{}
	p.grid(s, render.Compact)
	for i, row := range rows {
		a, b, tone := row.Baseline[metric], row.Candidate[metric], quiet
		if a != b {
			tone = map[bool]string{true: good, false: bad}[b > a == (metric == abtest.Score)]
		}
		tip := fmt.Sprintf("%s: %s → %s", words.Short(row.Task, 80), render.Compact(a), render.Compact(b))
		switch count[tone]++; {
		case slopes:
			p.line(left, s.at(a), right, s.at(b), "slope "+tone, tip)
			p.dot(left, s.at(a), "baseline", tip)
			p.dot(right, s.at(b), "candidate", tip)
		case i%(1+len(rows)/mostRows) == 0:
			p.dot(s.at(a), s.at(b), "cloud "+tone, tip)
		}
	}
	p.Note = fmt.Sprintf("%d better, %d worse", count[good], count[bad])
	if slopes {
		p.label(left, 0, "below", "baseline")
		p.label(right, 0, "below", "candidate")
		return p
	}
	p.line(0, 0, 1, 1, "reference", "")
	p.Note += "; baseline →, candidate ↑"
	for _, tick := range s.ticks {
		p.label(s.at(tick), 0, "below", render.Compact(tick))
	}
	return p
}

type barRow struct {
	Tool string
	Bars [2]bar
}

type bar struct {
	Side, Text     string
	Length, Failed float64
}

func toolBars(r *abtest.Report) []barRow {
	const most = 12
	pairs, longest := render.UsePairs(r), 1
	for _, use := range r.Use {
		longest = max(longest, use.Calls)
	}
	var rows []barRow
	for _, pair := range pairs[:min(len(pairs), most)] {
		row := barRow{Tool: words.Short(pair.Tool, 60)}
		for i, use := range pair.Sides {
			text := strconv.Itoa(use.Calls)
			if use.Failures > 0 {
				text += fmt.Sprintf(" (%d failed)", use.Failures)
			}
			row.Bars[i] = bar{[]string{"baseline", "candidate"}[i], text, float64(use.Calls) / float64(longest), float64(use.Failures) / float64(longest)}
		}
		rows = append(rows, row)
	}
	return rows
}

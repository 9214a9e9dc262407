package html

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/repick/repick/decay"
	"github.com/repick/repick/internal/render"
	"github.com/repick/repick/internal/words"
)

var verdictTones = map[decay.Verdict]string{decay.Healthy: good, decay.Decayed: bad, decay.Undecided: caution, render.Failing: caution}

const curveLead = "The line is the success rate over the moving window, and the band reaches down to its 95% lower bound. The dashed line is the baseline."

// Health writes the judgement of sessions, the decayed ones first.
func Health(w io.Writer, r *decay.Report) error {
	const mostDrawn = 100
	p := &page{Kind: "decay", Verdict: r.Summary(), Tone: verdictTones[render.Standing(r.Verdict, r.Sessions...)]}
	if len(r.Sessions) == 1 {
		s := sessionSection(r.Sessions[0])
		p.Facts, p.Findings = []string{r.Sessions[0].File}, s.Findings
		s.Title, s.Lead, s.Findings = "Success by class of call", curveLead, nil
		p.add(s)
		return p.write(w)
	}
	rank := map[decay.Verdict]int{render.Failing: 1, decay.Healthy: 2, render.TooShort: 2, decay.Undecided: 3}
	sessions := slices.SortedStableFunc(slices.Values(r.Sessions), func(a, b decay.Session) int {
		return cmp.Or(cmp.Compare(rank[render.Standing(a.Verdict, a)], rank[render.Standing(b.Verdict, b)]), cmp.Compare(len(b.Warnings), len(a.Warnings)))
	})
	p.Facts = []string{curveLead}
	all := table{Heads: []string{"file", "verdict", ">warnings", ">alerts"}}
	for i, s := range sessions {
		standing := render.Standing(s.Verdict, s)
		all.add(s.File, string(standing), strconv.Itoa(len(s.Warnings)), strconv.Itoa(len(s.Alerts)))[1].Class = "word " + verdictTones[standing]
		if i < mostDrawn && s.Verdict != decay.Undecided {
			p.add(sessionSection(s))
			p.Sections[len(p.Sections)-1].Folded = s.Verdict != decay.Decayed
		}
	}
	p.add(section{Title: "All sessions", Tables: []table{all}})
	return p.write(w)
}

func sessionSection(s decay.Session) section {
	out := section{Title: fmt.Sprintf("%s: %s", words.Short(s.ID, 60), render.Standing(s.Verdict, s)), Lead: s.File, Notes: s.Notes}
	if len(s.Warnings) > 0 && len(s.Alerts) == 0 {
		out.Title += ", with " + words.Count(len(s.Warnings), "warning")
	}
	for _, alert := range s.Alerts {
		calls := table{Title: "The calls that failed", Heads: []string{">turn", "tool", "place"}}
		for _, f := range alert.Failures {
			calls.add(strconv.Itoa(f.Turn), f.Tool, fmt.Sprintf("%s:%d", alert.File, f.Line))
		}
		out.Findings = append(out.Findings, finding{Label: "alert", Text: alert.String(), Tone: bad, Behind: &calls})
	}
	for _, worker := range render.Workers(s) {
		for _, class := range worker.Classes {
			if warning, alert := render.Findings(s, worker.ID, class.Name); len(class.Curve) > 1 {
				out.Plots = append(out.Plots, curvePlot(class, worker.ID, warning, alert))
			}
		}
	}
	out.Plots = findingsFirst(out.Plots)
	return out
}

func curvePlot(c decay.Class, subagent string, warning *decay.Warning, alert *decay.Alert) plot {
	const mostPoints = 400
	p := plot{Title: c.Name, Note: words.Count(c.Results, "result")}
	if subagent != "" {
		p.Note += " of " + words.Short(subagent, 18)
	}
	if c.TooFew {
		p.Note += ", too few to show decay"
	}
	p.grid(scale{high: 1, ticks: []float64{0, 0.5, 1}}, words.Percent)
	last := float64(len(c.Curve) - 1)
	var rates, bounds [][2]float64
	for i, step := 0, 1+len(c.Curve)/mostPoints; i < len(c.Curve); i += step {
		// Of the points that share a place, the worst is drawn.
		worst := slices.MinFunc(c.Curve[i:min(i+step, len(c.Curve))], func(a, b decay.Point) int { return cmp.Compare(a.Rate, b.Rate) })
		rates, bounds = append(rates, [2]float64{float64(i) / last, worst.Rate}), append(bounds, [2]float64{float64(i) / last, worst.Lower})
	}
	slices.Reverse(bounds)
	p.path("band", slices.Concat(rates, bounds))
	p.path("curve", rates)
	p.line(0, c.Baseline.Rate, 1, c.Baseline.Rate, "reference", fmt.Sprintf("baseline: %d of %d", c.Baseline.Successes, c.Baseline.N))
	p.label(0, 0, "below start", fmt.Sprint("turn ", c.Curve[0].Turn))
	p.label(1, 0, "below end", strconv.Itoa(c.Curve[len(c.Curve)-1].Turn))
	mark := func(turn int, what, tone string, height float64) {
		x := float64(max(slices.IndexFunc(c.Curve, func(p decay.Point) bool { return p.Turn == turn }), 0)) / last
		p.line(x, 0, x, 1, "marker "+tone, "")
		p.label(x, height, map[bool]string{true: "before ", false: "after "}[x > 0.5]+tone, fmt.Sprint(what, " ", turn))
	}
	if warning != nil {
		p.Tone = caution
		mark(warning.Turn, "warning", caution, 0.26)
	}
	if alert != nil {
		p.Tone = bad
		mark(alert.OnsetTurn, "onset", "ink", 0.42)
		mark(alert.Turn, "alert", bad, 0.1)
	}
	return p
}

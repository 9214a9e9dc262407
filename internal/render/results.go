package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/repick/repick/abtest"
	"github.com/repick/repick/internal/words"
)

// CheckText gives the result of a check in a sentence.
func CheckText(c *abtest.Check) string {
	return map[abtest.CheckVerdict]string{abtest.Pass: "Check passed: ", abtest.Fail: "Check failed: ", abtest.Undecided: "Check undecided: "}[c.Verdict] + c.Reason + "."
}

// A Line is one metric of a comparison, ready to show.
type Line struct {
	Metric                            abtest.Metric
	Pairs                             int
	Baseline, Candidate               string
	Change, Interval, P, Verdict, Why string
	// Estimate, Low and High are shares of the baseline, or points for an
	// outcome or a score. Each is nil where it is not known.
	Estimate, Low, High *float64
	PValue              float64
	Points              bool
	Better              abtest.Side
}

// Lines returns the metrics that a report has.
func Lines(r *abtest.Report) []Line {
	var lines []Line
	for _, metric := range abtest.Metrics() {
		l := Line{Metric: metric, Points: metric == abtest.Outcome || metric == abtest.Score, Better: r.Better(metric)}
		var test abtest.Test
		switch m, o := r.Metrics[metric], r.Outcome; {
		case metric == abtest.Outcome && o != nil:
			test, l.Pairs, l.Baseline, l.Candidate = o.Test, o.Pairs, words.Fixed(o.Baseline, 2), words.Fixed(o.Candidate, 2)
			l.Estimate, l.Low, l.High = new((o.Candidate-o.Baseline)/float64(o.Pairs)), &o.Low, &o.High
		case m == nil:
			continue
		default:
			test, l.Pairs, l.Baseline, l.Candidate = m.Test, m.Pairs, Compact(m.Baseline), Compact(m.Candidate)
			if metric == abtest.Cost {
				l.Baseline, l.Candidate = "$"+l.Baseline, "$"+l.Candidate
			}
			if l.Estimate, l.Low, l.High = m.Change, m.ChangeLow, m.ChangeHigh; l.Points {
				l.Estimate, l.Low, l.High = new(m.Candidate-m.Baseline), m.Low, m.High
			}
		}
		l.describe(test)
		lines = append(lines, l)
	}
	return lines
}

func (l *Line) describe(test abtest.Test) {
	unit, show := "", func(x float64) string { return words.Signed(words.Percent(x)) }
	if l.Points {
		unit, show = " pts", func(x float64) string { return words.Signed(words.Fixed(100*x, 1)) }
	}
	if l.Estimate != nil {
		l.Change = show(*l.Estimate) + unit
	}
	switch {
	case l.Low != nil && l.High != nil:
		l.Interval = show(*l.Low) + " to " + show(*l.High)
	case l.Low != nil:
		l.Interval = show(*l.Low) + " or more"
	}
	l.P, l.PValue = words.P(test.P), test.P
	l.Verdict = map[abtest.Side]string{abtest.Candidate: "better", abtest.Baseline: "worse", "": "~"}[l.Better]
	if test.TasksNeeded > 0 {
		l.Why = strconv.Itoa(test.TasksNeeded)
	}
}

func (p *Page) results(r *abtest.Report) {
	t := table{columns: []column{
		{title: "metric"}, {title: "pairs", number: true, drop: 4}, {title: "baseline", number: true, drop: 1}, {title: "candidate", number: true, drop: 1},
		{title: "change", number: true}, {title: "95% interval", number: true}, {title: "p", number: true, drop: 2}, {title: "result"},
	}}
	unsettled := false
	for _, l := range Lines(r) {
		label := string(l.Metric)
		if l.Metric == r.Primary {
			label += "*"
		}
		if l.Why != "" {
			l.Verdict += " (" + l.Why + ")"
		}
		row := t.add(label, strconv.Itoa(l.Pairs), l.Baseline, l.Candidate, l.Change, l.Interval, l.P, l.Verdict)
		row[7].tone = map[abtest.Side]tone{abtest.Candidate: good, abtest.Baseline: bad, "": faint}[l.Better]
		row[4].tone, unsettled = row[7].tone, unsettled || l.Better == ""
	}
	p.table(t)
	legend := "The results are corrected together."
	if slices.ContainsFunc(Lines(r), func(l Line) bool { return l.Metric == r.Primary }) {
		legend = "The starred result is primary; the rest are corrected together."
	}
	if unsettled {
		p.note(legend + " ~ (N): chance could explain it, and about N tasks would settle it.")
	} else if len(t.rows) > 0 {
		p.note(legend)
	}
}

// ServerText gives the verdict on a server in a sentence.
func ServerText(r *abtest.Report, s abtest.Server) string {
	run := map[abtest.Side]string{abtest.Baseline: r.BaselineRun, abtest.Candidate: r.CandidateRun}[s.Side]
	return fmt.Sprintf("Server %s (%s): %s, because %s. Called in %d of %s.", s.Name, run, s.Verdict, s.Reason, s.TasksUsed, words.Count(s.Tasks, "task"))
}

func (p *Page) servers(r *abtest.Report) {
	for _, s := range r.Servers {
		p.lines("", map[abtest.ServerVerdict]tone{abtest.Keep: good, abtest.Drop: bad}[s.Verdict], []string{ServerText(r, s)})
	}
}

// A UsePair is one tool's use in the baseline and in the candidate.
type UsePair struct {
	Tool  string
	Sides [2]abtest.Use
}

// UsePairs returns the tools, busiest first.
func UsePairs(r *abtest.Report) []UsePair {
	var pairs []UsePair
	places := map[string]int{}
	for _, use := range r.Use {
		if _, ok := places[use.Tool]; !ok {
			places[use.Tool], pairs = len(pairs), append(pairs, UsePair{Tool: use.Tool})
		}
		pairs[places[use.Tool]].Sides[map[abtest.Side]int{abtest.Candidate: 1}[use.Side]] = use
	}
	slices.SortFunc(pairs, func(a, b UsePair) int {
		return cmp.Or(cmp.Compare(b.Sides[0].Calls+b.Sides[1].Calls, a.Sides[0].Calls+a.Sides[1].Calls), cmp.Compare(a.Tool, b.Tool))
	})
	return pairs
}

// Figures gives the calls, tasks, failure rate and seconds as "baseline → candidate".
func (u UsePair) Figures() []string {
	var figures []string
	for _, show := range []func(abtest.Use) string{
		func(u abtest.Use) string { return strconv.Itoa(u.Calls) },
		func(u abtest.Use) string { return strconv.Itoa(u.Tasks) },
		func(u abtest.Use) string {
			if u.FailureRate == nil {
				return ""
			}
			return words.Percent(*u.FailureRate)
		},
		func(u abtest.Use) string { return optional(u.Seconds, 1) },
	} {
		if a, b := show(u.Sides[0]), show(u.Sides[1]); a+b == "" {
			figures = append(figures, "")
		} else {
			figures = append(figures, cmp.Or(a, none)+" → "+cmp.Or(b, none))
		}
	}
	return figures
}

func (p *Page) toolUse(r *abtest.Report, verbose bool) {
	const most = 10
	// Where no result is known, as in exports, this adds little to the first picks.
	if len(r.Use) == 0 || !verbose && !slices.ContainsFunc(r.Use, func(u abtest.Use) bool { return u.FailureRate != nil }) {
		return
	}
	t := table{columns: []column{
		{title: "all calls of", shrink: 16}, {title: "calls", number: true}, {title: "tasks", number: true},
		{title: "failed", number: true}, {title: "seconds", number: true, drop: 1},
	}}
	pairs := UsePairs(r)
	for i, u := range pairs {
		if verbose || i < most {
			t.add(append([]string{name(u.Tool)}, u.Figures()...)...)
		}
	}
	p.heading("Tool use, baseline → candidate")
	if p.table(t); len(t.rows) < len(pairs) {
		p.note(fmt.Sprintf("--verbose adds %s.", words.Count(len(pairs)-len(t.rows), "more tool")))
	}
}

// Compact gives three significant digits, as in 12.9k and 1.34M.
func Compact(x float64) string {
	for i, suffix := range []string{"G", "M", "k"} {
		if unit := math.Pow10(9 - 3*i); x >= max(unit, 10_000) {
			return words.Number(x/unit) + suffix
		}
	}
	return words.Number(x)
}

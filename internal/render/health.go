package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/repick/repick/decay"
	"github.com/repick/repick/internal/words"
)

var verdictTones = map[decay.Verdict]tone{decay.Healthy: good, decay.Decayed: bad, decay.Undecided: caution, Failing: caution}

// Health adds the judgement of sessions. Of many, only the decayed are shown
// in full unless verbose is set.
func (p *Page) Health(r *decay.Report, verbose bool) {
	p.headline(r.Summary(), verdictTones[Standing(r.Verdict, r.Sessions...)])
	if len(r.Sessions) == 1 {
		p.session(r.Sessions[0])
		p.legend(r.Sessions)
		return
	}
	var shown []decay.Session
	folder := p.commonFolder(r.Sessions)
	t := table{columns: []column{
		{title: strings.TrimSuffix("file in "+folder, " in "), shrink: 20}, {title: "verdict"}, {title: "results", number: true}, {title: "warnings", shrink: 10, drop: 1},
		{title: "alerts", shrink: 10}, {title: "note", drop: 2},
	}}
	for _, s := range r.Sessions {
		if verbose || s.Verdict == decay.Decayed {
			p.heading(fmt.Sprintf("%s: %s", s.ID, s.Verdict))
			p.session(s)
			shown = append(shown, s)
		}
		results, warned, alerted := 0, []string{}, []string{}
		for _, w := range Workers(s) {
			for _, c := range w.Classes {
				results += c.Results
			}
		}
		for _, w := range s.Warnings {
			warned = append(warned, w.Class)
		}
		for _, a := range s.Alerts {
			alerted = append(alerted, a.Class)
		}
		t.add(strings.TrimPrefix(s.File, folder), string(Standing(s.Verdict, s)), strconv.Itoa(results), distinct(warned), distinct(alerted), brief(s))[1].tone = verdictTones[Standing(s.Verdict, s)]
	}
	p.legend(shown)
	if len(shown) > 0 {
		p.heading("All sessions")
	}
	p.table(t)
}

// These are shown for sessions without an alert that are not known to be healthy.
const (
	TooShort decay.Verdict = "too short" // no class could have shown decay
	Failing  decay.Verdict = "failing"   // a class mostly fails
)

// Standing returns the verdict to show for sessions.
func Standing(verdict decay.Verdict, sessions ...decay.Session) decay.Verdict {
	switch {
	case verdict != decay.Healthy:
		return verdict
	case len(classesWhere(func(c decay.Class) bool { return c.Failing }, sessions...)) > 0:
		return Failing
	case len(classesWhere(func(c decay.Class) bool { return !c.TooFew }, sessions...)) == 0:
		return TooShort
	}
	return verdict
}

// classesWhere names the classes of sessions and their subagents that pass a test.
func classesWhere(test func(decay.Class) bool, sessions ...decay.Session) []string {
	var names []string
	for _, s := range sessions {
		for _, w := range Workers(s) {
			for _, c := range w.Classes {
				if test(c) {
					names = append(names, c.Name)
				}
			}
		}
	}
	return names
}

// commonFolder returns the start that all the files share, where width is short.
func (p *Page) commonFolder(sessions []decay.Session) string {
	if len(sessions) == 0 || !p.IsTerminal() {
		return ""
	}
	folder := sessions[0].File
	for _, s := range sessions {
		for !strings.HasPrefix(s.File, folder) {
			folder = folder[:len(folder)-1]
		}
	}
	return folder[:strings.LastIndexAny(folder, `/\`)+1]
}

func distinct(names []string) string {
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

// brief gives the gist of a session's notes, for a table.
func brief(s decay.Session) string {
	var notes, thin []string
	for _, c := range s.Classes {
		if c.TooFew {
			thin = append(thin, c.Name)
		}
	}
	switch failing := classesWhere(func(c decay.Class) bool { return c.Failing }, s); {
	case len(failing) > 0:
		notes = append(notes, "most of the latest calls failed in "+distinct(failing))
	case len(s.Classes) == 0:
		notes = append(notes, "no known results")
	case len(thin) == len(s.Classes):
		notes = append(notes, "too few results in every class")
	case len(thin) > 0:
		notes = append(notes, "too few results in "+strings.Join(thin, ", "))
	}
	if s.CutOff != "" {
		notes = append(notes, "cut off")
	}
	return strings.Join(notes, "; ")
}

// Workers lists the session itself, under an empty id, and then its subagents.
func Workers(s decay.Session) []decay.Subagent {
	return append([]decay.Subagent{{File: s.File, Classes: s.Classes}}, s.Subagents...)
}

// Findings returns the warning and the alert of one class, each of which may be nil.
func Findings(s decay.Session, worker, class string) (warning *decay.Warning, alert *decay.Alert) {
	for i, w := range s.Warnings {
		if w.Subagent == worker && w.Class == class {
			warning = &s.Warnings[i]
		}
	}
	for i, a := range s.Alerts {
		if a.Subagent == worker && a.Class == class {
			alert = &s.Alerts[i]
		}
	}
	return warning, alert
}

func (p *Page) session(s decay.Session) {
	var alerts []string
	for _, a := range s.Alerts {
		alerts = append(alerts, a.String())
	}
	p.list(neutral, alerts)
	t := table{columns: []column{
		{title: "class", shrink: 14}, {title: "results", number: true, drop: 3}, {title: "baseline", number: true, drop: 2}, {title: "its bound", number: true, drop: 4},
		{title: "latest", number: true, drop: 1}, {title: "its bound", number: true, drop: 4}, {title: "curve"}, {title: "finding"},
	}}
	for _, w := range Workers(s) {
		for _, c := range w.Classes {
			if len(c.Curve) == 0 {
				continue
			}
			warning, alert := Findings(s, w.ID, c.Name)
			label, last, finding, mood := c.Name, c.Curve[len(c.Curve)-1], "", neutral
			if w.ID != "" {
				label += " (" + words.Short(w.ID, 16) + ")"
			}
			switch {
			case warning != nil && alert != nil:
				finding, mood = fmt.Sprintf("warning at turn %d, alert at %d", warning.Turn, alert.Turn), bad
			case alert != nil:
				finding, mood = fmt.Sprintf("alert at turn %d", alert.Turn), bad
			case warning != nil:
				finding, mood = fmt.Sprintf("warning at turn %d", warning.Turn), caution
			}
			if p.IsTerminal() && p.width < 100 {
				finding = strings.NewReplacer(" at turn", "", " at", "").Replace(finding)
			}
			row := t.add(label, strconv.Itoa(c.Results), fmt.Sprintf("%d/%d", c.Baseline.Successes, c.Baseline.N), words.Percent(c.Baseline.Lower),
				words.Percent(last.Rate), words.Percent(last.Lower), curve(c.Curve, warning, alert), finding)
			row[6].tone, row[7].tone = mood, max(mood, row[7].tone)
		}
	}
	p.table(t)
	notes := []string{"File: " + s.File}
	if s.File == "-" {
		notes[0] = "File: standard input"
	}
	for _, note := range s.Notes {
		notes = append(notes, "Note: "+note+".")
	}
	p.list(faint, notes)
}

func (p *Page) legend(sessions []decay.Session) {
	if slices.ContainsFunc(sessions, func(s decay.Session) bool { return len(s.Warnings)+len(s.Alerts) > 0 }) {
		p.note("On a curve, ! is the warning and × the alert. A warning alone is a dip without enough evidence.")
	}
}

const curveWidth = 20

// curve draws rates as a row of bars, with the warning and the alert marked.
func curve(points []decay.Point, warning *decay.Warning, alert *decay.Alert) string {
	rates := make([]float64, len(points))
	for i, point := range points {
		rates[i] = point.Rate
	}
	drawn := bars(rates)
	place := func(turn int) int {
		return max(slices.IndexFunc(points, func(p decay.Point) bool { return p.Turn == turn }), 0) * len(drawn) / len(points)
	}
	if warning != nil {
		at := place(warning.Turn)
		if alert != nil && at == place(alert.Turn) {
			at = max(at-1, 0)
		}
		drawn[at] = '!'
	}
	if alert != nil {
		drawn[place(alert.Turn)] = '×'
	}
	return string(drawn)
}

// bars draws values from 0 to 1, each bar the lowest of those that it stands
// for. A value below 0 is a gap.
func bars(values []float64) []rune {
	levels := []rune("▁▂▃▄▅▆▇█")
	drawn := make([]rune, min(len(values), curveWidth))
	for i := range drawn {
		lowest := 2.0
		for _, v := range values[i*len(values)/len(drawn) : (i+1)*len(values)/len(drawn)] {
			if v >= 0 {
				lowest = min(lowest, v)
			}
		}
		if drawn[i] = '·'; lowest <= 1 {
			drawn[i] = levels[int(lowest*float64(len(levels)-1)+1e-9)]
		}
	}
	return drawn
}

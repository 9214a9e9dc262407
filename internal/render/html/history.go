package html

import (
	"io"
	"slices"
	"strconv"

	"github.com/repick/repick/decay"
	"github.com/repick/repick/internal/render"
	"github.com/repick/repick/internal/words"
)

// History writes a trend. by names what its groups are.
func History(w io.Writer, h *decay.History, by string) error {
	p := &page{Kind: "trend", Verdict: h.Summary(), Tone: verdictTones[render.TrendStanding(h)]}
	p.Facts = []string{words.Count(h.Sessions, "session"), words.Count(h.Calls, "call"), "by " + by}
	for _, c := range slices.Concat(h.Changes, h.Doubts) {
		files := table{Title: "The sessions that moved most", Heads: []string{"file"}}
		for _, file := range c.Files {
			files.add(file)
		}
		f := finding{Label: map[bool]string{true: "worse", false: "better"}[c.Worse], Text: c.String() + ".", Tone: changeTone(c), Behind: &files}
		if c.P == 0 {
			f.Label, f.Tone = "doubt", caution
		}
		p.Findings = append(p.Findings, f)
	}
	var plots []plot
	rateTable := table{Title: "Every class in every group", Heads: []string{"class", by, ">sessions", ">results", ">success (95% interval)"}}
	classes, rates := render.ClassRates(h)
	for _, class := range classes {
		plots = append(plots, ratePlot(h, by, class, rates[class]))
		for g, rate := range rates[class] {
			if rate != nil {
				rateTable.add(class, h.Groups[g].Name, strconv.Itoa(rate.Sessions), strconv.Itoa(rate.N), render.RateText(*rate))
			}
		}
	}
	p.add(section{Title: "Success by class of call", Plots: findingsFirst(plots), Lead: "Bars are 95% intervals that treat the session as the unit. A hollow dot is one session, which gives none."})
	groups := table{Title: "Every group", Heads: []string{by, ">sessions", ">calls", ">reads per edit", ">median seconds", ">median tokens", ">median cost"}}
	for _, g := range h.Groups {
		texts := []string{g.Name, strconv.Itoa(g.Sessions), strconv.Itoa(g.Calls)}
		for _, value := range efforts(g) {
			if texts = append(texts, ""); value != nil {
				texts[len(texts)-1] = render.Compact(*value)
			}
		}
		groups.add(texts...)
	}
	p.add(section{Title: "Effort", Lead: "These can move when error rates do not.", Plots: findingsFirst(effortPlots(h, by))})
	p.add(section{Title: "Details", Tables: []table{groups, rateTable}, Notes: h.Notes})
	return p.write(w)
}

func changeTone(c decay.Change) string { return map[bool]string{true: bad, false: good}[c.Worse] }

package html

import (
	"fmt"
	"io"
	"strconv"

	"github.com/repick/repick/decay"
	"github.com/repick/repick/internal/render"
	"github.com/repick/repick/internal/words"
)

// History writes a trend. by names what its groups are.
func History(w io.Writer, h *decay.History, by string) error {
	p := &page{Kind: "trend", Verdict: h.Summary(), Tone: verdictTones[h.Verdict()]}
	p.Facts = []string{words.Count(h.Sessions, "session"), words.Count(h.Calls, "call"), "by " + by}
	for _, c := range h.Changes {
		files := table{Title: "The sessions that moved most", Heads: []string{"file"}}
		for _, file := range c.Files {
			files.add(file)
		}
		p.Findings = append(p.Findings, finding{Label: map[bool]string{true: "worse", false: "better"}[c.Worse], Text: c.String() + ".", Tone: changeTone(c), Behind: &files})
	}
	var plots []plot
	rateTable := table{Title: "Every class in every group", Heads: []string{"class", by, ">sessions", ">results", ">success (95% interval)"}}
	classes, rates := render.ClassRates(h)
	for _, class := range classes {
		plots = append(plots, ratePlot(h, class, rates[class]))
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
	p.add(section{Title: "Effort", Lead: "These can move when error rates do not.", Plots: findingsFirst(effortPlots(h))})
	p.add(section{Title: "Details", Tables: []table{groups, rateTable}, Notes: h.Notes})
	return p.write(w)
}

func changeTone(c decay.Change) string { return map[bool]string{true: bad, false: good}[c.Worse] }

// groupPlot starts a plot with the groups along the bottom and the changes marked.
func groupPlot(h *decay.History, title, metric, class string) (plot, func(group int) float64) {
	p, n := plot{Title: title}, len(h.Groups)
	place := func(group int) float64 { return (float64(group) + 0.5) / float64(n) }
	for i, g := range h.Groups {
		switch {
		case n <= 2:
			p.label(place(i), 0, "below", words.Short(g.Name, 18))
		case i == 0:
			p.label(0, 0, "below start", words.Short(g.Name, 18))
		case i == n-1:
			p.label(1, 0, "below end", words.Short(g.Name, 18))
		}
	}
	for _, c := range h.Changes {
		if x := float64(c.At) / float64(n); c.Metric == metric && c.Class == class {
			p.line(x, 0, x, 1, "marker "+changeTone(c), c.String())
			if p.Tone != bad {
				p.Tone, p.Note = changeTone(c), map[bool]string{true: "worse", false: "better"}[c.Worse]+" from "+words.Short(h.Groups[c.At].Name, 24)
			}
		}
	}
	return p, place
}

func ratePlot(h *decay.History, class string, rates []*decay.Rate) plot {
	p, place := groupPlot(h, class, "success", class)
	lowest := 0.8
	for _, rate := range rates {
		if rate != nil && rate.Low != nil {
			lowest = min(lowest, *rate.Low)
		} else if rate != nil {
			lowest = min(lowest, rate.Rate)
		}
	}
	s := linear(lowest, 1)
	p.grid(s, words.Percent)
	for g, rate := range rates {
		if rate == nil {
			continue
		}
		tip, kind := fmt.Sprintf("%s: %s in %s", h.Groups[g].Name, render.RateText(*rate), words.Count(rate.Sessions, "session")), "hollow"
		if rate.Low != nil {
			kind = "point"
			p.line(place(g), s.at(*rate.Low), place(g), s.at(*rate.High), "whisker", tip)
		}
		p.dot(place(g), s.at(rate.Rate), kind, tip)
	}
	return p
}

func efforts(g decay.Group) []*float64 {
	values := []*float64{g.ReadsPerEdit, nil, nil, nil}
	for i, amount := range []*decay.Amount{g.Seconds, g.Tokens, g.Cost} {
		if amount != nil {
			values[i+1] = &amount.Median
		}
	}
	return values
}

func effortPlots(h *decay.History) []plot {
	var plots []plot
	for i, metric := range []string{"reads_per_edit", "seconds", "tokens", "cost"} {
		p, place := groupPlot(h, []string{"reads per edit", "median seconds", "median tokens", "median cost"}[i], metric, "")
		var groups []int
		var values []float64
		for g, group := range h.Groups {
			if value := efforts(group)[i]; value != nil {
				groups, values = append(groups, g), append(values, *value)
			}
		}
		if len(values) == 0 {
			continue
		}
		s := amounts(values)
		p.grid(s, render.Compact)
		for at, g := range groups {
			kind := map[bool]string{true: "point", false: "hollow"}[h.Groups[g].Sessions > 1]
			p.dot(place(g), s.at(values[at]), kind, h.Groups[g].Name+": "+render.Compact(values[at]))
		}
		plots = append(plots, p)
	}
	return plots
}

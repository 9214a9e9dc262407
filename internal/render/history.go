package render

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/repick/repick/decay"
	"github.com/repick/repick/internal/words"
)

// History adds a trend. by names what its groups are.
func (p *Page) History(h *decay.History, by string, verbose bool) {
	p.headline(h.Summary(), verdictTones[TrendStanding(h)])
	var changes []string
	for _, c := range h.Changes {
		changes = append(changes, map[bool]string{true: "Worse: ", false: "Better: "}[c.Worse]+c.String()+".")
	}
	for _, c := range h.Doubts {
		changes = append(changes, "Doubt: "+c.String()+".")
	}
	p.list(neutral, changes)
	p.classCurves(h, by)
	p.groups(h, by)
	if verbose || len(h.Groups) <= 4 {
		p.rates(h, by)
	} else {
		p.note("--verbose adds each class's success rate and interval in each group.")
	}
	var notes []string
	for _, note := range h.Notes {
		notes = append(notes, "Note: "+note+".")
	}
	p.list(faint, notes)
}

// TrendStanding returns the verdict to colour a trend by. Finding no change is
// no proof that all is well, so that gets none.
func TrendStanding(h *decay.History) decay.Verdict {
	if h.Verdict == decay.Healthy && len(h.Changes) == 0 {
		return ""
	}
	return h.Verdict
}

// ClassRates returns each class's rate in each group, nil where it has none.
func ClassRates(h *decay.History) (classes []string, rates map[string][]*decay.Rate) {
	rates = map[string][]*decay.Rate{}
	for g, group := range h.Groups {
		for i, rate := range group.Classes {
			if rates[rate.Class] == nil {
				rates[rate.Class], classes = make([]*decay.Rate, len(h.Groups)), append(classes, rate.Class)
			}
			rates[rate.Class][g] = &group.Classes[i]
		}
	}
	slices.Sort(classes)
	return classes, rates
}

func (p *Page) classCurves(h *decay.History, by string) {
	t := table{columns: []column{
		{title: "class", shrink: 10}, {title: "results", number: true, drop: 1}, {title: "success", number: true},
		{title: "by " + by}, {title: "latest (95% interval)", number: true}, {title: "change"},
	}}
	classes, rates := ClassRates(h)
	for _, class := range classes {
		var latest *decay.Rate
		var values []float64
		n, successes := 0, 0
		for _, rate := range rates[class] {
			if values = append(values, -1); rate != nil {
				latest, values[len(values)-1], n, successes = rate, rate.Rate, n+rate.N, successes+rate.Successes
			}
		}
		drawn, finding, mood := bars(values), "", neutral
		for _, c := range h.Changes {
			if c.Class == class && c.Worse && mood != bad {
				if finding, mood = "worse after ×", bad; by == string(decay.ByProject) {
					finding = "worse in " + name(c.To)
				}
				drawn = slices.Insert(drawn, c.At*len(drawn)/len(values), '×')
			} else if c.Class == class && mood != bad {
				finding, mood = "better", good
			}
		}
		row := t.add(class, strconv.Itoa(n), words.Percent(float64(successes)/float64(n)), string(drawn), RateText(*latest), finding)
		row[3].tone, row[5].tone = mood, max(mood, row[5].tone)
	}
	p.table(t)
}

// RateText gives a rate with its interval, if it has one.
func RateText(r decay.Rate) string {
	if r.Low == nil {
		return words.Percent(r.Rate)
	}
	return fmt.Sprintf("%s (%s to %s)", words.Percent(r.Rate), words.Percent(*r.Low), words.Percent(*r.High))
}

func (p *Page) groups(h *decay.History, by string) {
	t := table{columns: []column{
		{title: by, shrink: 16}, {title: "sessions", number: true}, {title: "calls", number: true}, {title: "reads/edit", number: true, drop: 1},
		{title: "median secs", number: true, drop: 2}, {title: "median tokens", number: true, drop: 2}, {title: "median $", number: true, drop: 3},
	}}
	median := func(a *decay.Amount) string {
		if a == nil {
			return ""
		}
		return Compact(a.Median)
	}
	for _, g := range h.Groups {
		t.add(name(g.Name), strconv.Itoa(g.Sessions), strconv.Itoa(g.Calls), optional(g.ReadsPerEdit, 1), median(g.Seconds), median(g.Tokens), median(g.Cost))
	}
	p.table(t)
}

func (p *Page) rates(h *decay.History, by string) {
	t := table{columns: []column{
		{title: "class", shrink: 10}, {title: by, shrink: 16}, {title: "sessions", number: true, drop: 1}, {title: "results", number: true, drop: 1},
		{title: "success (95% interval)", number: true},
	}}
	classes, rates := ClassRates(h)
	for _, class := range classes {
		for g, rate := range rates[class] {
			if rate != nil {
				t.add(class, name(h.Groups[g].Name), strconv.Itoa(rate.Sessions), strconv.Itoa(rate.N), RateText(*rate))
			}
		}
	}
	p.table(t)
}

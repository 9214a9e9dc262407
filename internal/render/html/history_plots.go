package html

import (
	"fmt"
	"slices"
	"time"

	"github.com/repick/repick/decay"
	"github.com/repick/repick/internal/render"
	"github.com/repick/repick/internal/words"
)

// A reading is one group's value of a figure, with its interval if it has one.
type reading struct {
	group            int
	value, low, high float64
	// single says that it is one session's.
	single bool
	tip    string
}

// A series is one figure across the groups.
type series struct {
	title, metric, class string
	readings             []reading
	scale                scale
	format               func(float64) string
}

// draw puts days and weeks along a time axis, and gives any other group a named row.
func (s series) draw(h *decay.History, by string) plot {
	p := plot{Title: s.title}
	var changes []decay.Change
	for _, c := range h.Changes {
		if c.Metric == s.metric && c.Class == s.class {
			if changes = append(changes, c); p.Tone != bad {
				p.Tone, p.Note = changeTone(c), map[bool]string{true: "worse", false: "better"}[c.Worse]+map[bool]string{true: " in ", false: " from "}[by == string(decay.ByProject)]+words.Short(h.Groups[c.At].Name, 24)
			}
		}
	}
	if by == string(decay.ByDay) || by == string(decay.ByWeek) {
		s.overTime(&p, h.Groups, changes)
	} else {
		s.inRows(&p, h.Groups, changes)
	}
	return p
}

func (r reading) kind() string { return map[bool]string{true: "hollow", false: "point"}[r.single] }

func (s series) overTime(p *plot, groups []decay.Group, changes []decay.Change) {
	var days []float64
	for _, g := range groups {
		if day, err := time.Parse(time.DateOnly, g.Name); err == nil {
			days = append(days, float64(day.Unix()))
		}
	}
	place := func(group int) float64 {
		if len(days) < 2 {
			return 0.5
		}
		return 0.03 + 0.94*(days[min(group, len(days)-1)]-days[0])/(days[len(days)-1]-days[0])
	}
	p.grid(s.scale, s.format)
	p.label(0, 0, "below start", groups[0].Name)
	if len(days) > 1 {
		p.label(1, 0, "below end", groups[len(days)-1].Name)
	}
	for _, c := range changes {
		x := (place(max(c.At-1, 0)) + place(c.At)) / 2
		p.line(x, 0, x, 1, "marker "+changeTone(c), c.String())
	}
	for _, r := range s.readings {
		if r.group >= len(days) {
			continue // the sessions without a date
		}
		if r.low < r.high {
			p.line(place(r.group), s.scale.at(r.low), place(r.group), s.scale.at(r.high), "whisker", r.tip)
		}
		p.dot(place(r.group), s.scale.at(r.value), r.kind(), r.tip)
	}
}

func (s series) inRows(p *plot, groups []decay.Group, changes []decay.Change) {
	const mostRows, rowHeight = 24, 30
	readings := s.readings[max(len(s.readings)-mostRows, 0):]
	if len(readings) < len(s.readings) {
		p.Note += fmt.Sprintf(" (the last %d)", mostRows)
	}
	p.Height = rowHeight*len(readings) + 32
	for _, tick := range s.scale.ticks {
		p.line(s.scale.at(tick), 0, s.scale.at(tick), 1, "grid", "")
		p.label(s.scale.at(tick), 0, "below", s.format(tick))
	}
	for i, r := range readings {
		row := 1 / float64(len(readings))
		y, tone := 1-(float64(i)+0.75)*row, ""
		if at := slices.IndexFunc(changes, func(c decay.Change) bool { return c.At == r.group }); at >= 0 {
			tone = changeTone(changes[at])
		}
		p.line(0, y, 1, y, "grid", "")
		p.label(0, y+0.42*row, "name "+tone, words.Short(groups[r.group].Name, 36))
		if r.low < r.high {
			p.line(s.scale.at(r.low), y, s.scale.at(r.high), y, "whisker", r.tip)
		}
		p.dot(s.scale.at(r.value), y, r.kind(), r.tip)
	}
}

func ratePlot(h *decay.History, by, class string, rates []*decay.Rate) plot {
	s, lowest := series{title: class, metric: "success", class: class, format: words.Percent}, 0.8
	for g, rate := range rates {
		if rate == nil {
			continue
		}
		r := reading{group: g, value: rate.Rate, low: rate.Rate, single: rate.Low == nil}
		if r.tip = fmt.Sprintf("%s: %s in %s", h.Groups[g].Name, render.RateText(*rate), words.Count(rate.Sessions, "session")); !r.single {
			r.low, r.high = *rate.Low, *rate.High
		}
		s.readings, lowest = append(s.readings, r), min(lowest, r.low)
	}
	s.scale = linear(lowest, 1)
	return s.draw(h, by)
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

func effortPlots(h *decay.History, by string) []plot {
	var plots []plot
	for i, metric := range []string{"reads_per_edit", "seconds", "tokens", "cost"} {
		s := series{title: []string{"reads per edit", "median seconds", "median tokens", "median cost"}[i], metric: metric, format: render.Compact}
		var values []float64
		for g, group := range h.Groups {
			if value := efforts(group)[i]; value != nil {
				values = append(values, *value)
				s.readings = append(s.readings, reading{group: g, value: *value, single: group.Sessions < 2, tip: group.Name + ": " + render.Compact(*value)})
			}
		}
		if len(values) > 0 {
			s.scale = amounts(values)
			plots = append(plots, s.draw(h, by))
		}
	}
	return plots
}

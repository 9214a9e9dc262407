package decay

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/repick/repick/internal/stats"
)

const unnamed = "unknown"

type group struct {
	name string
	// Only groups of one line are compared, such as the versions of one agent.
	line  string
	units []*unit
}

// group sorts units that are in order of time into groups.
func (o *TrendOptions) group(units []*unit) []*group {
	var groups []*group
	byName := map[string]*group{}
	for _, u := range units {
		name := cmp.Or(o.nameOf(u), unnamed)
		if byName[name] == nil {
			byName[name] = &group{name: name}
			groups = append(groups, byName[name])
			if o.By == ByVersion || name == unnamed {
				byName[name].line, _, _ = strings.Cut(name, " ")
			}
		}
		byName[name].units = append(byName[name].units, u)
	}
	if o.By == ByProject {
		shorten(groups)
	}
	slices.SortStableFunc(groups, func(a, b *group) int {
		if order := cmp.Compare(a.line, b.line); order != 0 || o.By != ByVersion && o.By != ByProject {
			return order
		}
		if o.By == ByProject {
			return cmp.Compare(a.name, b.name)
		}
		return slices.Compare(numbersIn(a.name), numbersIn(b.name))
	})
	return groups
}

func (o *TrendOptions) nameOf(u *unit) string {
	switch day := u.start.Local(); {
	case o.By == ByModel:
		return u.model
	case o.By == ByVersion:
		return u.version
	case o.By == ByProject:
		return strings.TrimRight(u.dir, "/")
	case day.IsZero():
		return ""
	case o.By == ByDay:
		return day.Format(time.DateOnly)
	case o.SplitAt.IsZero():
		return day.AddDate(0, 0, -(int(day.Weekday())+6)%7).Format(time.DateOnly)
	case day.Before(o.SplitAt):
		return "before"
	}
	return "after"
}

// shorten names each directory by the shortest end that no other has.
func shorten(groups []*group) {
	ends := func(dir string) (all []string) {
		for parts := strings.Split(dir, "/"); len(all) < len(parts); {
			all = append(all, strings.Join(parts[len(parts)-1-len(all):], "/"))
		}
		return all
	}
	holders := map[string]int{}
	for _, g := range groups {
		for _, end := range ends(g.name) {
			holders[end]++
		}
	}
	for _, g := range groups {
		all := ends(g.name)
		if at := slices.IndexFunc(all, func(end string) bool { return holders[end] == 1 }); at >= 0 {
			g.name = all[at]
		}
	}
}

func numbersIn(version string) []int {
	var numbers []int
	for _, digits := range strings.FieldsFunc(version, func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.Atoi(digits)
		numbers = append(numbers, n)
	}
	return numbers
}

func (g *group) summary() Group {
	out := Group{Name: g.name, Classes: []Rate{}}
	clusters := map[string][]stats.Cluster{}
	for _, u := range g.units {
		if out.Calls += u.calls; u.parent == "" {
			out.Sessions++
		}
		for _, t := range u.classes {
			clusters[t.class] = append(clusters[t.class], stats.Cluster{N: float64(t.n), Successes: float64(t.successes)})
		}
	}
	for _, class := range slices.Sorted(maps.Keys(clusters)) {
		total := stats.Pool(clusters[class])
		rate := Rate{Class: class, Sessions: len(clusters[class]), N: int(total.N), Successes: int(total.Successes), Rate: total.Rate()}
		if low, high, ok := stats.ClusteredInterval(clusters[class]); ok {
			rate.Low, rate.High = &low, &high
		}
		out.Classes = append(out.Classes, rate)
	}
	out.Seconds, out.Tokens, out.Cost = amountOf(g.units, seconds), amountOf(g.units, tokens), amountOf(g.units, cost)
	if ratio, ok := (measure{metric: readsPerEdit}).over(g.units); ok {
		out.ReadsPerEdit = &ratio
	}
	return out
}

func amountOf(units []*unit, metric string) *Amount {
	var values []float64
	a := &Amount{}
	for _, u := range units {
		if c := (measure{metric: metric}).of(u); c.N > 0 {
			values, a.Total = append(values, c.Successes), a.Total+c.Successes
		}
	}
	if a.Sessions = len(values); a.Sessions == 0 {
		return nil
	}
	a.Median = stats.Median(values)
	return a
}

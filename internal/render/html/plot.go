package html

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/repick/repick/internal/words"
)

// A plot is drawn in shares of its box, from the bottom left. So it stretches
// with the page while its text, dots and strokes keep their size.
type plot struct {
	Title, Note, Tone string
	Height            int // in pixels, where it is not the usual one
	Paths             []path
	Segments          []segment
	Dots              []dot
	Labels            []label
}

type path struct{ Class, Points string }

type segment struct {
	X1, Y1, X2, Y2 float64
	Class, Tip     string
}

type dot struct {
	X, Y       float64
	Class, Tip string
}

// A label's class says on which side of its point it stands.
type label struct {
	X, Y        float64
	Class, Text string
}

func percent(share float64) string { return words.Fixed(100*share, 2) + "%" }

func (p *plot) line(x1, y1, x2, y2 float64, class, tip string) {
	p.Segments = append(p.Segments, segment{x1, 1 - y1, x2, 1 - y2, class, tip})
}

func (p *plot) dot(x, y float64, class, tip string) {
	p.Dots = append(p.Dots, dot{x, 1 - y, class, tip})
}

func (p *plot) label(x, y float64, class, text string) {
	p.Labels = append(p.Labels, label{x, 1 - y, class, text})
}

func (p *plot) path(class string, points [][2]float64) {
	var text strings.Builder
	for _, point := range points {
		fmt.Fprintf(&text, "%.1f,%.1f ", 1000*point[0], 1000*(1-point[1]))
	}
	p.Paths = append(p.Paths, path{class, text.String()})
}

func findingsFirst(plots []plot) []plot {
	rank := map[string]int{bad: -3, caution: -2, good: -1}
	slices.SortStableFunc(plots, func(a, b plot) int { return rank[a.Tone] - rank[b.Tone] })
	return plots
}

// grid draws the vertical axis.
func (p *plot) grid(s scale, format func(float64) string) {
	for _, tick := range s.ticks {
		p.line(0, s.at(tick), 1, s.at(tick), "grid", "")
		p.label(0, s.at(tick), "left", format(tick))
	}
}

// A scale maps values to shares of an axis.
type scale struct {
	low, high float64
	log       bool
	ticks     []float64
}

func (s scale) at(x float64) float64 {
	share := (x - s.low) / (s.high - s.low)
	if s.log {
		share = math.Log(x/s.low) / math.Log(s.high/s.low)
	}
	return min(max(share, 0), 1)
}

// linear returns a scale with round ends that holds low and high.
func linear(low, high float64) scale {
	if !(high > low) {
		high = low + 1
	}
	step := math.Pow10(int(math.Floor(math.Log10((high - low) / 4))))
	for _, factor := range []float64{1, 2, 2.5, 5, 10} {
		if step*factor*4 >= (high-low)*(1-1e-9) {
			step *= factor
			break
		}
	}
	first, last := math.Floor(low/step+1e-9), math.Ceil(high/step-1e-9)
	s := scale{low: first * step, high: last * step}
	for i := 0.0; i <= min(last-first, 8); i++ {
		s.ticks = append(s.ticks, (first+i)*step)
	}
	return s
}

// amounts returns a scale from zero, or a logarithmic one where that would
// press most values against the floor.
func amounts(values []float64) scale {
	low, high := math.Inf(1), 0.0
	for _, v := range values {
		low, high = min(low, v), max(high, v)
	}
	if low <= 0 || high < 30*low {
		return linear(0, high)
	}
	first, last := int(math.Floor(math.Log10(low))), int(math.Ceil(math.Log10(high)))
	s := scale{low: math.Pow10(first), high: math.Pow10(last), log: true}
	for power := first; power <= last; power += 1 + (last-first)/5 {
		s.ticks = append(s.ticks, math.Pow10(power))
	}
	return s
}

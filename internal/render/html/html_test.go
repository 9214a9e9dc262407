package html

import (
	"math"
	"strings"
	"testing"

	"github.com/repick/repick/abtest"
	"github.com/repick/repick/trace"
)

func TestScalesHoldTheirValues(t *testing.T) {
	sizes := []float64{0, 0.003, 0.5, 1, 7, 250, 1e6, 4e9}
	for i, low := range sizes {
		for _, high := range sizes[i:] {
			s := amounts([]float64{low, high})
			if low < s.low || high > s.high*(1+1e-9) || math.IsNaN(s.at(low)+s.at(high)) || len(s.ticks) < 2 || len(s.ticks) > 7 {
				t.Errorf("%v to %v get %+v", low, high, s)
			}
		}
	}
}

// Zeros, missing figures and many tasks each take another path through the drawings.
func TestComparisonsDrawAtAnySize(t *testing.T) {
	for tasks, mark := range map[int]string{1: `class="slope`, 12: `class="interval"`, 1500: "And 500 more rows"} {
		var runs [2]trace.Run
		for side := range runs {
			for i := range tasks {
				runs[side].Attempts = append(runs[side].Attempts, trace.Attempt{
					Task: "<b>task</b> " + strings.Repeat("i", i), Outcome: trace.Outcome{Score: new(float64(side) / 2)},
					Totals: trace.Usage{Seconds: new(float64(i * (1 + 9*side))), Cost: new(0.0)},
				})
			}
		}
		runs[0].ID = `<script>alert("x")</script>`
		report, err := abtest.Compare(&runs[0], &runs[1], nil)
		if err != nil {
			t.Fatal(err)
		}
		var page strings.Builder
		if err := Comparison(&page, report, nil); err != nil {
			t.Fatal(err)
		}
		for _, fault := range []string{"NaN", "Inf", "ZgotmplZ", "<script"} {
			if strings.Contains(page.String(), fault) {
				t.Errorf("%d tasks: the page holds %q", tasks, fault)
			}
		}
		if !strings.Contains(page.String(), mark) {
			t.Errorf("%d tasks: the page lacks %q", tasks, mark)
		}
	}
}

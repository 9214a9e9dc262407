package abtest_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/repick/repick/abtest"
	"github.com/repick/repick/trace"
)

var full = flag.Bool("full", false, "run 1,000 experiments for each simulated figure")

// A design is how many tasks an experiment has and how often each is attempted.
// quick is how many experiments are run without -full.
type design struct{ tasks, attempts, quick int }

func (d design) String() string { return fmt.Sprintf("%dx%d", d.tasks, d.attempts) }

// simulate runs seeded experiments and returns how often each event happened,
// with three standard errors of a rate of 5%.
func (d design) simulate(experiment func(rng *rand.Rand, note func(event string, happened bool))) (rates map[string]float64, margin float64) {
	n := d.quick
	if *full {
		n = 1000
	}
	rng, rates := rand.New(rand.NewPCG(uint64(d.tasks), uint64(d.attempts))), map[string]float64{}
	for range n {
		experiment(rng, func(event string, happened bool) {
			if happened {
				rates[event] += 1 / float64(n)
			}
		})
	}
	return rates, 3 * math.Sqrt(0.05*0.95/float64(n))
}

func atMost(t *testing.T, rates map[string]float64, limit float64, events ...string) {
	t.Helper()
	for _, event := range events {
		if t.Logf("%s: %.1f%%", event, 100*rates[event]); rates[event] > limit {
			t.Errorf("%s: over the limit of %.1f%%", event, 100*limit)
		}
	}
}

// world returns a maker of runs over one set of tasks. Tasks differ in size and
// difficulty, and one attempt in twenty runs away and costs five times as much.
func (d design) world(rng *rand.Rand) func(factor float64) *trace.Run {
	size, ease := make([]float64, d.tasks), make([]float64, d.tasks)
	for i := range size {
		size[i], ease[i] = math.Exp(rng.NormFloat64()), rng.Float64()
	}
	return func(factor float64) *trace.Run {
		run := &trace.Run{}
		for range d.attempts {
			run = joined(run, runOf(d.tasks, func(a *trace.Attempt, i int) {
				work := factor * size[i] * math.Exp(0.5*rng.NormFloat64())
				if rng.IntN(20) == 0 {
					work *= 5
				}
				noisy := func(scale float64) float64 { return scale * work * math.Exp(0.3*rng.NormFloat64()) }
				a.Outcome.Resolved = new(rng.Float64() < ease[i])
				a.Totals = trace.Usage{Cost: &work, Seconds: new(noisy(100)), Tokens: new(int64(noisy(1e5)))}
				calls([]string{"Grep", "Grep", "Glob", "Read"}[rng.IntN(4)])(a, i)
			}))
		}
		return run
	}
}

// costOnly strips a run to what the intervals of cost need.
func costOnly(run *trace.Run) *trace.Run {
	for i, a := range run.Attempts {
		run.Attempts[i] = trace.Attempt{Task: a.Task, Totals: trace.Usage{Cost: a.Totals.Cost}}
	}
	return run
}

func TestSimulatedIdenticalSetUps(t *testing.T) {
	for _, d := range []design{{3, 5, 5}, {6, 1, 300}, {10, 1, 150}, {30, 1, 30}, {100, 1, 12}, {500, 1, 4}} {
		t.Run(d.String(), func(t *testing.T) {
			t.Parallel()
			rates, margin := d.simulate(func(rng *rand.Rand, note func(string, bool)) {
				run := d.world(rng)
				r := compare(t, run(1), run(1), nil)
				note("outcome differs", r.Outcome.Significant)
				note("cost differs when tested alone", r.Metrics[abtest.Cost].P <= 0.05)
				note("another metric differs", slices.ContainsFunc(abtest.Metrics()[1:], func(m abtest.Metric) bool { return r.Better(m) != "" }))
				note("a tool is blamed", len(r.Blamed) > 0)
				note("a tool has more losses than wins", slices.ContainsFunc(r.Tools, func(row abtest.ToolRow) bool { return row.Verdict == abtest.ToolLoser }))
			})
			atMost(t, rates, 0.05+margin, "outcome differs", "cost differs when tested alone", "another metric differs", "a tool is blamed")
			t.Logf("a tool has more losses than wins: %.1f%%", 100*rates["a tool has more losses than wins"])
		})
	}
}

func TestSimulatedCoverage(t *testing.T) {
	for _, d := range []design{{3, 5, 12}, {6, 1, 400}, {10, 1, 300}, {30, 1, 80}, {100, 1, 30}, {500, 1, 8}} {
		t.Run(d.String(), func(t *testing.T) {
			t.Parallel()
			rates, margin := d.simulate(func(rng *rand.Rand, note func(string, bool)) {
				run := d.world(rng)
				m := compare(t, costOnly(run(1)), costOnly(run(0.7)), nil).Metrics[abtest.Cost]
				note("the interval misses a saving of 30%", m.ChangeLow == nil || m.ChangeHigh == nil || *m.ChangeLow > -0.3 || *m.ChangeHigh < -0.3)
				note("found", m.Significant && *m.Change < 0)
			})
			atMost(t, rates, 0.07+margin, "the interval misses a saving of 30%")
			t.Logf("the saving is found: %.1f%%", 100*rates["found"])
		})
	}
}

// The candidate is worse by a hair over the tolerance, which is the hardest case.
func TestSimulatedCheck(t *testing.T) {
	const worse = 0.0501
	for _, d := range []design{{3, 5, 5}, {6, 1, 200}, {10, 1, 200}, {30, 1, 150}, {100, 1, 80}, {500, 1, 15}} {
		t.Run(d.String(), func(t *testing.T) {
			t.Parallel()
			rates, margin := d.simulate(func(rng *rand.Rand, note func(string, bool)) {
				run := func(rate float64) *trace.Run {
					all := repeated(d.attempts, runOf(d.tasks))
					for i := range all.Attempts {
						all.Attempts[i].Outcome.Resolved = new(rng.Float64() < rate)
					}
					return all
				}
				passes := func(a, b float64) bool {
					return check(t, compare(t, run(a), run(b), nil), abtest.Outcome).Verdict == abtest.Pass
				}
				note("passes with noisy outcomes", passes(0.6, 0.6-worse))
				note("passes with rare losses", passes(1, 1-worse))
			})
			atMost(t, rates, 0.05+margin, "passes with noisy outcomes", "passes with rare losses")
		})
	}
}

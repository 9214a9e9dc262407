package abtest

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/repick/repick/internal/stats"
	"github.com/repick/repick/internal/words"
	"github.com/repick/repick/trace"
)

// fewest is the fewest pairs with which a paired test can be significant.
const fewest = 6

func (c *comparison) warnf(code WarningCode, format string, args ...any) {
	c.Warnings = append(c.Warnings, Warning{Code: code, Message: fmt.Sprintf(format, args...)})
}

// warnOfEvidence adds the warnings about what the tests can show.
func (c *comparison) warnOfEvidence() {
	within := c.Outcome != nil && c.Outcome.WithinTasks
	others := len(c.Metrics)
	for metric, m := range c.Metrics {
		if within = within || m.WithinTasks; metric == c.Primary && c.Outcome == nil {
			others--
		}
	}
	switch {
	case c.Pairs == 0:
	case within && c.Pairs < fewest:
		c.warnf(WarnTheseTasksOnly, "With %s, attempts were compared within each task. The result holds for these tasks only.", words.Count(c.Pairs, "paired task"))
	case c.Pairs < fewest:
		c.warnf(WarnTooFewTasks, "With %s no difference can be significant. It takes %d tasks, or repeated attempts.", words.Count(c.Pairs, "paired task"), fewest)
	case float64(others)*math.Ldexp(2, -c.Pairs) > stats.Alpha:
		c.warnf(WarnTooFewTasks, "With %d paired tasks only the primary result can be significant. Name another with --primary, before the experiment.", c.Pairs)
	}
	if _, test := c.gain(c.Primary); test == nil && c.Primary != Outcome && c.Pairs > 0 {
		c.warnf(WarnUnknownPrimary, "No paired task has the primary result, %s, on both sides.", c.Primary)
	}
	if s := sampleOf(c.pairs, pace); c.Better(Seconds) != "" && len(s) > 0 && !c.toolsExplainTime() && s.estimate().P <= stats.Alpha {
		if shift := stats.Mean(s.differences()); shift < 0 == (c.Better(Seconds) == Candidate) {
			c.warnf(WarnModelWait, "The candidate's seconds for each output token differ by %s, so the gap in time may be the model's speed "+
				"and not the tools. Run both sides at the same time.", words.Signed(words.Percent(math.Expm1(shift))))
		}
	}
}

// toolsExplainTime reports whether most of the gap in seconds was spent in
// calls. A slow tool raises the seconds for each output token too.
func (c *comparison) toolsExplainTime() bool {
	all, _ := c.gain(Seconds)
	inTools, _ := c.gain(ToolSeconds)
	return c.Better(ToolSeconds) == c.Better(Seconds) && inTools/all > 0.5
}

// warnOfDesign adds the warnings about how the experiment was run.
func (c *comparison) warnOfDesign() {
	if a, b := len(c.Unmatched.Baseline), len(c.Unmatched.Candidate); a+b > 0 {
		c.warnf(WarnUnmatchedTasks, "Tasks in only one run get no verdict: %d in %s, %d in %s.", a, c.baseline.id, b, c.candidate.id)
	}
	if n := len(c.NearMisses); n > 0 {
		c.warnf(WarnNearMisses, "--match similar would make %s of tasks that are worded alike.", words.Count(n, "more pair"))
	}
	if n := c.countPairs(func(p pair) bool { a, b := c.gaps(p); return a+b > 0 }); n > 0 {
		c.warnf(WarnUnknownOutcomes, "The outcome of %d of %s is unknown for some attempt. Give outcomes with --outcome-from, "+
			"--baseline-outcomes and --candidate-outcomes, or --assume.", n, words.Count(c.Pairs, "paired task"))
	}
	if a, b := c.countAttempts(assumed); a+b > 0 {
		c.warnf(WarnAssumedOutcomes, "Outcomes are assumed, not recorded, for %s in %s and %d in %s.",
			words.Count(a, "attempt"), c.baseline.id, b, c.candidate.id)
	}
	if a, b := c.countAttempts(func(a *trace.Attempt) bool { return a.Outcome.CutOff != "" }); a+b > 0 {
		c.warnf(WarnCutOff, "%s in %s and %d in %s stopped early (%s), so their time and cost are too low.",
			words.Count(a, "attempt"), c.baseline.id, b, c.candidate.id, words.List(c.cutOffReasons(), 3))
	}
	if c.differentAgents() {
		c.warnf(WarnDifferentAgents, "The runs are by different agents (%s against %s), so a difference need not come from the tools.",
			words.List(c.baseline.agents, 3), words.List(c.candidate.agents, 3))
	} else if n, example := c.differing(versionOf); n > 0 {
		c.warnf(WarnDifferentVersions, "%d of %s ran on different versions of the agent, such as %s.", n, words.Count(c.Pairs, "paired task"), example)
	}
	if n, example := c.differing(modelOf); n > 0 {
		c.warnf(WarnDifferentModels, "%d of %s ran on different models, such as %s.", n, words.Count(c.Pairs, "paired task"), example)
	}
}

func assumed(a *trace.Attempt) bool { return a.Outcome.Assumed }

func modelOf(s trace.Session) string { return s.Model }

func versionOf(s trace.Session) string { return s.Version }

func (c *comparison) countPairs(holds func(pair) bool) int {
	n := 0
	for _, p := range c.pairs {
		if holds(p) {
			n++
		}
	}
	return n
}

// countAttempts counts among the attempts at paired tasks.
func (c *comparison) countAttempts(holds func(*trace.Attempt) bool) (baseline, candidate int) {
	count := func(t *task) int {
		return len(t.attempts) - len(slices.DeleteFunc(slices.Clone(t.attempts), holds))
	}
	for _, p := range c.pairs {
		baseline, candidate = baseline+count(p.baseline), candidate+count(p.candidate)
	}
	return baseline, candidate
}

func (c *comparison) cutOffReasons() []string {
	reasons := map[string]bool{}
	for _, p := range c.pairs {
		for _, a := range slices.Concat(p.baseline.attempts, p.candidate.attempts) {
			reasons[a.Outcome.CutOff] = true
		}
	}
	delete(reasons, "")
	return slices.Sorted(maps.Keys(reasons))
}

// differing counts the pairs whose main sessions are known to differ in a property.
func (c *comparison) differing(property func(trace.Session) string) (n int, example string) {
	for _, p := range c.pairs {
		if how := p.difference(property); how != "" {
			n, example = n+1, cmp.Or(example, how)
		}
	}
	return n, example
}

// difference says how the main sessions of a pair are known to differ in a property, or is "".
func (p pair) difference(property func(trace.Session) string) string {
	values := func(t *task) []string {
		found := map[string]bool{}
		for _, a := range t.attempts {
			if len(a.Sessions) > 0 {
				found[property(a.Sessions[0])] = true
			}
		}
		delete(found, "")
		return slices.Sorted(maps.Keys(found))
	}
	if a, b := values(p.baseline), values(p.candidate); len(a) > 0 && len(b) > 0 && !slices.Equal(a, b) {
		return words.List(a, 2) + " against " + words.List(b, 2)
	}
	return ""
}

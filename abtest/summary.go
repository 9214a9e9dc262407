package abtest

import (
	"fmt"
	"math"
	"strings"

	"github.com/repick/repick/internal/words"
)

// summarise says in one line what the tests found.
func (c *comparison) summarise() {
	if c.Pairs == 0 {
		c.Summary = "Cannot tell: the runs have no task in common"
		return
	}
	c.Summary = c.resultInWords()
	var found, known []string
	var stopped Side
	for _, metrics := range [][]Metric{{Seconds, Cost}, {Tokens, OutputTokens, ToolSeconds, Calls, Failures}} {
		for _, metric := range metrics {
			if c.Better(metric) != "" && (len(found) < 2 || metric == c.Primary) {
				if found = append(found, c.changeInWords(metric)); c.savesByStopping(metric) {
					stopped = c.Better(metric)
				}
			}
		}
	}
	for _, m := range []struct {
		metric Metric
		word   string
	}{{Seconds, "time"}, {Cost, "cost"}, {Tokens, "tokens"}} {
		if c.Metrics[m.metric] != nil && len(known) < 2 {
			known = append(known, m.word)
		}
	}
	switch {
	case len(found) > 0:
		c.Summary += "; candidate " + strings.Replace(words.List(found, len(found)), " and is ", " and ", 1)
	case len(known) > 0:
		c.Summary += "; no clear difference in " + strings.Join(known, " or ")
	}
	if stopped != "" {
		c.Summary += fmt.Sprintf(", but the %s stopped early more often", stopped)
	}
	if c.warned(WarnTheseTasksOnly) {
		c.Summary += " (on these tasks only)"
	}
}

func (c *comparison) resultInWords() string {
	metric, what := c.resultMetric(), string(c.resultMetric())
	if c.warned(WarnAssumedOutcomes) {
		what = "assumed " + what
	}
	var a, b, of string
	switch {
	case c.warned(WarnSuccessesOnly):
		return "Cannot tell the outcome: failures are not listed"
	case metric == Score:
		a, b = words.Fixed(c.Metrics[Score].Baseline, 3), words.Fixed(c.Metrics[Score].Candidate, 3)
	case c.Outcome != nil:
		a, b, of = words.Fixed(c.Outcome.Baseline, 2), words.Fixed(c.Outcome.Candidate, 2), fmt.Sprintf(" of %d", c.Outcome.Pairs)
	default:
		return "Outcome unknown"
	}
	// The tasks that only one side has an outcome for may be just those that differ.
	gaps := ""
	if n := c.countPairs(func(p pair) bool { a, b := c.gaps(p); return a != b }); n > 0 {
		gaps = ", with outcomes missing in " + words.Count(n, "task")
	}
	figures := fmt.Sprintf("(baseline %s, candidate %s%s%s)", a, b, of, gaps)
	switch {
	case c.Better(metric) == Candidate:
		return fmt.Sprintf("Better %s %s", what, figures)
	case c.Better(metric) == Baseline:
		return fmt.Sprintf("Worse %s %s", what, figures)
	case a == b && gaps == "":
		return fmt.Sprintf("Same %s (%s%s each)", what, a, of)
	}
	return fmt.Sprintf("No clear difference in %s %s", what, figures)
}

func (c *comparison) changeInWords(metric Metric) string {
	phrases := map[Metric][2]string{
		Seconds: {"is %sfaster", "is %sslower"}, Cost: {"is %scheaper", "is %sdearer"},
		Tokens: {"uses %sfewer tokens", "uses %smore tokens"}, OutputTokens: {"writes %sfewer tokens", "writes %smore tokens"},
		ToolSeconds: {"spends %sless time in tools", "spends %smore time in tools"},
		Calls:       {"makes %sfewer calls", "makes %smore calls"}, Failures: {"has %sfewer failed calls", "has %smore failed calls"},
	}[metric]
	phrase, size := phrases[0], ""
	if c.Better(metric) == Baseline {
		phrase = phrases[1]
	}
	if change := c.Metrics[metric].Change; change != nil {
		if size = words.Percent(math.Abs(*change)) + " "; size == "0% " {
			size = "under 1% "
		}
	}
	if metric == Seconds && c.warned(WarnModelWait) {
		phrase += " (which may be the model's speed)"
	}
	return fmt.Sprintf(phrase, size)
}

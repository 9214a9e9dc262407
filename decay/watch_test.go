package decay_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/repick/repick/decay"
	"github.com/repick/repick/trace"
)

// windowRule is the rule as documented, without any running state. It returns
// the first turn at which it holds, or -1.
func windowRule(results string, o decay.Options) int {
	measure := func(part string) (rate, lower float64) {
		const z = 1.959963984540054
		n := float64(len(part))
		rate = float64(strings.Count(part, ".")) / n
		return rate, (rate + z*z/(2*n) - z*math.Sqrt(rate*(1-rate)/n+z*z/(4*n*n))) / (1 + z*z/n)
	}
	rate, lower := measure(results[:min(o.K, len(results))])
	for end := o.Window; end <= len(results) && len(results) >= o.MinSample; end++ {
		if r, l := measure(results[end-o.Window : end]); l < lower-*o.Margin && r < rate {
			return end - 1
		}
	}
	return -1
}

func randomResults(rng *rand.Rand, most int) string {
	results := make([]byte, 1+rng.IntN(most))
	change, rates := rng.IntN(len(results)), [2]float64{0.3 * rng.Float64(), rng.Float64()}
	for i := range results {
		if results[i] = '.'; i < change && rng.Float64() < rates[0] || i >= change && rng.Float64() < rates[1] {
			results[i] = 'x'
		}
	}
	return string(results)
}

func TestAlphaOneIsTheWindowRule(t *testing.T) {
	rng, seen := rand.New(rand.NewPCG(1, 1)), map[decay.Verdict]int{}
	for range 600 {
		results := randomResults(rng, 70)
		o := decay.Options{K: 5 + rng.IntN(30), Window: 1 + rng.IntN(30), MinSample: 1 + rng.IntN(5), Margin: new(0.2 * rng.Float64())}
		what, want, verdict := fmt.Sprintf("%s with %+v", results, o), []decay.Warning{}, decay.Healthy
		if turn := windowRule(results, o); turn >= 0 {
			want, verdict = []decay.Warning{{Class: "read", Turn: turn}}, decay.Decayed
		} else if len(results) < o.MinSample {
			verdict = decay.Undecided
		}
		equal(t, what, judge(t, results, &o).Warnings, want)
		o.Alpha, o.MinRate = 1, new(0.0)
		equal(t, what, judge(t, results, &o).Verdict, verdict)
		seen[verdict]++
	}
	equal(t, "verdicts met", len(seen), 3)
}

func TestVerdicts(t *testing.T) {
	for name, c := range map[string]struct {
		results string
		opts    *decay.Options
		want    decay.Verdict
	}{
		"under min-sample":            {good(4), nil, decay.Undecided},
		"at min-sample":               {good(5), nil, decay.Healthy},
		"a dip":                       {good(20) + "xx" + good(20), nil, decay.Healthy},
		"a dip at alpha 1":            {good(20) + "xx" + good(20), &decay.Options{Alpha: 1}, decay.Decayed},
		"decay, then recovery":        {good(20) + bad(20) + good(40), nil, decay.Decayed},
		"getting better":              {strings.Repeat(".x", 10) + good(60), nil, decay.Healthy},
		"failing from the start":      {bad(20), nil, decay.Decayed},
		"window not yet full":         {bad(19), nil, decay.Healthy},
		"without min-rate":            {bad(40), &decay.Options{MinRate: new(0.0)}, decay.Healthy},
		"exactly min-rate":            {strings.Repeat(".xxxx", 4), nil, decay.Healthy},
		"a higher min-rate":           {strings.Repeat(".x", 10), &decay.Options{MinRate: new(0.6)}, decay.Decayed},
		"empty searches work":         {good(20) + strings.Repeat("e", 30), nil, decay.Healthy},
		"refusals do not count":       {good(20) + strings.Repeat("d", 30), &decay.Options{Alpha: 1}, decay.Healthy},
		"cancelled siblings":          {good(20) + "x" + strings.Repeat("c", 26), nil, decay.Healthy},
		"nothing known":               {strings.Repeat("dc?", 20), nil, decay.Undecided},
		"refusals do not hide either": {good(20) + strings.Repeat("xdc?", 15), nil, decay.Decayed},
	} {
		t.Run(name, func(t *testing.T) { equal(t, "verdict", judge(t, c.results, c.opts).Verdict, c.want) })
	}
}

func TestCancelledSiblingsInATranscript(t *testing.T) {
	var uses, answers strings.Builder
	answers.WriteString(answer("", "p0", true, "Exit code 1"))
	for i := range 27 {
		if uses.WriteString(use("", fmt.Sprint("p", i), "Bash")); i > 0 {
			answers.WriteString(answer("", fmt.Sprint("p", i), true, "<tool_use_error>Cancelled: parallel tool call Bash(./run.sh) errored</tool_use_error>"))
		}
	}
	s := watch(t, load(t, write(t, records("", "a", good(20))+uses.String()+answers.String(), t.TempDir(), "s.jsonl")), nil).Sessions[0]
	equal(t, "verdict", s.Verdict, decay.Healthy)
	equal(t, "results", s.Classes[0].Results, 21)
}

func TestAlertExplainsItself(t *testing.T) {
	calls := callsOf("....x" + good(35) + strings.Repeat("xxx.", 10))
	for i := range calls {
		if calls[i].Tool, calls[i].Pick = "Grep", "Grep"; calls[i].Status == trace.OK && i >= 40 {
			calls[i].Tool, calls[i].Pick = "Glob", "Glob"
		}
	}
	s := watch(t, runOf(trace.Session{Calls: calls}), nil).Sessions[0]
	equal(t, "alerts", len(s.Alerts), 1)
	equal(t, "points on the curve, which goes on", len(s.Classes[0].Curve), 80)
	got := s.Alerts[0]
	want := decay.Alert{Class: "search", Turn: got.Turn, OnsetTurn: 40, File: "s.jsonl", Line: 81, RateBefore: new(39.0 / 40), Tool: "Grep", Working: "Glob"}
	for _, call := range calls[40 : got.Turn+1] {
		if call.Status == trace.Failed {
			want.Failures = append(want.Failures, decay.Failure{Turn: call.Turn, Line: call.Line, Tool: "Grep"})
		}
	}
	since := got.Turn + 1 - 40
	want.RateAfter = float64(since-len(want.Failures)) / float64(since)
	equal(t, "alert", got, want)
	if !strings.HasSuffix(got.String(), "Grep fails most, and Glob still works.") {
		t.Error(got)
	}
}

func TestAlertFromTheStartHasNoRateBefore(t *testing.T) {
	for _, results := range []string{bad(20), "xxxxx.xxxxxx.xxxxxxx", "x.x" + bad(17)} {
		a := judge(t, results, nil).Alerts[0]
		if a.Working != "" || a.RateBefore == nil && a.OnsetTurn != 0 || a.RateBefore != nil && *a.RateBefore < 0.2 {
			t.Errorf("%s: %v", results, a)
		}
	}
	equal(t, "rate before", judge(t, bad(20), nil).Alerts[0].RateBefore, nil)
}

func TestCallsAreTakenAsTheySettle(t *testing.T) {
	// The calls that are issued first come back last, and fail.
	var early, late strings.Builder
	for i := range 15 {
		early.WriteString(use("", fmt.Sprint("slow", i), "Bash"))
		late.WriteString(answer("", fmt.Sprint("slow", i), true, "timed out"))
	}
	s := watch(t, load(t, write(t, early.String()+records("", "a", good(25))+late.String(), t.TempDir(), "s.jsonl")), nil).Sessions[0]
	equal(t, "verdict", s.Verdict, decay.Decayed)
	equal(t, "baseline successes, onset and line", []int{s.Classes[0].Baseline.Successes, s.Alerts[0].OnsetTurn, s.Alerts[0].Line}, []int{20, 0, 1})
}

func TestSubagentsNeitherTaintNorHide(t *testing.T) {
	for name, c := range map[string]struct {
		parent, subagent string
		alerts           []string
	}{
		"a subagent that struggles": {good(40), strings.Repeat(".x", 20), nil},
		"a subagent that is fine":   {good(20) + bad(20), good(200), []string{""}},
		"a subagent that decays":    {good(40), good(20) + bad(20), []string{"helper"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			sub := records(asSubagent, "h", c.subagent)
			first, second := records(asParent, "a", c.parent[:20]), records(asParent, "b", c.parent[20:])
			write(t, sub, dir, "s", "subagents", "agent-helper.jsonl")
			for _, path := range []string{write(t, first+second, dir, "s.jsonl"), write(t, first+sub+second, t.TempDir(), "s.jsonl")} {
				report := watch(t, load(t, path), nil)
				equal(t, "sessions", len(report.Sessions), 1)
				s := report.Sessions[0]
				equal(t, "own results", s.Classes[0].Results, 40)
				equal(t, "alerts", len(s.Alerts), len(c.alerts))
				equal(t, "decayed", s.Verdict == decay.Decayed, len(c.alerts) > 0)
				for i, a := range s.Alerts {
					equal(t, "names the subagent", a.Subagent == s.Subagents[0].ID, c.alerts[i] != "")
				}
				agree(t, path, nil)
			}
		})
	}
}

func TestForks(t *testing.T) {
	for name, c := range map[string]struct {
		shared, own string
		alerts      int // in the parent and the fork together
	}{
		"the copies are the baseline":  {good(20), bad(14), 1},
		"no second alert":              {good(20) + bad(20), good(5), 1},
		"none for a slip after it":     {good(20) + bad(20), "..x.....", 1},
		"one if it fails on by itself": {good(20) + bad(20), bad(10), 2},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			write(t, records(`"sessionId":"a",`, "shared", c.shared), dir, "a.jsonl")
			write(t, records(`"sessionId":"b",`, "shared", c.shared)+records(`"sessionId":"b",`, "own", c.own), dir, "b.jsonl")
			report := watch(t, load(t, dir), nil)
			fork := report.Sessions[1]
			equal(t, "alerts", len(report.Sessions[0].Alerts)+len(fork.Alerts), c.alerts)
			equal(t, "baseline and own results", []int{fork.Classes[0].Baseline.Successes, fork.Classes[0].Results}, []int{20, len(c.own)})
			pool := watch(t, load(t, dir), &decay.Options{Baseline: report.Baseline()}).Sessions[0].Classes[0].Baseline
			equal(t, "pooled results, without copies", pool.N, 20+len(c.own))
		})
	}
}

func TestWhatWasNotReadNeverPasses(t *testing.T) {
	damage := func(lines int) trace.Problem {
		return trace.Problem{Kind: trace.DamagedLine, File: "s.jsonl", Line: 1, Count: lines}
	}
	unreadable := trace.Problem{Kind: trace.Unreadable, File: "other.jsonl"}
	for _, c := range []struct {
		results string
		problem trace.Problem
		want    decay.Verdict
	}{
		{good(30), damage(1), decay.Healthy},
		{good(30), trace.Problem{Kind: trace.Unsupported, File: "other.jsonl"}, decay.Undecided},
		{good(30), damage(20), decay.Undecided},
		{good(10), damage(20), decay.Undecided},
		{good(30), unreadable, decay.Undecided},
		{good(30), trace.Problem{Kind: trace.NotTranscript, File: "README.md"}, decay.Healthy},
		{good(20) + bad(20), unreadable, decay.Decayed},
	} {
		run := runOf(trace.Session{File: "s.jsonl", Calls: callsOf(c.results)})
		run.Skipped = []trace.Problem{c.problem}
		report := watch(t, run, nil)
		equal(t, fmt.Sprint(c), report.Verdict, c.want)
		equal(t, report.Summary(), strings.Contains(report.Summary(), "could not be read"), c.want == decay.Undecided)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for _, o := range []decay.Options{{K: -1}, {Window: -1}, {K: 3}, {Alpha: 2}, {Alpha: math.NaN()}, {Margin: new(-0.1)}, {MinRate: new(1.5)}} {
		if _, err := decay.Watch(runOf(), &o); err == nil {
			t.Errorf("%+v is accepted", o)
		}
	}
}

package abtest_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/repick/repick/abtest"
	"github.com/repick/repick/retune"
	"github.com/repick/repick/trace"
)

// A trait is one fact about an attempt at task i.
type trait func(a *trace.Attempt, i int)

// runOf makes an attempt at each of n tasks.
func runOf(n int, traits ...trait) *trace.Run {
	run := &trace.Run{Attempts: make([]trace.Attempt, n)}
	for i := range run.Attempts {
		run.Attempts[i].Task = "t" + strconv.Itoa(i)
		with(traits...)(&run.Attempts[i], i)
	}
	return run
}

func joined(runs ...*trace.Run) *trace.Run {
	all := &trace.Run{}
	for _, run := range runs {
		all.Attempts = append(all.Attempts, run.Attempts...)
	}
	return all
}

func repeated(times int, run *trace.Run) *trace.Run {
	return &trace.Run{Attempts: slices.Repeat(run.Attempts, times)}
}

func with(traits ...trait) trait {
	return func(a *trace.Attempt, i int) {
		for _, apply := range traits {
			apply(a, i)
		}
	}
}

// first applies traits to the first n tasks only.
func first(n int, traits ...trait) trait {
	return func(a *trace.Attempt, i int) {
		if i < n {
			with(traits...)(a, i)
		}
	}
}

func solved(a *trace.Attempt, _ int)  { a.Outcome.Resolved = new(true) }
func failed(a *trace.Attempt, _ int)  { a.Outcome.Resolved = new(false) }
func unknown(a *trace.Attempt, _ int) { a.Outcome.Resolved = nil }
func guessed(a *trace.Attempt, _ int) { a.Outcome = trace.Outcome{Resolved: new(true), Assumed: true} }
func stopped(a *trace.Attempt, _ int) { a.Outcome.CutOff = "interrupted" }
func export(a *trace.Attempt, _ int) {
	for i := range a.Sessions[0].Calls {
		a.Sessions[0].Calls[i].Decision = &trace.Decision{}
	}
}

func scored(x float64) trait { return func(a *trace.Attempt, _ int) { a.Outcome.Score = &x } }
func took(x float64) trait   { return func(a *trace.Attempt, _ int) { a.Totals.Seconds = &x } }
func costs(x float64) trait  { return func(a *trace.Attempt, _ int) { a.Totals.Cost = &x } }
func wrote(n int64) trait    { return func(a *trace.Attempt, _ int) { a.Totals.Output = &n } }

func session(edit func(*trace.Session)) trait {
	return func(a *trace.Attempt, _ int) {
		if a.Sessions == nil {
			a.Sessions = []trace.Session{{Agent: "claude-code"}}
		}
		edit(&a.Sessions[0])
	}
}

func agent(name string) trait      { return session(func(s *trace.Session) { s.Agent = name }) }
func model(name string) trait      { return session(func(s *trace.Session) { s.Model = name }) }
func offers(tools ...string) trait { return session(func(s *trace.Session) { s.Offered = tools }) }
func makes(call trace.Call) trait {
	return session(func(s *trace.Session) { s.Calls = append(s.Calls, call) })
}
func calls(tool string) trait { return makes(trace.Call{Tool: tool, Pick: tool, Status: trace.OK}) }

// transcript is a Claude Code session of one shell command.
func transcript(command string) string {
	quoted, _ := json.Marshal(command) // a string always encodes
	return fmt.Sprintf(`{"message":{"content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":%s}}]}}
{"message":{"content":[{"type":"tool_result","tool_use_id":"1","content":"done"}]}}
`, quoted)
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, opts *trace.Options, paths ...string) *trace.Run {
	t.Helper()
	run, err := trace.Load(t.Context(), paths, opts)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func compare(tb testing.TB, baseline, candidate *trace.Run, opts *abtest.Options) *abtest.Report {
	tb.Helper()
	report, err := abtest.Compare(baseline, candidate, opts)
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

func check(t *testing.T, r *abtest.Report, metric abtest.Metric) *abtest.Check {
	t.Helper()
	c, err := r.Check(metric, 0.05)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// blocked returns what a policy made from the report blocks.
func blocked(t *testing.T, r *abtest.Report) []string {
	t.Helper()
	policy, err := retune.Build(r, nil)
	if err != nil {
		t.Fatal(err)
	}
	return policy.Blocked
}

func codes(r *abtest.Report) []string {
	var list []string
	for _, w := range r.Warnings {
		list = append(list, string(w.Code))
	}
	return list
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateApprox(1e-9, 1e-9)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

package abtest_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/repick/repick/abtest"
	"github.com/repick/repick/trace"
)

func TestWarnings(t *testing.T) {
	ten := func(traits ...trait) *trace.Run { return runOf(10, solved, first(1, failed), with(traits...)) }
	version := func(v string) trait { return session(func(s *trace.Session) { s.Version = v }) }
	asked := func(task string) trait { return first(1, func(a *trace.Attempt, _ int) { a.Task = task }) }
	waits := func(s float64) trait { return makes(trace.Call{Tool: "Grep", Status: trace.OK, Seconds: &s}) }
	for _, c := range []struct {
		want    string
		a, b    *trace.Run
		primary abtest.Metric
	}{
		{"", ten(model("m"), version("1")), ten(model("m"), version("1")), ""},
		{"", ten(model("m")), ten(model("")), ""},
		{"unmatched-tasks", ten(), runOf(9, failed), ""},
		{"unmatched-tasks near-misses", ten(asked("Fix the login bug in the auth module")), ten(asked("Please fix the auth module's login bug")), ""},
		{"unknown-outcomes", ten(), ten(failed, first(1, unknown)), ""},
		{"unknown-outcomes", ten(), joined(ten(), runOf(1)), ""},
		{"successes-only unmatched-tasks", ten(), runOf(9, solved), ""},
		{"assumed-outcomes", ten(), ten(first(1, guessed)), ""},
		{"cut-off", ten(), ten(first(1, func(a *trace.Attempt, _ int) { a.Outcome.CutOff = "budget" })), ""},
		{"different-agents", ten(agent("codex")), ten(agent("gemini")), ""},
		{"different-versions", ten(version("1")), ten(version("2")), ""},
		{"different-models", ten(model("m")), ten(model("m"), first(1, model("n"))), ""},
		{"too-few-tasks", runOf(5, solved), runOf(5, solved), ""},
		{"too-few-tasks", runOf(6, solved, took(1), costs(1)), runOf(6, solved, took(1), costs(1)), ""},
		{"these-tasks-only", repeated(3, runOf(2, solved)), runOf(2, solved), ""},
		{"unknown-primary", ten(), ten(), abtest.Cost},
		{"unused-tool", ten(), ten(offers("mcp__s__find"), first(9, calls("mcp__s__find"))), ""},
		{"model-wait", ten(took(10), wrote(100), waits(1)), ten(took(20), wrote(100), waits(2)), ""},
		{"", ten(took(10), wrote(100)), ten(took(20), wrote(200)), ""},                      // it wrote more
		{"", ten(took(10), wrote(100)), ten(took(20), wrote(400)), ""},                      // and faster
		{"", ten(took(10), wrote(100), waits(1)), ten(took(20), wrote(100), waits(11)), ""}, // a slow tool
	} {
		r := compare(t, c.a, c.b, &abtest.Options{Primary: c.primary})
		equal(t, "codes", strings.Join(codes(r), " "), c.want)
	}
}

func TestLeaderboardListsGiveNoOutcome(t *testing.T) {
	list := func(from, to int) *trace.Run {
		var ids []string
		for i := from; i < to; i++ {
			ids = append(ids, fmt.Sprintf(`"t%d"`, i))
		}
		text := `{"resolved":[` + strings.Join(ids, ",") + `],"no_generation":["t999"],"no_logs":[]}`
		return load(t, nil, write(t, filepath.Join(t.TempDir(), "results.json"), text))
	}
	// A run may come with its attempts alone, without the notes from reading it.
	bare := func(from, to int) *trace.Run { return joined(list(from, to)) }
	for name, runs := range map[string][2]*trace.Run{
		"half the tasks lost":   {list(0, 200), list(0, 100)},
		"the same lists":        {list(0, 100), list(0, 100)},
		"without notes":         {bare(0, 200), bare(1, 200)},
		"against a full report": {bare(0, 100), runOf(200, solved, first(20, failed))},
		"with transcripts":      {runOf(200, calls("Read"), first(100, solved)), runOf(200, solved, first(20, failed))},
	} {
		r := compare(t, runs[0], runs[1], nil)
		equal(t, name, r.Summary, "Cannot tell the outcome: failures are not listed")
		equal(t, name, check(t, r, abtest.Outcome).Verdict, abtest.Undecided)
		equal(t, name, r.Outcome == nil && slices.Contains(codes(r), "successes-only"), true)
	}
	r := compare(t, runOf(200, solved, calls("Read")), runOf(100, solved, calls("Read")), nil)
	equal(t, "transcripts show what was attempted", check(t, r, abtest.Outcome).Verdict, abtest.Pass)
}

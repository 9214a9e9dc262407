package decay_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/repick/repick/decay"
	"github.com/repick/repick/trace"
)

// update is sixteen sessions, one a day. The last eight are of a new version
// and model, and those of each half have the same results.
func update(before, after string) *trace.Run {
	run := &trace.Run{}
	for day := range 16 {
		run.Attempts = append(run.Attempts, runOf(trace.Session{
			ID: fmt.Sprint(day), Start: monday.AddDate(0, 0, day), Agent: "codex", Version: []string{"0.9.0", "0.10.0"}[day/8],
			Model: []string{"old", "new"}[day/8], Dir: []string{"/src/shop", `C:\src\Shop-Admin`}[day%2], Calls: callsOf([]string{before, after}[day/8]),
		}).Attempts...)
	}
	return run
}

func trend(t *testing.T, run *trace.Run, opts decay.TrendOptions) *decay.History {
	t.Helper()
	h, err := decay.Trend(func(yield func(*trace.Run, error) bool) { yield(run, nil) }, &opts)
	check(t, err)
	return h
}

func TestTrendSelectsAndGroups(t *testing.T) {
	for _, c := range []struct {
		opts decay.TrendOptions
		want string
	}{
		{decay.TrendOptions{}, "2026-03-02:7 2026-03-09:7 2026-03-16:2"},
		{decay.TrendOptions{By: decay.ByDay, Since: monday.AddDate(0, 0, 1), Until: monday.AddDate(0, 0, 3)}, "2026-03-03:1 2026-03-04:1"},
		{decay.TrendOptions{By: decay.ByVersion}, "codex 0.9.0:8 codex 0.10.0:8"},
		{decay.TrendOptions{By: decay.ByModel}, "old:8 new:8"},
		{decay.TrendOptions{By: decay.ByProject}, "Shop-Admin:8 shop:8"},
		{decay.TrendOptions{By: decay.ByProject, Project: "SHOP"}, "shop:8"},
		{decay.TrendOptions{By: decay.ByProject, Project: "/src/"}, "shop:8"},
		{decay.TrendOptions{By: decay.ByProject, Project: `C:\src\Shop-Admin`}, "Shop-Admin:8"},
		{decay.TrendOptions{Project: `C:\src\Shop`}, ""},
		{decay.TrendOptions{SplitAt: monday.AddDate(0, 0, 5)}, "before:5 after:11"},
	} {
		var groups []string
		for _, g := range trend(t, update(good(10), good(10)), c.opts).Groups {
			groups = append(groups, fmt.Sprintf("%s:%d", g.Name, g.Sessions))
		}
		equal(t, fmt.Sprintf("%+v", c.opts), strings.Join(groups, " "), c.want)
	}
}

func TestTrendVerdicts(t *testing.T) {
	fine, poor, byVersion := good(20), good(10)+bad(10), decay.TrendOptions{By: decay.ByVersion}
	h := trend(t, update(fine, poor), byVersion)
	equal(t, "changes", len(h.Changes), 1)
	equal(t, "sessions behind it", len(h.Changes[0].Files), 5)
	equal(t, "change", h.Changes[0], decay.Change{
		Metric: "success", Class: "read", From: "codex 0.9.0", To: "codex 0.10.0", At: 1, Before: 1, After: 0.5, Worse: true, P: h.Changes[0].P, Files: h.Changes[0].Files,
	})
	equal(t, "worse", h.Verdict, decay.Decayed)
	equal(t, "better", trend(t, update(poor, fine), byVersion).Verdict, decay.Healthy)
	equal(t, "refusals", trend(t, update(fine, fine+"ddddcccc"), byVersion).Verdict, decay.Healthy)
	equal(t, "four sessions after", trend(t, update(fine, poor), decay.TrendOptions{SplitAt: monday.AddDate(0, 0, 12)}).Verdict, decay.Undecided)

	run := update(fine, fine)
	run.Attempts[15].Sessions[0].Calls = callsOf(bad(2000))
	equal(t, "one wild session", trend(t, run, byVersion).Verdict, decay.Healthy)
	for _, p := range []trace.Problem{{Kind: trace.Unreadable}, {Kind: trace.Unsupported}, {Kind: trace.DamagedLine, Count: 1000}} {
		run.Skipped = []trace.Problem{p}
		h := trend(t, run, byVersion)
		if h.Verdict != decay.Undecided || !strings.HasPrefix(h.Summary(), "Cannot tell") {
			t.Errorf("with %+v: %s, %s", p, h.Verdict, h.Summary())
		}
	}
}

func TestTrendAddsSubagentsAndLeavesOutCopies(t *testing.T) {
	calls := callsOf("xx....")
	calls[0].Copy, calls[1].Copy = true, true
	usage := trace.Usage{Seconds: new(10.0), Tokens: new(int64(7)), Output: new(int64(7))}
	h := trend(t, runOf(
		trace.Session{ID: "h", Parent: "s", Start: monday.AddDate(0, 0, 9), Calls: callsOf("x"), Usage: usage},
		trace.Session{ID: "s", Start: monday, Calls: calls, Usage: usage},
	), decay.TrendOptions{})
	equal(t, "tokens", h.Tokens, trace.Usage{Output: new(int64(14))})
	equal(t, "groups", h.Groups, []decay.Group{{
		Name: "2026-03-02", Sessions: 1, Calls: 5, Classes: []decay.Rate{{Class: "read", Sessions: 1, N: 5, Successes: 4, Rate: 0.8}},
		Seconds: &decay.Amount{Sessions: 1, Total: 10, Median: 10}, Tokens: &decay.Amount{Sessions: 1, Total: 14, Median: 14},
	}})
}

func TestTheWorseOfTwoProjectsIsNamedWhateverItsName(t *testing.T) {
	for first, want := range []string{"shop", "Shop-Admin"} {
		run := update(good(20), good(20))
		for i := first; i < len(run.Attempts); i += 2 {
			run.Attempts[i].Sessions[0].Calls = callsOf(good(10) + bad(10))
		}
		changes := trend(t, run, decay.TrendOptions{By: decay.ByProject}).Changes
		if len(changes) != 1 || !changes[0].Worse || changes[0].To != want {
			t.Errorf("got %v, want %s to be worse", changes, want)
		}
	}
}

func TestTrendDoubtsWhatItCannotTest(t *testing.T) {
	run := update(good(20), good(20))
	h := trend(t, run, decay.TrendOptions{})
	equal(t, "a short week like the others", h.Verdict, decay.Healthy)
	equal(t, "notes", h.Notes, []string{"the newest group, 2026-03-16, has 2 sessions and needs 5 to be compared on its own"})

	// Only the last two sessions edit in their week or version, and every edit fails.
	for day, a := range run.Attempts {
		for _, call := range callsOf(map[int]string{0: good(20), 1: good(20), 2: good(20), 7: bad(20)}[day/2]) {
			call.Tool, call.Pick = "Edit", "Edit"
			a.Sessions[0].Calls = append(a.Sessions[0].Calls, call)
		}
	}
	for _, opts := range []decay.TrendOptions{{}, {By: decay.ByDay}, {By: decay.ByVersion}, {SplitAt: monday.AddDate(0, 0, 8)}} {
		h := trend(t, run, opts)
		if h.Verdict != decay.Undecided || len(h.Doubts) != 1 || h.Doubts[0].After != 0 || !strings.HasPrefix(h.Summary(), "Cannot tell: edit success fell") {
			t.Errorf("%+v: %s, with doubts %v", opts, h.Summary(), h.Doubts)
		}
	}
}

func TestProjectsOfOneNameStayApart(t *testing.T) {
	run := update(good(20), good(10)+bad(10))
	for day, a := range run.Attempts {
		a.Sessions[0].Dir = []string{"/home/u/shop/api", "/home/u/blog/api/"}[day/8]
	}
	equal(t, "summary", trend(t, run, decay.TrendOptions{By: decay.ByProject}).Summary(), "Worse: read success is lower in blog/api over 16 sessions")
}

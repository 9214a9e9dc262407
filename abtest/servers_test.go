package abtest_test

import (
	"strings"
	"testing"

	"github.com/repick/repick/abtest"
	"github.com/repick/repick/retune"
	"github.com/repick/repick/trace"
)

func TestServerVerdicts(t *testing.T) {
	plain, server := with(solved, first(6, failed), took(10), costs(2), model("m"), calls("Read")), calls("mcp__s__find")
	broken := makes(trace.Call{Tool: "mcp__s__find", Status: trace.Failed})
	oneMore, oneLess := with(solved, first(5, failed)), first(7, failed)
	for name, c := range map[string]struct {
		has     trait
		primary abtest.Metric
		want    abtest.ServerVerdict
	}{
		"better, though dearer":  {with(server, solved, costs(3)), "", abtest.Keep},
		"cheaper":                {with(server, costs(1)), "", abtest.Keep},
		"faster":                 {with(server, took(5)), "", abtest.Keep},
		"worse, though cheaper":  {with(server, failed, costs(1)), "", abtest.Drop},
		"dearer":                 {with(server, costs(3)), "", abtest.Drop},
		"slower, time first":     {with(server, took(20)), abtest.Seconds, abtest.Drop},
		"no difference":          {server, "", abtest.Unproven},
		"never called":           {with(offers("mcp__s__find"), costs(3)), "", abtest.Unproven},
		"another model":          {with(server, costs(3), model("n")), "", abtest.Unproven},
		"another agent":          {with(server, costs(3), agent("codex")), "", abtest.Unproven},
		"two servers":            {with(server, calls("mcp__z__find"), costs(3)), "", abtest.Unproven},
		"no outcome":             {with(server, unknown, costs(3)), "", abtest.Unproven},
		"faster and dearer":      {with(server, took(5), costs(3)), "", abtest.Unproven},
		"dearer, perhaps better": {with(server, oneMore, costs(3)), "", abtest.Unproven},
		"cheaper, perhaps worse": {with(server, oneLess, costs(1)), "", abtest.Unproven},
		"cheaper for stopping":   {with(server, first(9, stopped, costs(1))), "", abtest.Unproven},
		"the same, cost first":   {with(server, first(9, stopped, costs(1))), abtest.Cost, abtest.Unproven},
		"cheaper, and one stop":  {with(server, costs(1), first(1, stopped)), "", abtest.Keep},
		"dearer, though stopped": {with(server, costs(3), stopped), "", abtest.Drop},
		"broken, and cheaper":    {with(broken, costs(1)), "", abtest.Unproven},
		"broken, and dearer":     {with(broken, costs(3)), "", abtest.Drop},
		"cheaper for giving up":  {with(server, failed, costs(1)), abtest.Cost, abtest.Unproven},
	} {
		without, having, opts := runOf(12, plain), runOf(12, plain, c.has), &abtest.Options{Primary: c.primary}
		for side, r := range map[abtest.Side]*abtest.Report{abtest.Candidate: compare(t, without, having, opts), abtest.Baseline: compare(t, having, without, opts)} {
			equal(t, name, abtest.Server{Name: r.Servers[0].Name, Side: r.Servers[0].Side, Verdict: r.Servers[0].Verdict}, abtest.Server{Name: "s", Side: side, Verdict: c.want})
			equal(t, name+": blocked", blocked(t, r), map[abtest.ServerVerdict][]string{abtest.Drop: {"mcp__s__*"}}[c.want])
		}
	}
}

func TestServersThatGetNoCredit(t *testing.T) {
	server := with(solved, wrote(100), calls("mcp__s__find"))
	equal(t, "on both sides", compare(t, runOf(10, server), runOf(10, server), nil).Servers, nil)
	r := compare(t, runOf(10, solved, wrote(100), took(10)), runOf(10, server, took(5)), nil)
	equal(t, "the model was faster", r.Servers[0].Verdict, abtest.Unproven)
}

func TestAllowOverridesDrop(t *testing.T) {
	r := compare(t, runOf(10, solved), runOf(10, failed, calls("mcp__s__find")), nil)
	equal(t, "blocked", blocked(t, r), []string{"mcp__s__*"})
	policy, err := retune.Build(r, &retune.Options{Allow: []string{"mcp__s__*"}})
	if err != nil || len(policy.Blocked) != 0 || len(policy.Notes) != 1 {
		t.Errorf("got %+v, %v; want a note and nothing blocked", policy, err)
	}
}

func TestWhatAServerVerdictRestsOn(t *testing.T) {
	plain := with(solved, first(2, failed), took(10), wrote(100), costs(2), offers("Read"), calls("Read"))
	has := offers("Read", "mcp__s__find")
	server := with(has, calls("mcp__s__find"))
	for name, c := range map[string]struct {
		without, having trait
		primary         abtest.Metric
		want            abtest.ServerVerdict
		reason          string
	}{
		"cheaper where not called":  {with(), with(has, costs(1), first(1, server, costs(3))), "", abtest.Unproven, "tasks that called it"},
		"the same, cost first":      {with(), with(has, costs(1), first(1, server, costs(3))), abtest.Cost, abtest.Unproven, "tasks that called it"},
		"cheaper, called once":      {with(), with(has, costs(1), first(1, server)), "", abtest.Unproven, "tasks that called it"},
		"better where not called":   {with(failed, first(7, solved)), with(has, solved, first(7, server)), "", abtest.Unproven, "tasks that called it"},
		"cheaper where called":      {with(), with(has, first(12, server, costs(1))), "", abtest.Keep, "cheaper"},
		"cheaper, faster elsewhere": {with(), with(has, took(5), wrote(50), first(8, server, took(10), wrote(100), costs(1))), "", abtest.Keep, "were cheaper"},
		"dearer to have on offer":   {with(), with(has, costs(3), first(1, server)), "", abtest.Drop, "dearer"},
		"dearer where not offered":  {with(), with(costs(3), first(1, server, costs(2))), "", abtest.Unproven, "tasks that had it"},
		"cheaper, few outcomes":     {with(), with(server, costs(1), first(14, unknown), first(1, failed)), "", abtest.Unproven, "missing"},
		"dearer, few outcomes":      {with(), with(server, costs(3), first(14, unknown), first(1, failed)), "", abtest.Unproven, "missing"},
		"better, few outcomes":      {first(8, failed), with(server, unknown, first(8, solved), first(1, failed)), "", abtest.Unproven, "missing"},
		"a gap that cannot matter":  {with(), with(server, costs(1), first(1, unknown)), "", abtest.Keep, "cheaper"},
		"assumed":                   {guessed, with(server, guessed, costs(1)), "", abtest.Keep, "the outcome is assumed"},
		"a faster model":            {with(), with(server, took(5)), "", abtest.Unproven, "the model's speed"},
		"slower":                    {with(), with(server, took(20), wrote(200)), "", abtest.Unproven, "slower"},
	} {
		without, having, opts := runOf(16, plain, c.without), runOf(16, plain, c.having), &abtest.Options{Primary: c.primary}
		for _, r := range []*abtest.Report{compare(t, without, having, opts), compare(t, having, without, opts)} {
			if s := r.Servers[0]; s.Verdict != c.want || !strings.Contains(s.Reason, c.reason) || strings.Contains(s.Reason, "and faster") {
				t.Errorf("%s: got %s, because %s; want %s and %q", name, s.Verdict, s.Reason, c.want, c.reason)
			}
		}
	}
}

package abtest_test

import (
	"strings"
	"testing"

	"github.com/repick/repick/abtest"
	"github.com/repick/repick/retune"
)

func TestToolsThatAreSpared(t *testing.T) {
	plain := with(solved, took(100), wrote(1000), costs(2), offers("Grep", "Glob", "mcp__both__find"))
	grep, glob, server := calls("Grep"), calls("Glob"), calls("mcp__s__find")
	slower, faster := with(took(120), wrote(1200)), with(took(80), wrote(800))
	for name, c := range map[string]struct {
		a, b           trait
		primary        abtest.Metric
		spared, reason string
		blocked        []string
	}{
		"slower":                     {with(grep, slower), glob, "", "", "", []string{"Grep"}},
		"slower, and solves less":    {with(grep, slower, first(3, failed)), glob, "", "", "", []string{"Grep"}},
		"slower, a better outcome":   {with(grep, slower), with(glob, first(10, failed)), "", "Grep", "did better on outcome", nil},
		"the same, time first":       {with(grep, slower), with(glob, first(10, failed)), abtest.Seconds, "Grep", "did better on outcome", nil},
		"slower, a better score":     {with(grep, slower, scored(0.9)), with(glob, scored(0.89)), "", "Grep", "did better on score", nil},
		"slower, a better primary":   {with(grep, slower, costs(1)), glob, abtest.Cost, "Grep", "did better on cost", nil},
		"slower, solves a few more":  {with(grep, slower), with(glob, first(2, failed)), "", "Grep", "solved more often", nil},
		"a server that solves more":  {with(server, slower), with(grep, first(10, failed)), "", "mcp__s__find", "keep", nil},
		"a server that is cheaper":   {with(server, slower, costs(1)), grep, "", "mcp__s__find", "keep", nil},
		"a server that solves less":  {with(server, faster, first(10, failed)), grep, "", "Grep", "did better on outcome", []string{"mcp__s__*"}},
		"beaten by a dropped server": {with(server, faster, first(1, took(2000), wrote(20000)), costs(3)), grep, "", "Grep", "drop", []string{"mcp__s__*"}},
		"a slower model":             {with(grep, took(160)), glob, "", "Grep", "the model's speed", nil},
		"and fewer solved":           {with(grep, took(160), first(10, failed)), glob, "", "", "", []string{"Grep"}},
		"a faster model hides none":  {with(grep, took(60), first(10, failed)), glob, "", "Glob", "did better on outcome", []string{"Grep"}},
	} {
		a, b, opts := runOf(50, plain, c.a), runOf(50, plain, c.b), &abtest.Options{Primary: c.primary}
		for _, r := range []*abtest.Report{compare(t, a, b, opts), compare(t, b, a, opts)} {
			policy, err := retune.Build(r, nil)
			if err != nil {
				t.Fatal(err)
			}
			equal(t, name+": blocked", policy.Blocked, c.blocked)
			if notes := strings.Join(policy.Notes, ""); !strings.HasPrefix(notes, c.spared) || !strings.Contains(notes, c.reason) || notes != "" && c.spared == "" {
				t.Errorf("%s: the notes are %q; want %q and %q", name, notes, c.spared, c.reason)
			}
			for _, row := range r.Tools {
				if row.Tool == c.spared && row.Hint != "" {
					t.Errorf("%s: the hint %q", name, row.Hint)
				}
			}
		}
	}
}

func TestTimeUnderModelWaitIsNoEvidence(t *testing.T) {
	r := compare(t, runOf(30, solved, took(160), wrote(9), calls("Grep"), first(10, failed)), runOf(30, solved, took(100), wrote(9), calls("Glob")), nil)
	equal(t, "losses", r.Blamed[0].Losses, 10)
}

package retune_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/repick/repick/abtest"
	"github.com/repick/repick/retune"
)

func names(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}

func TestMatching(t *testing.T) {
	for _, c := range []struct{ blocked, allowed, tool, command, want string }{
		{"grep", "", "Grep", "", "grep"},
		{"grep", "", "ripgrep", "", ""},
		{"grep", "GREP", "grep", "", ""},
		{"*grep*", "grep", "grep", "", ""},
		{"*grep*", "grep", "ripgrep", "", "*grep*"},
		{"*", "Read", "Edit", "", "*"},
		{"*", "Read", "Read", "", ""},
		{"grep", "*", "grep", "", "grep"},
		{"mcp__s__*", "", "mcp__s__find", "", "mcp__s__*"},
		{"mcp__s__*", "mcp__s__f", "mcp__s__f", "", ""},
		{"mcp__s", "", "mcp__s__find", "", "mcp__s"},
		{"mcp__s", "", "mcp__s2__find", "", ""},
		{"grep", "", "Bash", "cd src && grep -r x", "grep"},
		{"grep", "", "Bash", "make && /usr/bin/grep x f", "grep"},
		{"grep", "", "exec_command", `bash -lc "LC_ALL=C timeout 5 grep x f"`, "grep"},
		{"grep", "Bash", "Bash", "grep x f", "grep"},
		{"grep", "", "Bash", "go test | grep FAIL", ""},
		{"grep", "", "Bash", "echo grep", ""},
		{"go", "go test", "Bash", "go test ./...", ""},
		{"go", "go test", "Bash", "go build", "go"},
		{"git push", "", "Bash", "git push origin", "git push"},
		{"git push", "", "Bash", "git status", ""},
		{"Bash", "go", "exec_command", "ls", "Bash"},
		{"Bash", "go", "Bash", "go vet", ""},
	} {
		p := &retune.Policy{Blocked: names(c.blocked), Allowed: names(c.allowed)}
		rule, got := p.Check(c.tool), ""
		if c.command != "" {
			rule = p.CheckCommand(c.tool, c.command)
		}
		if rule != nil {
			got = rule.Tool
		}
		if got != c.want {
			t.Errorf("%+v: blocked by %q", c, got)
		}
	}
	if rule := (*retune.Policy)(nil).CheckCommand("Bash", "grep x"); rule != nil {
		t.Errorf("no policy gave %v", rule)
	}
}

func blaming(tools ...string) *abtest.Report {
	report := &abtest.Report{BaselineRun: "a", CandidateRun: "b", Pairs: 3}
	for _, tool := range tools {
		report.Blamed = append(report.Blamed, abtest.Blame{Tool: tool, Strength: "weak", Losses: 3, Class: "search", Peers: []string{"grep", "rg"}})
	}
	return report
}

func TestBuildStepByStep(t *testing.T) {
	var current *retune.Policy
	for _, step := range []struct {
		name                           string
		report                         *abtest.Report
		block, allow, blocked, allowed string
		notes                          int
	}{
		{"allow wins", blaming("grep"), "cat,find", "find", "cat,grep", "find", 0},
		{"flags edit", nil, "sed", "", "cat,grep,sed", "find", 0},
		{"a new comparison keeps only manual rules", blaming("rg"), "", "sed", "cat,rg", "find,sed", 0},
		{"the last of a class stays", blaming("grep", "rg"), "", "", "cat,grep", "find,sed", 1},
		{"an exception lifts a rule", nil, "", "Grep", "cat", "find,Grep,sed", 0},
		{"and outlasts a comparison", blaming("grep"), "", "", "cat", "find,Grep,sed", 1},
		{"blocking ends an exception", nil, "grep", "", "cat,grep", "find,sed", 0},
		{"manual blocks count against the class", blaming("rg"), "", "", "cat,grep", "find,sed", 1},
	} {
		p, err := retune.Build(step.report, &retune.Options{Current: current, Block: names(step.block), Allow: names(step.allow)})
		if err != nil {
			t.Fatal(err)
		}
		diff := cmp.Diff([][]string{names(step.blocked), names(step.allowed)}, [][]string{p.Blocked, p.Allowed})
		if diff != "" || len(p.Notes) != step.notes || len(p.Rules) != len(p.Blocked) || p.Evidence != "ab:a:b" {
			t.Fatalf("%s: %+v\n%s", step.name, p, diff)
		}
		current = p
	}
}

func TestBuildRefuses(t *testing.T) {
	if _, err := retune.Build(&abtest.Report{}, nil); err == nil {
		t.Error("a report without pairs was accepted")
	}
	for _, name := range []string{"", " ", "a,b", "a\x1b"} {
		if _, err := retune.Build(nil, &retune.Options{Block: []string{name}}); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}

func TestNamesThatCouldNeverMatchAreRefused(t *testing.T) {
	for name, refused := range map[string]bool{
		"Bash(git push:*)": true, "runs/a.jsonl": true, "git push origin/main": false, "mcp__s__a/b": false, "python -c f()": false,
	} {
		if _, err := retune.Build(nil, &retune.Options{Block: []string{name}}); (err != nil) != refused {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestARuleOnReadSparesTheShellsOwn(t *testing.T) {
	for blocked, want := range map[string]bool{"Read": false, "Bash": true} {
		p := &retune.Policy{Blocked: []string{blocked}}
		if rule := p.CheckCommand("Bash", "while read l; do :; done < f"); (rule != nil) != want {
			t.Errorf("with %s blocked: got %v", blocked, rule)
		}
	}
}

package trace_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/repick/repick/trace"
)

func conversation() []string {
	return strings.Split(with(`"sessionId":"s"`,
		at(0, prompt("Fix the tests")), at(1, ran("a", "ls")), at(10, prompt("Yes, please.")), at(12, ran("b", "make")),
		at(20, prompt("Add docs")), with(`"isSidechain":true,"agentId":"x"`, at(21, ran("c", "rg x"))), at(25, ran("d", "cat a")),
		at(30, prompt("go on")), at(31, ran("e", "git diff")), at(40, prompt("No tests run")), at(41, ran("f", "ls -l")),
	), "\n")
}

func TestSplitPrompts(t *testing.T) {
	run := parse(t, &trace.Options{SplitPrompts: true}, conversation()...)
	equal(t, "tasks", verdicts(run), "Add docs= Fix the tests= No tests run=")
	equal(t, "work", summary(run), "ls:ok make:ok 30 | cat:ok git:ok rg:ok 45 | ls:ok 15")
	var sum trace.Usage
	for _, a := range run.Attempts {
		sum = sum.Plus(a.Totals)
	}
	equal(t, "sum", sum, parse(t, nil, conversation()...).Attempts[0].Totals)
}

func TestSplitSharesOutTotals(t *testing.T) {
	text := trajectory("x", `,"final_metrics":{"total_prompt_tokens":41,"total_completion_tokens":10,"total_cost_usd":1}`,
		`"source":"user","message":"Fix it"`, acted("bash", "ls", ""), `"source":"user","message":"Add docs"`, acted("bash", "make", ""))
	run := parse(t, &trace.Options{SplitPrompts: true}, text)
	equal(t, "sum", run.Attempts[0].Totals.Plus(run.Attempts[1].Totals), parse(t, nil, text).Attempts[0].Totals)
	equal(t, "said so", strings.Contains(warnings(run), "estimate"), true)
}

func TestSplitRecordedHalfwayAndAgain(t *testing.T) {
	records, split := conversation(), &trace.Options{SplitPrompts: true}
	whole := filepath.Join(folder(t, map[string]string{"s.jsonl": lines(records...)}), "s.jsonl")
	for n := 1; n < len(records); n++ {
		half := filepath.Join(t.TempDir(), "s.jsonl")
		if err := os.WriteFile(half, []byte(lines(records[:n]...)), 0o600); err != nil {
			t.Fatal(err)
		}
		sameAttempts(t, recorded(t, split, half, whole), load(t, split, whole))
	}
	equal(t, "split again", recorded(t, split, whole).Apply(split), nil)
	unsplit := recorded(t, nil, whole)
	if err := unsplit.Apply(split); err == nil {
		t.Error("a run of whole sessions was taken as split")
	}
	if _, err := trace.Load(t.Context(), []string{whole}, &trace.Options{SplitPrompts: true, Earlier: unsplit}); err == nil {
		t.Error("a session could be recorded both whole and split")
	}
}

package trace_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/repick/repick/internal/corpus"
	"github.com/repick/repick/trace"
)

func find(t *testing.T, dir, pattern string) []string {
	t.Helper()
	var paths []string
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if ok, _ := filepath.Match(pattern, filepath.Base(path)); ok && err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("no %s in %s: %v", pattern, dir, err)
	}
	return paths
}

func TestCorpusScriptedStatuses(t *testing.T) {
	statuses := map[string]trace.Status{"succeeded": trace.OK, "failed": trace.Failed, "no-match": trace.Empty, "denied": trace.Denied}
	for _, agent := range []string{"claude-code", "codex", "codex-code-mode"} {
		dir := corpus.Path(t, "scripted", agent)
		for _, path := range append(find(t, dir, "session.jsonl"), find(t, dir, "stream.jsonl")...) {
			var truth struct {
				Calls []struct{ Label, Truth string }
			}
			data, err := os.ReadFile(filepath.Join(filepath.Dir(path), "result.json"))
			if err != nil || json.Unmarshal(data, &truth) != nil {
				t.Fatalf("%s has no ground truth: %v", path, err)
			}
			// Codex's stream omits what never ran, and has parallel calls in any order.
			partial := agent != "claude-code" && filepath.Base(path) == "stream.jsonl"
			var got, want []trace.Status
			for _, c := range truth.Calls {
				status, requested := statuses[c.Truth]
				if c.Label == "mcp_blocked" && !partial {
					status = trace.Failed // the deny list hides the tool, so the file says that there is none
				}
				if requested && (!partial || status != trace.Denied && c.Label != "edit_bad" && c.Label != "unknown_tool") {
					want = append(want, status)
				}
			}
			for call := range load(t, nil, path).Attempts[0].Calls() {
				got = append(got, call.Status)
			}
			if partial {
				slices.Sort(got)
				slices.Sort(want)
			}
			equal(t, path, got, want)
		}
	}
}

func TestCorpusIsReadAndResumed(t *testing.T) {
	for _, dir := range []string{"claude-code", "claude-stream", "codex", "codex-exec", "scripted/claude-code", "scripted/codex", "scripted/codex-code-mode"} {
		for _, path := range find(t, corpus.Path(t, dir), "*.jsonl") {
			if name := filepath.Base(path); name == "hooks.jsonl" || name == "mcp.jsonl" {
				continue
			}
			t.Run(filepath.Base(path), func(t *testing.T) {
				for _, p := range load(t, nil, path).Skipped {
					if p.Kind != trace.NoActivity && (filepath.Base(filepath.Dir(path)) != "axi" || p.Count != 19) {
						t.Error(p)
					}
				}
				checkResuming(t, path, 2)
			})
		}
	}
}

// The figures are those of a separate script: distinct tool_use ids, and the
// last usage of each message id.
func TestCorpusClaudeTotals(t *testing.T) {
	var calls int
	var sum trace.Usage
	for _, a := range load(t, nil, corpus.Path(t, "claude-code")).Attempts {
		calls, sum = calls+len(slices.Collect(a.Calls())), sum.Plus(a.Totals)
	}
	equal(t, "calls", calls, 1849)
	equal(t, "tokens", sum.Tokens, new(int64(161131617)))
}

func TestCorpusForks(t *testing.T) {
	dir := corpus.Path(t, "claude-code", "oh-my-posh")
	run := load(t, nil, find(t, dir, "33cbf43f*")[0], find(t, dir, "d1ffb512*")[0])
	equal(t, "attempts", len(run.Attempts), 1)
	copies := slices.DeleteFunc(run.Attempts[0].Sessions[1].Calls, func(c trace.Call) bool { return !c.Copy })
	equal(t, "copies", len(copies), 178)
}

func TestCorpusLumen(t *testing.T) {
	expected, err := os.ReadFile(corpus.Path(t, "benchmarks", "lumen", "EXPECTED.md"))
	if err != nil {
		t.Fatal(err)
	}
	for side, arm := range []string{"baseline", "with-lumen"} {
		run := load(t, &trace.Options{TaskFrom: regexp.MustCompile(`([a-z]+-hard)-`)}, corpus.Path(t, "benchmarks", "lumen", arm))
		equal(t, "attempts", len(run.Attempts), 9)
		for _, a := range run.Attempts {
			_, row, _ := strings.Cut(string(expected), "\n| "+a.Task+" | ")
			cell := func(i int) string { return strings.Split(strings.Split(row, " | ")[i], " / ")[side] }
			got := fmt.Sprintf("%.1f %.4f %d %d", *a.Totals.Seconds, *a.Totals.Cost, *a.Totals.Output, len(slices.Collect(a.Calls())))
			equal(t, arm+" "+a.Task, got, strings.Join([]string{cell(1), cell(2), cell(4), cell(5)}, " "))
		}
	}
}

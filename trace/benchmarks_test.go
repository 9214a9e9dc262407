package trace_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/repick/repick/internal/corpus"
	"github.com/repick/repick/trace"
)

// figures sums up a run in the terms of the experiments' EXPECTED.md.
func figures(run *trace.Run) string {
	var total trace.Usage
	var known, resolved, cut, calls, nonzero int
	for _, a := range run.Attempts {
		total = total.Plus(a.Totals)
		if a.Outcome.Known() {
			known++
		}
		if a.Outcome.Resolved != nil && *a.Outcome.Resolved {
			resolved++
		}
		if a.Outcome.CutOff != "" {
			cut++
		}
		for call := range a.Calls() {
			if calls++; call.ExitCode != nil && *call.ExitCode != 0 {
				nonzero++
			}
		}
	}
	total = total.Plus(trace.Usage{Seconds: new(0.0), Cost: new(0.0), Tokens: new(int64(0)), Output: new(int64(0))})
	return fmt.Sprintf("attempts=%d known=%d resolved=%d cut=%d calls=%d nonzero=%d seconds=%.1f cost=%.4f output=%d prompt=%d tokens=%d ",
		len(run.Attempts), known, resolved, cut, calls, nonzero, *total.Seconds, *total.Cost, *total.Output, *total.Tokens-*total.Output, *total.Tokens)
}

func TestCorpusBenchmarks(t *testing.T) {
	judged := &trace.Options{OutcomeFrom: "*-judge.json:rating=Good,Perfect", TaskFrom: regexp.MustCompile(`(\w+-hard)`)}
	scored := &trace.Options{OutcomeFrom: "scored.json:step_avg_score"}
	for _, c := range []struct {
		path string
		opts *trace.Options
		want string
	}{
		{"benchmarks/lumen/baseline", judged, "attempts=9 known=9 resolved=8 calls=291 seconds=1836.7 cost=4.5057 tokens=12097286"},
		{"benchmarks/lumen/with-lumen", judged, "attempts=9 known=9 resolved=8 calls=193 seconds=1283.5 cost=3.2131 tokens=5496212"},
		{"benchmarks/sense-five-arms/baseline", scored, "attempts=6 known=6 cut=2 calls=214"},
		{"benchmarks/mini-swe-rerun/deepseek_chat_dev", nil,
			"attempts=23 known=23 resolved=8 cut=0 calls=1843 nonzero=190 seconds=13211.1 cost=1.5777 output=376068 prompt=39000961"}, // and one time-out
		{"benchmarks/mini-swe-rerun/deepseek_chat_dev_rerun", nil,
			"attempts=23 known=23 resolved=8 calls=1967 nonzero=177 seconds=21610.5 cost=1.5656 output=414955 prompt=44820234"},
		{"benchmarks/polydev-outcomes/baseline", nil, "attempts=40 known=40 resolved=25"},
		{"benchmarks/polydev-outcomes/polydev", nil, "attempts=40 known=40 resolved=25"},
		{"benchmarks/swebench-pro-outcomes/claude-4sonnet-10132025", nil, "attempts=562 known=562 resolved=240"},
		{"benchmarks/swebench-pro-outcomes/claude-45sonnet-10132025/eval_results.json", nil, "attempts=730 known=730 resolved=319"},
		{"swe-agent/mini-v1", nil, "attempts=7 known=6"},
		{"atif/harbor-jobs/clawbench-19-kimi2.6", nil, "attempts=3 known=3 cut=1 calls=421"},
		{"atif/harbor-jobs/pinchbench-147-kimi2.6", nil, "attempts=3 known=3 cut=1 calls=93"},
		{"atif/harbor-golden/terminus_2", nil, "attempts=3 prompt=18021"}, // 7802 twice, and 2417
		{"atif/harbor-golden/openhands", nil, "attempts=1 calls=2 tokens=300"},
		{"atif/claude-code-v1.7", nil, "calls=46 cost=3.1485 prompt=4013056"},
		{"atif/codescalebench-damaged", nil, "attempts=10 known=0"},
		{"atif/nemo-examples", nil, "attempts=2 calls=1 tokens=0"},
	} {
		t.Run(c.path, func(t *testing.T) {
			path := corpus.Path(t, strings.Split(c.path, "/")...)
			run := load(t, c.opts, path)
			for want := range strings.FieldsSeq(c.want) {
				if got := figures(run); !strings.Contains(got, want+" ") {
					t.Errorf("want %s in %s", want, got)
				}
			}
			equal(t, "warnings", warnings(run), "")
			sameAttempts(t, recorded(t, c.opts, path, path), run)
		})
	}
}

func TestCorpusRepeatedUsage(t *testing.T) {
	totals := load(t, nil, corpus.Path(t, "atif", "codescalebench-damaged", "00903c52c51f")).Attempts[0].Totals
	equal(t, "prompt tokens of the five requests", *totals.Input+*totals.CacheRead, 205266)
}

func TestCorpusTrajectoryLines(t *testing.T) {
	run := load(t, nil, corpus.Path(t, "atif"), corpus.Path(t, "swe-agent", "mini-v1"),
		corpus.Path(t, "benchmarks", "mini-swe-rerun", "deepseek_chat_dev", "pydicom__pydicom-901"))
	for _, a := range run.Attempts {
		for _, s := range a.Sessions {
			data, err := os.ReadFile(s.File)
			if err != nil {
				t.Fatal(err)
			}
			text := strings.Split(string(data), "\n")
			for _, call := range s.Calls {
				// A reply's own role is less indented than the one in the provider's response.
				line := text[call.Line-1]
				if !strings.Contains(line, `"function_name": "`+call.Tool) && !strings.HasPrefix(line, `      "role": "assistant"`) &&
					(s.Agent != "terminus-2" || !strings.Contains(line, "step_id")) {
					t.Errorf("%s:%d is not call %d: %.60s", s.File, call.Line, call.Turn, line)
					break
				}
			}
		}
	}
}

func TestCorpusSplitAddsUp(t *testing.T) {
	for _, agent := range []string{"claude-code", "claude-stream", "codex"} {
		_, whole, _ := strings.Cut(figures(load(t, nil, corpus.Path(t, agent))), "calls=")
		_, split, _ := strings.Cut(figures(load(t, &trace.Options{SplitPrompts: true}, corpus.Path(t, agent))), "calls=")
		equal(t, agent, split, whole)
	}
}

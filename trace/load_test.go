package trace_test

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/repick/repick/trace"
)

const exportLine = `{"task":"Find it!","step":1,"tool":"grep","available":["grep","rg"],"resolved":true,"secs":1.5,"tokens":7,"fallback":"rg"}`

func TestSubagentLayouts(t *testing.T) {
	const id = "00000000-0000-4000-8000-000000000001"
	main := lines(with(`"sessionId":"`+id+`"`, at(0, prompt("fix it")), at(10, ran("a", "ls"))))
	child := with(`"isSidechain":true,"sessionId":"`+id+`"`, at(2, prompt("brief")), at(5, ran("b", "rg x")))
	named := lines(with(`"agentId":"x"`, child))
	for layout, files := range map[string]map[string]string{
		"inline": {id + ".jsonl": main + child},
		"beside": {id + ".jsonl": main, "agent-x.jsonl": named},
		"below":  {id + ".jsonl": main, id + "/subagents/agent-x.jsonl": named},
	} {
		dir := folder(t, files)
		for _, path := range []string{dir, filepath.Join(dir, id+".jsonl")} {
			run := load(t, nil, path)
			equal(t, layout, summary(run), "ls:ok rg:ok 30")
			equal(t, layout+": parent", run.Attempts[0].Sessions[1].Parent, id)
			equal(t, layout+": task", run.Attempts[0].Task, "fix it")
			equal(t, layout+": seconds", run.Attempts[0].Totals.Seconds, new(10.0))
		}
	}
}

func TestSecondsLeaveOutWaitingAndSurviveCompaction(t *testing.T) {
	run := parse(t, nil, at(0, prompt("one")), at(4, ran("a", "ls")), at(600, prompt("two")),
		at(601, `{"type":"system","subtype":"compact_boundary"}`), at(602, with(`"isCompactSummary":true`, prompt("so far"))), at(606, ran("b", "pwd")))
	equal(t, "run", summary(run), "ls:ok pwd:ok 30")
	equal(t, "seconds", run.Attempts[0].Totals.Seconds, new(10.0))
	equal(t, "nothing recorded", parse(t, nil, prompt("one")).Attempts[0].Totals, trace.Usage{})
}

func TestTaskNames(t *testing.T) {
	answer := reply(1)
	message := func(text string) string {
		return envelope("response_item", `"type":"message","role":"user","content":[{"text":%q}]`, text)
	}
	for want, records := range map[string][]string{
		"after clear":  {prompt("<command-name>/clear</command-name>"), prompt("<local-command-stdout></local-command-stdout>"), prompt("after clear"), answer},
		"after init":   {prompt("<command-name>/init</command-name>"), answer, prompt("after init")},
		"/init":        {prompt("<command-name>/init</command-name>"), answer, prompt("!ls")},
		"after escape": {prompt("!echo hello"), answer, prompt("after escape")},
		"after model":  {prompt("<command-name>/model</command-name>"), prompt("after model"), answer},
		"/review 12":   {prompt("<command-name>/review</command-name><command-args>12</command-args>"), with(`"isMeta":true`, prompt("expanded")), answer},
		"in an editor": {prompt("<ide_opened_file>a.go</ide_opened_file> in an editor"), answer},
		"compacted":    {with(`"isCompactSummary":true`, prompt("so far")), prompt("compacted"), answer},
		"TOKEN=*** go": {prompt("TOKEN=abc123 go"), answer},
		"in codex":     {meta("t", ""), message("<environment_context>x"), message("# Context from my IDE setup:\na.go\n## My request for Codex:\nin codex")},
		"sub/s":        {answer},
	} {
		equal(t, "task", load(t, nil, folder(t, map[string]string{"sub/s.jsonl": lines(records...)})).Attempts[0].Task, want)
	}
	for task, want := range map[string]string{" Fix: the_Bug! ": "fix-the-bug", "Cafe\u0301 修复": "café-修复", "हिन्दी": "हिन्दी", "???": "???"} {
		equal(t, "signature", trace.Signature(task), want)
	}
}

func TestTaskFrom(t *testing.T) {
	dir := folder(t, map[string]string{"go-hard-1.jsonl": lines(prompt("fix it"))})
	equal(t, "task", load(t, &trace.Options{TaskFrom: regexp.MustCompile(`([a-z]+)-hard-`)}, dir).Attempts[0].Task, "go")
	run := load(t, &trace.Options{TaskFrom: regexp.MustCompile(`(x)-easy-`)}, dir)
	equal(t, "task without a match", run.Attempts[0].Task, "fix it")
	equal(t, "problem", run.Skipped[0].Kind, trace.Unapplied)
}

func TestAssume(t *testing.T) {
	opts := &trace.Options{Assume: trace.AssumeResolved}
	started := lines(meta("t", ""), envelope("event_msg", `"type":"task_started"`), command("a", "ls"), exited("a", 0))
	stream := lines(with(`"session_id":"s"`, `{"type":"system","subtype":"init","tools":[]}`, ran("a", "ls")))
	for text, finished := range map[string]bool{
		lines(ran("a", "ls"), reply(1)):                                true,
		lines(bash("a", "ls")):                                         false,
		lines(ran("a", "ls"), prompt("[Request interrupted by user]")): false,
		started: false,
		started + envelope("event_msg", `"type":"task_complete"`):                                         true,
		started + envelope("response_item", `"type":"message","role":"assistant","phase":"final_answer"`): true,
		stream: false,
		stream + `{"type":"result","session_id":"s","subtype":"success"}`:         true,
		stream + `{"type":"result","session_id":"s","subtype":"error_max_turns"}`: false,
	} {
		o := parse(t, opts, text).Attempts[0].Outcome
		equal(t, text, []bool{o.Known(), o.Assumed, o.CutOff == ""}, []bool{finished, finished, finished})
	}
	known := parse(t, opts, strings.Replace(exportLine, "true", "false", 1))
	equal(t, "a known outcome", known.Attempts[0].Outcome, trace.Outcome{Resolved: new(false)})
}

func TestExports(t *testing.T) {
	for _, line := range []string{
		exportLine,
		`{"intent":"Find it!","seq":1,"name":"grep","tools":["grep","rg"],"ok":true,"duration_ms":1500,"tokens_in":7,"fallback":"rg"}`,
		`{"task_sig":"find-it","step_idx":1,"tool":"grep","available_tools":["grep","rg"],"outcome":{"resolved":true,"secs":1.5,"tokens":7,"fallback":"rg"}}`,
	} {
		run := parse(t, nil, line, strings.NewReplacer(":1,", ":0,", `:"grep"`, `:"ls"`, "true", "false", "Find", "FIND").Replace(line))
		equal(t, line, summary(run), "ls:unknown grep:unknown 14")
		a := run.Attempts[0]
		equal(t, "id", a.ID, "find-it")
		equal(t, "outcome", a.Outcome.Resolved, new(true))
		equal(t, "seconds", a.Totals.Seconds, new(3.0))
		equal(t, "decision", a.Sessions[0].Calls[1].Decision, &trace.Decision{Step: 1, Resolved: true, Tokens: 7, Fallback: "rg", Offered: []string{"grep", "rg"}})
	}
}

func TestBadInput(t *testing.T) {
	second := func(old, changed string) string {
		return lines(exportLine, strings.Replace(exportLine, old, changed, 1))
	}
	for text, want := range map[string]string{
		second("1.5", "-3"):             `:2: "secs" is -3; it must be 0 or more`,
		second(`"tokens":7,`, ""):       `:2: "tokens" is missing`,
		second(":1,", ":1.5,"):          `:2: "step" is 1.5`,
		second("true", `"maybe"`):       `:2: "resolved"`,
		second("Find it!", " "):         `:2: "task"`,
		second(`["grep","rg"]`, "[1]"):  `:2: "available"`,
		lines(exportLine, "oops"):       ":2: not valid JSON",
		lines("oops", exportLine):       ":1: not valid JSON",
		lines(`{"task":1}`, exportLine): ":1: lacks the fields",
		lines(exportLine) + `{"task":`:  ":2: breaks off",
		lines(`{"hello":1}`):            "unknown format",
		"plain text":                    "unknown format",
	} {
		if _, err := trace.Parse(strings.NewReader(text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
	for want, opts := range map[string]*trace.Options{"unknown agent": {Agent: "nobody"}, "asked for is codex": {Agent: "CODEX"}, "no group": {TaskFrom: regexp.MustCompile("x")}} {
		if _, err := trace.Parse(strings.NewReader(exportLine), opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := trace.Load(t.Context(), []string{filepath.Join(t.TempDir(), "none")}, nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := trace.Load(ctx, []string{t.TempDir()}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled context: %v", err)
	}
}

func TestSkippedInFolder(t *testing.T) {
	run := load(t, nil, folder(t, map[string]string{"a.jsonl": lines(bash("a", "ls"), "oops", result("a", "x", false)), "b.jsonl": "", "c.md": "# Notes\n"}))
	var kinds []trace.ProblemKind
	for _, p := range run.Skipped {
		kinds = append(kinds, p.Kind)
	}
	equal(t, "run", summary(run), "ls:ok 15")
	equal(t, "skipped", kinds, []trace.ProblemKind{trace.DamagedLine, trace.NoActivity, trace.NotTranscript})
	equal(t, "line", run.Skipped[0].Line, 2)
}

package trace_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/repick/repick/trace"
)

// samples are single files with the summary that they must give.
func samples() map[string][2]string {
	siblings := []string{bash("0", "make"), result("0", "Exit code 2\nboom", true)}
	for i := range 26 {
		id := fmt.Sprint("s", i)
		siblings = append(siblings, bash(id, "ls"), result(id, "<tool_use_error>Sibling tool call errored</tool_use_error>", true))
	}
	growing := []string{reply(9), strings.Replace(reply(9), "m-9", "other", 1), reply(159)}
	record := envelope("token_usage_record", `"usage":{"input_tokens":7}`)
	search := envelope("response_item", `"type":"web_search_call","status":"completed","action":{"query":"q"}`)
	thread := meta("t", "")
	return map[string][2]string{
		"one response in two records": {lines(bash("a", "ls"), strings.Replace(bash("b", "pwd"), "m-b", "m-a", 1)), "ls:unknown pwd:unknown 15"},
		"growing output":              {lines(growing...), "169"},
		"growing output of a request": {lines(with(`"requestId":"r"`, growing...)), "169"},
		"half a surrogate pair":       {lines(bash("a", "ls"), strings.Replace(result("a", "X", false), "X", `x\ud83d`, 1)), "ls:ok 15"},
		"spaces after colons":         {strings.ReplaceAll(lines(ran("a", "ls")), `":`, `": `), "ls:ok 15"},
		"refused":                     {lines(bash("a", "ls"), result("a", "The user doesn't want to proceed", true)), "ls:denied 15"},
		"denial kind":                 {lines(bash("a", "ls"), with(`"toolDenialKind":"permission-rule"`, result("a", "no", true))), "ls:denied 15"},
		"refusal quoted in output":    {lines(bash("a", "ls"), result("a", "Exit code 2\nThe user doesn't want to proceed", true)), "ls:failed 15"},
		"cancelled siblings":          {lines(siblings...), "make:failed " + strings.Repeat("ls:cancelled ", 26) + "405"},
		"grep without a match":        {lines(bash("a", "grep x f"), result("a", "Exit code 1", true)), "grep:empty 15"},
		"test piped into tail":        {lines(ran("a", "go test ./... | tail")), "go test:unknown 15"},
		"results out of order":        {lines(bash("a", "ls"), ran("b", "pwd"), result("a", "Exit code 2", true)), "ls:failed pwd:ok 30"},
		"result before its call":      {lines(with(`"parentUuid":"use-a"`, result("a", "Exit code 2", true)), bash("a", "ls")), "ls:failed 15"},
		"background shell": {lines(bash("a", "make"), with(`"toolUseResult":{"backgroundTaskId":"b"}`, result("a", "", false)),
			prompt("<task-notification><task-id>b</task-id><status>failed</status><summary>exit code 2</summary>")), "make:failed 15"},
		"inline subagent":        {lines(with(`"sessionId":"s"`, bash("a", "ls"), with(`"isSidechain":true`, prompt("brief"), ran("b", "pwd")), result("a", "x", false))), "ls:ok pwd:ok 30"},
		"unfinished last line":   {lines(ran("a", "ls")) + bash("b", "pwd")[:60], "ls:ok 15"},
		"last line, no newline":  {ran("a", "ls"), "ls:ok 15"},
		"repeated running total": {lines(thread, tokenCount(7, 7), tokenCount(7, 7), tokenCount(7, 14)), "14"},
		"restarted total":        {lines(thread, tokenCount(7, 7), tokenCount(7, 14), tokenCount(7, 7)), "21"},
		"two kinds of report":    {lines(thread, record, tokenCount(7, 7), record, tokenCount(7, 14)), "14"},
		"one search twice":       {lines(thread, tokenCount(7, 7), search, tokenCount(7, 14), search), "web_search:ok web_search:ok 14"},
		"exit code in a poll": {lines(thread, command("a", "go test"), output("a", "Process running with session ID 7\nOutput:\n"),
			command("b", "ls"), exited("b", 0), function("c", "write_stdin", `{"session_id":7}`), exited("c", 1)), "go test:failed ls:ok"},
		"never polled": {lines(thread, command("a", "make"), output("a", "Process running with session ID 7\nOutput:\nProcess exited with code 0")), "make:unknown"},
		"script without a code": {lines(thread, script("a", `await tools.exec_command({cmd: "rg x"}); // tools.no()`+"\n"+`await tools.exec_command({cmd: 'ls'})`),
			output("a", "Script completed\nOutput:\n")), "rg:unknown ls:unknown"},
		"script that prints its code later": {lines(thread, script("a", `text(await tools.exec_command({cmd: "make"}))`), output("a", "Script running with cell ID 4\n"),
			function("b", "wait", `{"cell_id":"4"}`), output("b", "Script completed\n"+`{"exit_code":2,"output":"x"}`)), "make:failed"},
		"interrupted turn": {lines(thread, command("a", "make"), envelope("event_msg", `"type":"turn_aborted"`)), "make:cancelled"},
		"codex exec": {lines(`{"type":"thread.started","thread_id":"t"}`,
			`{"type":"item.completed","item":{"id":"item_1","type":"command_execution","command":"bash -lc make","exit_code":3,"status":"failed"}}`,
			`{"type":"turn.completed","usage":{"input_tokens":5}}`, `{"type":"turn.completed","usage":{"input_tokens":9,"cached_input_tokens":4}}`), "make:failed 9"},
		"claude stream": {lines(with(`"session_id":"s"`, `{"type":"system","subtype":"init","tools":["Bash"]}`, ran("a", "ls"), with(`"parent_tool_use_id":"a"`, ran("b", "pwd")),
			`{"type":"result","usage":{"output_tokens":1},"modelUsage":{"x":{"outputTokens":40},"y":{"inputTokens":2}}}`)), "ls:ok pwd:ok 42"},
		"export": {lines(exportLine), "grep:unknown 7"},
	}
}

// The files have one name, so the format can only come from the content.
func TestSamples(t *testing.T) {
	for name, sample := range samples() {
		equal(t, name, summary(load(t, nil, folder(t, map[string]string{"s.jsonl": sample[0]}))), sample[1])
	}
}

func TestStatusesInRates(t *testing.T) {
	for status, want := range map[trace.Status]bool{trace.OK: true, trace.Empty: true, trace.Failed: true, trace.Denied: false, trace.Cancelled: false, trace.Unknown: false} {
		equal(t, string(status), status.Rated(), want)
	}
}

func TestClaudeFork(t *testing.T) {
	history := prompt("fix it") + "\n" + ran("a", "ls")
	original := lines(with(`"sessionId":"one"`, history))
	fork := lines(with(`"sessionId":"two"`, history, prompt("go on"), ran("b", "make")))
	run := load(t, nil, folder(t, map[string]string{"1.jsonl": original, "2.jsonl": fork}))
	equal(t, "together", summary(run), "ls:ok make:ok 30")
	equal(t, "origin", run.Attempts[0].Sessions[1].ForkOf, "one")

	earlier := &trace.Options{Earlier: parse(t, nil, original)}
	later := parse(t, earlier, fork)
	equal(t, "fork of an earlier session", summary(later), "make:ok 15")
	equal(t, "its attempt", later.Attempts[0].ID, "one")
	equal(t, "the earlier session again", summary(parse(t, earlier, original)), "ls:ok 15")
}

func TestCollidingCallIDsAreNoCopies(t *testing.T) {
	one := lines(with(`"sessionId":"one"`, ran("toolu_01", "ls")))
	two := strings.NewReplacer(`"one"`, `"two"`, "use-", "other-").Replace(one)
	equal(t, "run", summary(load(t, nil, folder(t, map[string]string{"1.jsonl": one, "2.jsonl": two}))), "ls:ok 15 | ls:ok 15")
}

func TestCodexChildReplaysParent(t *testing.T) {
	history := lines(command("a", "ls"), exited("a", 0), tokenCount(7, 7))
	own := lines(command("b", "make"), exited("b", 2), tokenCount(5, 12))
	for _, link := range []string{`,"forked_from_id":"p"`, `,"source":{"subagent":{"thread_spawn":{"parent_thread_id":"p"}}}`} {
		for _, header := range []string{"", lines(meta("p", ""))} {
			dir := folder(t, map[string]string{"parent.jsonl": lines(meta("p", "")) + history, "child.jsonl": lines(meta("c", link)) + header + history + own})
			equal(t, link+header, summary(load(t, nil, dir)), "ls:ok make:failed 12")
		}
	}
	alone := parse(t, nil, at(0, meta("c", `,"forked_from_id":"p"`)), at(0, history), at(9, own))
	equal(t, "without its parent", summary(alone), "make:failed 5")
}

func TestCompressed(t *testing.T) {
	plain := lines(meta("t", ""), command("a", "ls"), exited("a", 0))
	var gz bytes.Buffer
	w := gzip.NewWriter(&gz)
	_, err := io.WriteString(w, plain)
	z, zErr := zstd.NewWriter(nil)
	if err := cmp.Or(err, zErr, w.Close()); err != nil {
		t.Fatal(err)
	}
	for name, packed := range map[string]string{"r.jsonl.gz": gz.String(), "r.jsonl.zst": string(z.EncodeAll([]byte(plain), nil))} {
		for _, files := range []map[string]string{{name: packed}, {name: packed, "r.jsonl": plain}} {
			run := load(t, nil, folder(t, files))
			equal(t, name, summary(run), "ls:ok")
			equal(t, "sessions", len(run.Attempts[0].Sessions), 1)
		}
		if _, err := trace.Parse(strings.NewReader(packed[:len(packed)-6]), nil); err == nil {
			t.Errorf("%s: a truncated file was read as whole", name)
		}
	}
}

func TestLongLine(t *testing.T) {
	long := strings.Replace(result("a", "X", false), "X", strings.Repeat("x", 15<<20), 1)
	equal(t, "run", summary(parse(t, nil, bash("a", "ls"), long, ran("b", "pwd"))), "ls:ok pwd:ok 30")
}

// A heapProbe is an empty reader that notes the most live memory it has seen.
type heapProbe struct{ most uint64 }

func (p *heapProbe) Read([]byte) (int, error) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	p.most = max(p.most, stats.HeapAlloc)
	return 0, io.EOF
}

func TestHugeFileInBoundedMemory(t *testing.T) {
	const calls = 1100
	filler := strings.Repeat("x", 1<<20)
	var probe heapProbe
	var pieces []io.Reader
	for i := range calls {
		id := fmt.Sprint(i)
		before, after, _ := strings.Cut(lines(bash(id, "ls"), result(id, "X", false)), "X")
		pieces = append(pieces, strings.NewReader(before), strings.NewReader(filler), strings.NewReader(after))
		if i%100 == 99 {
			pieces = append(pieces, &probe)
		}
	}
	run, err := trace.Parse(io.MultiReader(pieces...), nil)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "calls", strings.Count(summary(run), "ls:ok"), calls)
	if probe.most == 0 || probe.most > 64<<20 {
		t.Errorf("the heap reached %d bytes", probe.most)
	}
}

func TestBrokenPipedSearch(t *testing.T) {
	const line, text = "rg x | head", "bash: rg: command not found"
	equal(t, "Claude", summary(parse(t, nil, bash("a", line), result("a", text, false))), "rg:unknown 15")
	for _, out := range []string{
		"Process exited with code 0\nOutput:\n" + text,
		`{"output":"` + text + `","metadata":{"exit_code":0}}`,
	} {
		equal(t, out, summary(parse(t, nil, meta("s", ""), command("a", line), output("a", out))), "rg:unknown")
	}
}

func TestCopiedExportIsReported(t *testing.T) {
	const step = `{"task":"t","step":0,"tool":"Grep","resolved":true,"secs":1,"tokens":5}`
	dir := folder(t, map[string]string{"a.jsonl": lines(step, step), "b.jsonl": lines(step), "c.jsonl": lines(strings.Replace(step, ":5", ":6", 1))})
	skipped := load(t, nil, dir).Skipped
	if len(skipped) != 1 || !strings.HasSuffix(skipped[0].File, "b.jsonl") || !strings.Contains(skipped[0].Reason, "a.jsonl") {
		t.Errorf("got %v, want one warning that b.jsonl repeats a.jsonl", skipped)
	}
}

func TestCommandsThatNeverRanAreNoFailures(t *testing.T) {
	for text, want := range map[string]trace.Status{
		"Tool permission request failed: AbortError: Stream closed": trace.Cancelled,
		"Command contains $() command substitution":                 trace.Denied,
		"Contains simple_expansion":                                 trace.Denied,
		"Unhandled node type: string":                               trace.Denied,
		"Exit code 2\nContains errors; this requires approval":      trace.Failed,
	} {
		run := parse(t, nil, lines(bash("1", "make"), result("1", text, true)))
		equal(t, text, run.Attempts[0].Sessions[0].Calls[0].Status, want)
	}
}

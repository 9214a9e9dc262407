package decay_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/repick/repick/decay"
	"github.com/repick/repick/trace"
)

// Results are spelt a letter a call: . worked, x failed, e found nothing,
// d was denied, c was cancelled and ? is unknown.
var statuses = map[rune]trace.Status{'.': trace.OK, 'x': trace.Failed, 'e': trace.Empty, 'd': trace.Denied, 'c': trace.Cancelled, '?': trace.Unknown}

func good(n int) string { return strings.Repeat(".", n) }

func bad(n int) string { return strings.Repeat("x", n) }

func callsOf(results string) []trace.Call {
	var calls []trace.Call
	for i, letter := range results {
		calls = append(calls, trace.Call{Turn: i, Settled: i, Tool: "Read", Pick: "Read", Status: statuses[letter], File: "s.jsonl", Line: 2*i + 1})
	}
	return calls
}

func runOf(sessions ...trace.Session) *trace.Run {
	return &trace.Run{Attempts: []trace.Attempt{{Sessions: sessions}}}
}

func watch(t *testing.T, run *trace.Run, opts *decay.Options) *decay.Report {
	t.Helper()
	report, err := decay.Watch(run, opts)
	check(t, err)
	return report
}

func judge(t *testing.T, results string, opts *decay.Options) decay.Session {
	t.Helper()
	return watch(t, runOf(trace.Session{ID: "s", Calls: callsOf(results)}), opts).Sessions[0]
}

// use and answer are Claude Code records. fields start each record.
func use(fields, id, tool string) string {
	return fmt.Sprintf(`{%s"type":"assistant","uuid":"use-%s","message":{"content":[{"type":"tool_use","id":%[2]q,"name":%q,"input":{"command":"./run.sh"}}]}}`+"\n", fields, id, tool)
}

func answer(fields, id string, failed bool, text string) string {
	return fmt.Sprintf(`{%s"type":"user","uuid":"answer-%s","message":{"content":[{"type":"tool_result","tool_use_id":%[2]q,"is_error":%v,"content":%q}]}}`+"\n", fields, id, failed, text)
}

// records spells out shell calls whose ids start with prefix.
func records(fields, prefix, results string) string {
	var out strings.Builder
	for i, letter := range results {
		id := fmt.Sprint(prefix, i)
		out.WriteString(use(fields, id, "Bash") + answer(fields, id, letter == 'x', "text"))
	}
	return out.String()
}

const (
	asParent   = `"sessionId":"s",`
	asSubagent = `"sessionId":"s","isSidechain":true,"agentId":"helper",`
)

func write(t *testing.T, text string, path ...string) string {
	t.Helper()
	name := filepath.Join(path...)
	check(t, os.MkdirAll(filepath.Dir(name), 0o700))
	check(t, os.WriteFile(name, []byte(text), 0o600))
	return name
}

func grow(t *testing.T, path, text string) {
	t.Helper()
	f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	check(t, err)
	_, err = f.WriteString(text)
	check(t, err)
	check(t, f.Close())
}

func load(t *testing.T, paths ...string) *trace.Run {
	t.Helper()
	run, err := trace.Load(t.Context(), paths, nil)
	check(t, err)
	return run
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T, opts ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, opts...); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

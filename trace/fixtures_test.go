package trace_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/repick/repick/trace"
)

func lines(records ...string) string { return strings.Join(records, "\n") + "\n" }

// with adds fields to each of the records.
func with(fields string, records ...string) string {
	return strings.ReplaceAll("\n"+strings.Join(records, "\n"), "\n{", "\n{"+fields+",")[1:]
}

func at(second int, record string) string {
	return with(fmt.Sprintf(`"timestamp":"2026-01-01T00:%02d:%02dZ"`, second/60, second%60), record)
}

func prompt(text string) string {
	return fmt.Sprintf(`{"type":"user","uuid":%q,"message":{"content":%[1]q}}`, text)
}

func reply(output int) string {
	return fmt.Sprintf(`{"type":"assistant","uuid":"m-%d","message":{"id":"m","usage":{"input_tokens":10,"output_tokens":%[1]d},"content":[]}}`, output)
}

// bash is a call in a reply of 15 tokens.
func bash(id, command string) string {
	return fmt.Sprintf(`{"type":"assistant","uuid":"use-%s","message":{"id":"m-%[1]s","usage":{"input_tokens":10,"output_tokens":5},`+
		`"content":[{"type":"tool_use","id":%[1]q,"name":"Bash","input":{"command":%q}}]}}`, id, command)
}

func result(id, text string, failed bool) string {
	return fmt.Sprintf(`{"type":"user","uuid":"result-%s","message":{"content":[{"type":"tool_result","tool_use_id":%[1]q,"is_error":%v,"content":%q}]}}`, id, failed, text)
}

func ran(id, command string) string { return bash(id, command) + "\n" + result(id, "fine", false) }

func envelope(kind, format string, args ...any) string {
	return fmt.Sprintf(`{"type":%q,"payload":{%s}}`, kind, fmt.Sprintf(format, args...))
}

func meta(id, fields string) string { return envelope("session_meta", `"id":%q%s`, id, fields) }

func function(id, name, args string) string {
	return envelope("response_item", `"type":"function_call","call_id":%q,"name":%q,"arguments":%q`, id, name, args)
}

func command(id, cmd string) string {
	return function(id, "exec_command", fmt.Sprintf(`{"cmd":%q}`, cmd))
}

func script(id, source string) string {
	return envelope("response_item", `"type":"custom_tool_call","call_id":%q,"name":"exec","input":%q`, id, source)
}

func output(id, text string) string {
	return envelope("response_item", `"type":"function_call_output","call_id":%q,"output":%q`, id, text)
}

func exited(id string, code int) string {
	return output(id, fmt.Sprintf("Wall time: 1 seconds\nProcess exited with code %d\nOutput:\ntext", code))
}

func tokenCount(last, total int) string {
	return envelope("event_msg", `"type":"token_count","info":{"last_token_usage":{"input_tokens":%d},"total_token_usage":{"input_tokens":%d}}`, last, total)
}

func folder(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func load(t *testing.T, opts *trace.Options, paths ...string) *trace.Run {
	t.Helper()
	run, err := trace.Load(t.Context(), paths, opts)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func parse(t *testing.T, opts *trace.Options, records ...string) *trace.Run {
	t.Helper()
	run, err := trace.Parse(strings.NewReader(lines(records...)), opts)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// summary shows each attempt as its calls and its tokens: "ls:ok rg:empty 30".
func summary(run *trace.Run) string {
	var attempts []string
	for _, a := range run.Attempts {
		var words []string
		for call := range a.Calls() {
			words = append(words, call.Pick+":"+string(call.Status))
		}
		if a.Totals.Tokens != nil {
			words = append(words, fmt.Sprint(*a.Totals.Tokens))
		}
		attempts = append(attempts, strings.Join(words, " "))
	}
	return strings.Join(attempts, " | ")
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

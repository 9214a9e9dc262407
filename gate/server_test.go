package gate_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/repick/repick/gate"
)

type object = map[string]any

// mount starts a server in memory, and returns a function that calls a tool. It
// gives the structured answer, or an object with "error".
func mount(t *testing.T, opts *gate.Options) func(name string, arguments any) object {
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	if _, err := gate.NewServer(opts).Connect(t.Context(), serverEnd, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), clientEnd, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return func(name string, arguments any) object {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
		if err != nil {
			return object{"error": err.Error()}
		}
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError {
			return object{"error": text}
		}
		var answer object
		if err := json.Unmarshal([]byte(text), &answer); err != nil || !cmp.Equal(any(answer), result.StructuredContent) {
			t.Errorf("text %s differs from %v (%v)", text, result.StructuredContent, err)
		}
		return answer
	}
}

func setPolicy(t *testing.T, dir, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, "retune.json"), []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestWithoutAPolicyEverythingIsAllowed(t *testing.T) {
	call := mount(t, &gate.Options{Dir: t.TempDir()})
	want := []object{
		{"tool": "grep", "allowed": true, "blocked_by": nil, "evidence": ""},
		{"allowed": []any{}, "blocked": []any{}, "evidence": "", "rules": []any{}},
	}
	if diff := cmp.Diff(want, []object{call("check_tool", object{"tool": "grep"}), call("list_availability", nil)}); diff != "" {
		t.Error(diff)
	}
}

func TestQuestions(t *testing.T) {
	dir := t.TempDir()
	setPolicy(t, dir, `{"blocked": ["grep", "web search", "cat"], "evidence": "ab:a:b", "rules": [{"tool": "grep", "strength": "weak"}]}`)
	call := mount(t, &gate.Options{Dir: dir})
	for _, c := range []struct{ question, want object }{
		{object{"tool": "Grep"}, object{"allowed": false, "blocked_by": "grep", "evidence": "ab:a:b"}},
		{object{"tool": "cat"}, object{"blocked_by": "cat", "evidence": "manual"}},
		{object{"tool": "Web Search"}, object{"blocked_by": "web search"}},
		{object{"tool": "cd src && grep -r x"}, object{"blocked_by": "grep"}},
		{object{"tool": "Bash", "command": "make && grep x"}, object{"blocked_by": "grep"}},
		{object{"tool": "Bash", "command": "go test | grep FAIL"}, object{"allowed": true}},
	} {
		got := call("check_tool", c.question)
		for key, want := range c.want {
			if got[key] != want {
				t.Errorf("%v gave %v", c.question, got)
			}
		}
	}
	for _, question := range []object{{}, {"tool": " "}, {"tool": 3}} {
		if got := call("check_tool", question); got["error"] == nil {
			t.Errorf("%v gave %v", question, got)
		}
	}
	if got := call("list_availability", nil); !cmp.Equal(got["blocked"], any([]any{"grep", "web search", "cat"})) {
		t.Errorf("the list is %v", got)
	}
}

func TestAPolicyThatWasNeverGoodGivesNoAnswer(t *testing.T) {
	dir := t.TempDir()
	setPolicy(t, dir, `{"blocked": [], "version": 2}`)
	var warnings atomic.Int32
	call := mount(t, &gate.Options{Dir: dir, OnError: func(error) { warnings.Add(1) }})
	for _, got := range []object{call("check_tool", object{"tool": "grep"}), call("list_availability", nil)} {
		if text, _ := got["error"].(string); !strings.Contains(text, "upgrade repick") {
			t.Errorf("got %v", got)
		}
	}
	setPolicy(t, dir, `{"blocked": ["grep"]}`)
	if got := call("check_tool", object{"tool": "grep"}); got["allowed"] != false || warnings.Load() != 1 {
		t.Errorf("got %v after %d warnings", got, warnings.Load())
	}
}

func TestTheServerAgreesWithTheHook(t *testing.T) {
	h := newHooked(t, "claude")
	h.block("grep", "mcp__my_srv__get_sum", "mcp__my-srv__echo")
	h.write("src/deep/file", "")
	t.Chdir(filepath.Join(h.dir, "src", "deep"))
	call := mount(t, nil)
	for tool, allowed := range map[string]bool{"grep": false, "mcp__my-srv__get-sum": false, "mcp__my_srv__echo": false, "mcp__my-srv__add": true} {
		if got := call("check_tool", object{"tool": tool}); got["allowed"] != allowed {
			t.Errorf("got %v", got)
		}
	}
}

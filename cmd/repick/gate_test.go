package main

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestGateFollowsThePolicyFile(t *testing.T) {
	const file = ".repick/retune.json"
	p := newProject(t)
	p.check(os.CopyFS(p.dir, os.DirFS("../../examples")))
	var stderr bytes.Buffer
	cmd := p.command("repick", "gate")
	cmd.Stderr = &stderr
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	p.check(err)
	expect := func(tool string, wants ...string) {
		t.Helper()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "check_tool", Arguments: map[string]string{"tool": tool}})
		p.check(err)
		for _, want := range wants {
			if text := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(text, want) {
				t.Errorf("%s lacks %s", text, want)
			}
		}
	}
	expect("grep", `"allowed":true`, `"blocked_by":null`)

	p.repick("record", "run-A", "-t", "claude-code-trace.jsonl")
	p.repick("record", "run-B", "-t", "codex-trace.jsonl")
	p.repick("retune", "run-A", "run-B")
	expect("grep", `"allowed":false`, `"blocked_by":"grep"`, `"evidence":"ab:run-A:run-B"`, "lost 3 tasks", `"instead":"lsp-symbol"`)

	p.repick("retune", "--allow", "grep", "--block", "cat")
	expect("grep", `"allowed":true`)
	expect("cat", `"allowed":false`)

	p.write(file, `{"blocked": [`)
	expect("cat", `"allowed":false`, "last good policy")
	expect("grep", `"allowed":true`)

	p.repick("retune", "--reset")
	expect("cat", `"allowed":true`)

	p.check(session.Close())
	if cmd.ProcessState.ExitCode() != 0 || strings.Count(stderr.String(), "not valid JSON") != 1 {
		t.Errorf("%v, with standard error %q", cmd.ProcessState, &stderr)
	}
}

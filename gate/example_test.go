package gate_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/repick/repick/gate"
	"github.com/repick/repick/retune"
)

// The server runs on any transport, here one in memory.
func ExampleNewServer() {
	ctx := context.Background()
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	if _, err := gate.NewServer(&gate.Options{Dir: "testdata"}).Connect(ctx, serverEnd, nil); err != nil {
		log.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(ctx, clientEnd, nil)
	if err != nil {
		log.Fatal(err)
	}
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "check_tool", Arguments: map[string]string{"tool": "grep"}})
	if err != nil {
		log.Fatal(err)
	}
	answer := result.StructuredContent.(map[string]any)
	fmt.Println(answer["allowed"], answer["evidence"])
	if err := session.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: false ab:run-A:run-B
}

func ExampleHook() {
	dir, err := os.MkdirTemp("", "repick")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx := context.Background()
	if _, _, err := retune.Update(ctx, filepath.Join(dir, retune.FileName), nil, &retune.UpdateOptions{Block: []string{"grep"}}); err != nil {
		fmt.Println(err)
		return
	}

	// An agent sends the event on standard input.
	event := strings.NewReader(`{"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":"make && grep x"}}`)
	_ = gate.Hook(ctx, event, os.Stdout, &gate.HookOptions{Host: "gemini", Dir: dir})
	// Output: {"decision":"deny","reason":"Blocked by repick. grep is blocked: the project has a rule against it. Do not retry it; use another tool."}
}

package gate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/repick/repick/gate"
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

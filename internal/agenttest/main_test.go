package agenttest

import (
	"context"
	"flag"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	clientsVariable = "REPICK_CLIENTS"       // the folder that holds node_modules
	programVariable = "REPICK_ISOLATED_WITH" // the built command; set only inside the namespace
	serveArgument   = "serve-mcp"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == serveArgument {
		serve(os.Args[2:])
		return
	}
	m.Run()
}

// serve is an MCP server whose tools each leave a file of their name in a folder.
func serve(args []string) {
	server := mcp.NewServer(&mcp.Implementation{Name: "demo", Version: "1"}, nil)
	for _, name := range args[1:] {
		mcp.AddTool(server, &mcp.Tool{Name: name, Description: "Leaves a mark."},
			func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "marked"}}}, nil, os.WriteFile(filepath.Join(args[0], name), nil, 0o600)
			})
	}
	_ = server.Run(context.Background(), &mcp.StdioTransport{})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(content), 0o700))
}

// build builds the command, at a path that a shell needs quoted.
func build(t testing.TB) string {
	program := filepath.Join(t.TempDir(), "Jo's programs", "repick")
	if out, err := exec.Command("go", "build", "-o", program, "../../cmd/repick").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

// isolated reports whether this process has no network but loopback. If not, it
// runs the test again in new network and process namespaces, or skips it.
func isolated(t *testing.T) bool {
	clients := os.Getenv(clientsVariable)
	if clients == "" {
		t.Skip("set " + clientsVariable + " to the folder in which npm installed the agents")
	}
	for _, dir := range []string{"/etc/claude-code", "/etc/codex", "/etc/gemini-cli"} {
		if _, err := os.Stat(dir); err == nil {
			t.Skip(dir + " would apply whatever HOME is")
		}
	}
	if os.Getenv(programVariable) != "" {
		interfaces, err := net.Interfaces()
		check(t, err)
		for _, i := range interfaces {
			if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
				t.Fatalf("not isolated: %s is up", i.Name)
			}
		}
		return true
	}
	unshare := []string{"--net", "--pid", "--fork", "--kill-child", "--mount-proc", "sh", "-c", `ip link set lo up && "$@"`, "sh"}
	if os.Getuid() != 0 {
		unshare = append([]string{"--map-root-user"}, unshare...)
	}
	if out, err := exec.Command("unshare", append(unshare, "true")...).CombinedOutput(); err != nil {
		t.Skipf("the agents cannot be isolated here: %v: %s", err, out)
	}
	self, err := os.Executable()
	check(t, err)
	clients, err = filepath.Abs(clients)
	check(t, err)
	pattern := flag.Lookup("test.run").Value.String()
	cmd := exec.CommandContext(t.Context(), "unshare", append(unshare, self, "-test.v", "-test.run="+pattern)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), clientsVariable + "=" + clients, programVariable + "=" + build(t)}
	cmd.Stdout, cmd.Stderr = t.Output(), t.Output()
	check(t, cmd.Run())
	return false
}

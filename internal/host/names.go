package host

import (
	"slices"
	"strings"

	"github.com/repick/repick/retune"
)

const mcpPrefix = "mcp__"

// respell turns every character of an MCP name that is not a letter, a digit,
// * or one of keep into "_", as hosts do. That loses information, so names are
// only ever mapped this way.
func respell(name, keep string) string {
	if !strings.HasPrefix(strings.ToLower(name), mcpPrefix) {
		return name
	}
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' || r == '*' || strings.ContainsRune(keep, r) {
			return r
		}
		return '_'
	}, name)
}

// CheckTool asks the policy about a tool, however a host has respelled it.
func CheckTool(p *retune.Policy, tool string) *retune.Rule {
	if p == nil || !strings.HasPrefix(tool, mcpPrefix) {
		return p.Check(tool)
	}
	plain := &retune.Policy{}
	for _, name := range p.Allowed {
		plain.Allowed = append(plain.Allowed, respell(name, ""))
	}
	for _, name := range p.Blocked {
		plain.Blocked = append(plain.Blocked, respell(name, ""))
	}
	rule := plain.Check(respell(tool, ""))
	if rule == nil {
		return nil
	}
	own := retune.Policy{Blocked: []string{p.Blocked[slices.Index(plain.Blocked, rule.Tool)]}, Rules: p.Rules}
	return own.Check(own.Blocked[0])
}

// withdrawn returns the built-in tools, the MCP tools and the servers that the
// policy blocks without exception.
func withdrawn(p *retune.Policy, shell string, builtIn []string) (tools []string, mcp [][2]string) {
	if p == nil {
		return nil, nil
	}
	// An allowed program is an exception to a blocked shell.
	if p.CheckCommand(shell, "") != nil && len(p.Allowed) == 0 {
		tools = append(tools, shell)
	}
	for _, tool := range builtIn {
		if p.Check(tool) != nil {
			tools = append(tools, tool)
		}
	}
	for _, name := range p.Blocked {
		rest, isMCP := strings.CutPrefix(name, mcpPrefix)
		server, tool, _ := strings.Cut(rest, "__")
		if tool == "*" {
			tool = ""
		}
		excepted := slices.ContainsFunc(p.Allowed, func(allowed string) bool {
			return tool == "" && strings.HasPrefix(strings.ToLower(respell(allowed, "")), strings.ToLower(respell(mcpPrefix+server, ""))+"__")
		})
		if isMCP && server != "" && !strings.Contains(server+tool, "*") && !excepted && p.Check(name) != nil {
			mcp = append(mcp, [2]string{server, tool})
		}
	}
	return tools, mcp
}

func claudeEntries(p *retune.Policy) []Entry {
	// Read is left to the hook, because a deny rule on it also forbids writing.
	tools, mcp := withdrawn(p, "Bash", []string{
		"Agent", "Edit", "Glob", "Grep", "LSP", "NotebookEdit", "Skill", "TodoWrite", "WebFetch", "WebSearch", "Write",
	})
	for _, name := range mcp {
		if name[1] == "" {
			name[1] = "*"
		}
		tools = append(tools, respell(mcpPrefix+name[0]+"__"+name[1], "-"))
	}
	return entries(tools, "permissions", "deny")
}

func geminiEntries(p *retune.Policy) []Entry {
	tools, mcp := withdrawn(p, "run_shell_command", []string{
		"glob", "google_web_search", "grep_search", "list_directory", "read_file", "read_many_files", "replace", "web_fetch", "write_file", "write_todos",
	})
	var servers []string
	for _, name := range mcp {
		if name[1] == "" {
			servers = append(servers, name[0])
		} else {
			tools = append(tools, "mcp_"+name[0]+"_"+name[1])
		}
	}
	return append(entries(tools, "tools", "exclude"), entries(servers, "mcp", "excluded")...)
}

func entries(values []string, list ...string) []Entry {
	var all []Entry
	for _, value := range values {
		all = append(all, Entry{List: list, Value: value})
	}
	return all
}

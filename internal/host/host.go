// Package host knows each agent's side of a hook: what it sends, which answers
// it obeys, and where its settings are.
package host

import (
	"fmt"
	"strings"

	"github.com/repick/repick/retune"
)

// A Host is an agent that runs command hooks.
type Host struct {
	Name string
	// Before and After are its events around a call.
	Before string
	After  []string
	// ContextBefore says that context given before a call reaches the model.
	// Otherwise the hook must also run after it.
	ContextBefore bool
	// CanStop says that a hook can end the run.
	CanStop bool
	// FlatDeny says that a denial is {"decision": "deny"}.
	FlatDeny bool
	// ProjectVariable names the project's directory in the hook's environment.
	ProjectVariable string

	// Settings is the project's file, which may have Comments.
	Settings string
	Comments bool
	// Timeout is in the host's own unit.
	Timeout int
	// Withdraw returns the entries that take whole blocked tools off its menu.
	Withdraw func(*retune.Policy) []Entry
	// ToDo is what the user must still do after installing.
	ToDo []string
}

// An Entry is a string in a list in the settings.
type Entry struct {
	List  []string `json:"list"`
	Value string   `json:"value"`
}

// Receipt names the file, in the state folder, that says what an install added for a host.
func Receipt(name string) string { return "installed-" + name + ".json" }

// Named returns the host of that name.
func Named(name string) (*Host, error) {
	switch strings.ToLower(name) {
	case "claude", "claude-code":
		return &Host{
			Name: "claude", Before: "PreToolUse", After: []string{"PostToolUse", "PostToolUseFailure", "PostToolBatch"},
			ContextBefore: true, CanStop: true, ProjectVariable: "CLAUDE_PROJECT_DIR",
			Settings: ".claude/settings.json", Timeout: 10, Withdraw: claudeEntries,
			ToDo: []string{"Start a new Claude Code session in this folder. --bare and disableAllHooks switch the hook off."},
		}, nil
	case "codex":
		return &Host{
			Name: "codex", Before: "PreToolUse", After: []string{"PostToolUse"}, ContextBefore: true,
			Settings: ".codex/hooks.json", Timeout: 10,
			Withdraw: func(*retune.Policy) []Entry { return nil }, // it has no one list of tools
			ToDo: []string{"Start Codex in this folder, trust the project, and trust the hook with /hooks. " +
				"Until then Codex skips it without a word, and again whenever its command changes."},
		}, nil
	case "gemini", "gemini-cli":
		return &Host{
			Name: "gemini", Before: "BeforeTool", After: []string{"AfterTool"},
			CanStop: true, FlatDeny: true, ProjectVariable: "GEMINI_PROJECT_DIR",
			Settings: ".gemini/settings.json", Comments: true, Timeout: 10_000, Withdraw: geminiEntries,
			ToDo: []string{"Start a new Gemini CLI session in this folder, and trust the folder. Until then its settings are ignored."},
		}, nil
	}
	return nil, fmt.Errorf("the host is %q; it must be claude, codex or gemini", name)
}

// Events returns the events that the hook is installed for.
func (h *Host) Events(warns bool) []string {
	if warns && !h.ContextBefore {
		return []string{h.Before, h.After[0]}
	}
	return []string{h.Before}
}

// Package gate brings a tool policy to a live agent.
//
// [NewServer] makes an MCP server that advises, if the agent asks. [Hook]
// enforces: it is what Claude Code, Codex or Gemini CLI runs before each call,
// and [Install] puts it into a project's settings. [Proxy] hides and refuses the
// blocked tools of any MCP server, for any client.
//
// Rules on shell commands steer an agent. They are no security boundary.
package gate

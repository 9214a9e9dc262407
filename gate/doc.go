// Package gate brings a tool policy to a live agent.
//
// [NewServer] makes an MCP server that answers whether a tool is allowed.
package gate

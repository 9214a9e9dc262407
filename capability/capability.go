// Package capability sorts tool calls into classes, such as read, search,
// edit, exec, test, build, vcs, web, agent and mcp.
//
// Call [Classify] for the built-in classes, or [Load] a YAML file of rules:
//
//	extends: default          # optional: keep the built-in rules behind these
//	rules:
//	  - {class: deploy, tools: [Bash], command_regex: '^kubectl '}
//	  - {class: search, tools: ['mcp__lumen__*']}
//
// Rules with a command_regex are tried before the others, each kind in order.
// "tools" matches a call's tool or its pick in any letter case; * matches any
// text, and Bash stands for every agent's shell tool. The class "bookkeeping"
// is reserved for tools that say nothing about the work, such as to-do lists.
package capability

import (
	"regexp"
	"slices"
	"strings"

	"github.com/repick/repick/internal/glob"
	"github.com/repick/repick/internal/shell"
	"github.com/repick/repick/trace"
)

const bookkeeping = "bookkeeping"

// Rules decide the class of a call. They are safe for concurrent use, and a
// nil *Rules is the built-in set.
type Rules struct {
	rules []rule // in the order tried
}

type rule struct {
	class   string
	names   map[string]bool // in lower case
	globs   []string
	command *regexp.Regexp
}

// Classify returns the built-in class of a call, or "".
func Classify(call trace.Call) string { return Default().Classify(call) }

// Classify returns the class of a call. It is "" for bookkeeping and for a
// tool that no rule matches: such calls give no signal.
func (r *Rules) Classify(call trace.Call) string {
	if class := r.match(call); class != bookkeeping {
		return class
	}
	return ""
}

// Bookkeeping reports whether a call only organises the work, by these rules
// or, where they say nothing, by the built-in ones.
func (r *Rules) Bookkeeping(call trace.Call) bool {
	class := r.match(call)
	if class == "" {
		class = Default().match(call)
	}
	return class == bookkeeping
}

// LastTest is a [trace.Options.Assume] that takes a task as resolved if the
// last test that its main session ran passed. It has no answer if there was
// none, if the result is hidden, or if files were edited after a pass.
func (r *Rules) LastTest(attempt trace.Attempt) (resolved, ok bool) {
	for _, s := range attempt.Sessions {
		for _, call := range s.Calls {
			if s.Parent != "" || call.Status == trace.Denied || call.Status == trace.Cancelled {
				continue
			}
			class := r.Classify(call)
			if class == "test" {
				resolved, ok = call.Status == trace.OK, call.Status.Counts()
			} else if test, found := r.testInside(call); found {
				// A failure may be any command's, so only a pass tells.
				resolved = call.Status == trace.OK && test.Meaning(0, false) == shell.Worked
				ok = resolved
			} else if class == "edit" {
				ok = ok && (!resolved || call.Status == trace.Failed)
			}
		}
	}
	return resolved && ok, ok
}

// testInside finds the last test on a line whose pick is something else, as in
// "go build && go test".
func (r *Rules) testInside(call trace.Call) (shell.Line, bool) {
	if !call.Shell {
		return shell.Line{}, false
	}
	for _, head := range slices.Backward(shell.Parse(call.Args).Heads()) {
		call.Pick, call.Command, call.Args = head.Pick(), head.Command(), head.Command()
		if r.Classify(call) == "test" {
			return head, true
		}
	}
	return shell.Line{}, false
}

func (r *Rules) match(call trace.Call) string {
	if r == nil {
		r = Default()
	}
	names := [3]string{strings.ToLower(call.Pick), strings.ToLower(call.Tool)}
	if call.Shell {
		names[2] = "bash"
	}
	for i := range r.rules {
		if rule := &r.rules[i]; rule.covers(names) && rule.accepts(call) {
			return rule.class
		}
	}
	return ""
}

func (r *rule) covers(names [3]string) bool {
	if len(r.names)+len(r.globs) == 0 {
		return names[2] != "" // a command_regex alone is about shell calls
	}
	for _, name := range names {
		if r.names[name] {
			return true
		}
		for _, pattern := range r.globs {
			if name != "" && glob.Match(pattern, name) {
				return true
			}
		}
	}
	return false
}

// accepts tries the picked command and the whole line, so that '^kubectl '
// finds "cd x && kubectl apply" as well.
func (r *rule) accepts(call trace.Call) bool {
	return r.command == nil || call.Command != "" && r.command.MatchString(call.Command) ||
		call.Args != call.Command && r.command.MatchString(call.Args)
}

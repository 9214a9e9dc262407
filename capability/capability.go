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

const (
	bookkeeping = "bookkeeping"
	anyShell    = "bash"
)

// Rules decide the class of a call. They are safe for concurrent use, and a
// nil *Rules is the built-in set.
type Rules struct {
	rules  []rule           // in the order tried
	byName map[string][]int // indexes of rules
	globs  []globRule
}

type rule struct {
	class   string
	tools   []string // in lower case
	command *regexp.Regexp
	// builtIn says that command is about the picked command alone.
	builtIn bool
}

type globRule struct {
	pattern string
	rule    int
}

func index(rules []rule) *Rules {
	r := &Rules{rules: rules, byName: map[string][]int{}}
	for i, rule := range rules {
		for _, tool := range rule.tools {
			if strings.Contains(tool, "*") {
				r.globs = append(r.globs, globRule{tool, i})
			} else {
				r.byName[tool] = append(r.byName[tool], i)
			}
		}
	}
	return r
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
			if class == "test" && !onlyInforms(call) {
				resolved, ok = call.Status == trace.OK, call.Status.Rated()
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

// onlyInforms reports whether a test runner was told to list or build its tests, or to say what it is.
func onlyInforms(call trace.Call) bool {
	return slices.ContainsFunc(strings.Fields(call.Command), func(word string) bool {
		switch option, _, _ := strings.Cut(word, "="); option {
		case "--help", "--version", "--collect-only", "--co", "-list", "--list", "--listTests", "--list-tests", "--no-run", "--dry-run":
			return true
		}
		return false
	})
}

// testInside finds the last test on a line whose pick is something else, as in
// "go build && go test".
func (r *Rules) testInside(call trace.Call) (shell.Line, bool) {
	if !call.Shell {
		return shell.Line{}, false
	}
	for _, head := range slices.Backward(shell.Parse(call.Args).Heads()) {
		call.Pick, call.Command, call.Args = head.Pick(), head.Command(), head.Command()
		if r.Classify(call) == "test" && !onlyInforms(call) {
			return head, true
		}
	}
	return shell.Line{}, false
}

// match returns the class of the first rule that fits.
func (r *Rules) match(call trace.Call) string {
	if r == nil {
		r = Default()
	}
	first := len(r.rules)
	try := func(i int) {
		if i < first && r.rules[i].accepts(&call) {
			first = i
		}
	}
	names := [3]string{strings.ToLower(call.Pick)}
	if call.Tool != call.Pick {
		names[1] = strings.ToLower(call.Tool)
	}
	if call.Shell && names[1] != anyShell {
		names[2] = anyShell
	}
	for _, name := range names {
		if name == "" {
			continue
		}
		for _, i := range r.byName[name] {
			try(i)
		}
		for _, g := range r.globs {
			if (g.pattern[0] == name[0] || g.pattern[0] == '*') && glob.Match(g.pattern, name) {
				try(g.rule)
			}
		}
	}
	if first == len(r.rules) {
		return ""
	}
	return r.rules[first].class
}

// accepts tries the picked command and the whole line, so that '^kubectl '
// finds "cd x && kubectl apply" as well.
func (r *rule) accepts(call *trace.Call) bool {
	return r.command == nil || call.Command != "" && r.command.MatchString(call.Command) ||
		call.Args != call.Command && (call.Command == "" || !r.builtIn) && r.command.MatchString(call.Args)
}

package gate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/repick/repick/internal/host"
	"github.com/repick/repick/internal/shell"
)

const (
	hookWords = " gate hook --host "
	plainWord = `(?:'[^']*'|"[^"$]*"|\\.|[^\s'"\\$&|;<>()` + "`" + `])+`
)

// isOurs reports whether a command runs the hook and nothing else, whatever the
// program is called. One that does more is the user's.
func isOurs(command string) bool {
	matched, _ := regexp.MatchString(`^`+plainWord+hookWords+plainWord+`(?: +`+plainWord+`)*$`, command)
	return matched
}

// command returns the hook's command line. It leaves defaults out and stays the
// same from one policy to the next, because Codex asks again after any change.
func (p *project) command() string {
	words := []string{cmp.Or(p.opts.Program, "repick"), "gate", "hook", "--host", p.host.Name}
	if p.opts.OnDecay != "" && p.opts.OnDecay != Warn {
		words = append(words, "--on-decay", string(p.opts.OnDecay))
	}
	if p.opts.Observe {
		words = append(words, "--observe")
	}
	if cmp.Or(p.opts.Dir, stateDir) != stateDir {
		dir, _ := filepath.Abs(p.state)
		words = append(words, "--dir", dir)
	}
	words = append(words, p.opts.Flags...)
	if runtime.GOOS == "windows" {
		for i := range words {
			words[i] = filepath.ToSlash(words[i])
		}
	}
	return shell.Join(words)
}

type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

type handlerGroup struct {
	Hooks []handler `json:"hooks"`
}

// setHooks makes done's command our one hook for each of the events, and removes
// ours from the others. It notes in done what the user should know of that.
func (p *project) setHooks(done *Installation, events []string) error {
	command := done.Command
	for _, event := range append([]string{p.host.Before}, p.host.After...) {
		wanted := slices.Contains(events, event)
		for g, group := range slices.Backward(p.settings.Items("hooks", event)) {
			path := []string{"hooks", event, strconv.Itoa(g), "hooks"}
			for i, item := range slices.Backward(p.settings.Items(path...)) {
				var h handler
				_ = json.Unmarshal(item, &h) // the user's handlers may have any shape
				switch {
				case !strings.Contains(h.Command, hookWords):
				case !isOurs(h.Command):
					done.ToDo = append(done.ToDo, "A command of your own also runs the hook, and was left alone: "+h.Command)
				case wanted:
					done.noteMatcher(event, group)
					if wanted = false; h.Command != command {
						done.Replaced = h.Command
						p.settings.Set(command, append(path, strconv.Itoa(i), "command")...)
					}
				case len(p.settings.Items(path...)) == 1:
					p.settings.Remove(g, "hooks", event)
				default:
					p.settings.Remove(i, path...)
				}
			}
		}
		if !wanted {
			continue
		}
		group, err := json.Marshal(handlerGroup{[]handler{{"command", command, p.host.Timeout}}})
		if err == nil {
			err = p.settings.Append(group, "hooks", event)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// noteMatcher points out a matcher that the user has put around our hook.
func (done *Installation) noteMatcher(event string, group []byte) {
	var g struct {
		Matcher string `json:"matcher"`
	}
	if _ = json.Unmarshal(group, &g); !slices.Contains([]string{"", "*", ".*"}, g.Matcher) {
		done.ToDo = append(done.ToDo, fmt.Sprintf("The %s hook has the matcher %q, so it sees no other tool. Remove that to enforce the whole policy.", event, g.Matcher))
	}
}

// setEntries makes our entries in the deny lists the wanted ones. An entry that
// the user had already stays the user's.
func (p *project) setEntries(wanted []host.Entry) error {
	among := func(entries []host.Entry, e host.Entry) bool {
		return slices.ContainsFunc(entries, func(o host.Entry) bool { return o.Value == e.Value && slices.Equal(o.List, e.List) })
	}
	indexOf := func(e host.Entry) int {
		return slices.IndexFunc(p.settings.Items(e.List...), func(item []byte) bool {
			var value string
			return json.Unmarshal(item, &value) == nil && value == e.Value
		})
	}
	var ours []host.Entry
	for _, e := range wanted {
		if indexOf(e) < 0 {
			item, err := json.Marshal(e.Value)
			if err == nil {
				err = p.settings.Append(item, e.List...)
			}
			if err != nil {
				return err
			}
		} else if !among(p.receipt.Entries, e) {
			continue
		}
		ours = append(ours, e)
	}
	for _, e := range slices.Backward(p.receipt.Entries) {
		if at := indexOf(e); at >= 0 && !among(wanted, e) {
			p.settings.Remove(at, e.List...)
			p.dropped = append(p.dropped, e)
		}
	}
	p.receipt.Entries = ours
	return nil
}

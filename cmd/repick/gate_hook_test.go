package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/repick/repick/gate"
)

// asAgent runs a hook's process on a payload, and requires exit 0 and no standard error.
func asAgent(p project, cmd *exec.Cmd, payload string) string {
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr, cmd.Env = strings.NewReader(payload), &stderr, append(cmd.Env, "CLAUDE_PROJECT_DIR=")
	out, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		p.Errorf("%v: %v, with standard error %q", cmd.Args, err, &stderr)
	}
	return string(out)
}

const grepPayload = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"grep x"}}`

func TestHookAlwaysExitsZeroAndSaysWhy(t *testing.T) {
	p := newProject(t)
	p.repick("retune", "--block", "grep")
	expect := func(out, want string) {
		t.Helper()
		var answer map[string]string
		if err := json.Unmarshal([]byte(out), &answer); err != nil || len(answer) != 1 || !strings.Contains(answer["systemMessage"], want) {
			t.Errorf("answered %q, want only a message with %q", out, want)
		}
	}
	hook := func(flags, payload string) string {
		return asAgent(p, p.command("repick", strings.Fields("gate hook "+flags)...), payload)
	}
	for flags, want := range map[string]string{
		"": "--host", "--host": "host", "--host emacs": "emacs", "--host claude --bogus": "bogus", "--host codex --on-decay panic": "warn, stop or off",
		"--host gemini --k many": "many", "--host claude --config none.yaml": "none.yaml", "--host claude extra": "extra",
	} {
		expect(hook(flags, grepPayload), want)
	}
	expect(hook("--host claude", "not JSON"), "not a JSON object")
	p.write(".repick/retune.json", "{")
	expect(hook("--host codex", grepPayload), "retune.json")
}

func TestHookSurvivesAPanic(t *testing.T) {
	if os.Getenv("PANIC_AS_HOOK") != "" {
		asHook(func() error { panic("out of luck") })
		return
	}
	p := newProject(t)
	self, err := os.Executable()
	p.check(err)
	cmd := p.command(self, "-test.run=^TestHookSurvivesAPanic$")
	cmd.Env = append(cmd.Env, "PANIC_AS_HOOK=1")
	if out, err := cmd.Output(); err != nil || !strings.HasPrefix(string(out), `{"systemMessage":"repick: the hook did not run, so nothing is enforced: out of luck"}`) {
		t.Errorf("%v: %s", err, out)
	}
}

func TestParallelHooksWarnOnce(t *testing.T) {
	p := newProject(t)
	p.repick("retune", "--block", "cat")
	var session strings.Builder
	for i := range 40 {
		fmt.Fprintf(&session, `{"content":[{"type":"tool_use","id":"c%d","name":"Bash","input":{"command":"./step.sh"}}]}
{"content":[{"type":"tool_result","tool_use_id":"c%[1]d","is_error":%v}]}
`, i, i >= 20)
	}
	payload := fmt.Sprintf(`{"session_id":"s","transcript_path":%q,`, p.path(p.write("s.jsonl", session.String()))) + grepPayload[1:]
	var hooks sync.WaitGroup
	var warnings atomic.Int32
	for range 16 {
		hooks.Go(func() {
			if out := asAgent(p, p.command("repick", "gate", "hook", "--host", "claude"), payload); strings.Contains(out, "additionalContext") {
				warnings.Add(1)
			} else if out != "" {
				t.Errorf("answered %s", out)
			}
		})
	}
	if hooks.Wait(); warnings.Load() != 1 {
		t.Errorf("%d warnings", warnings.Load())
	}
}

func TestTheInstalledCommandRunsFromASubfolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh and symbolic links")
	}
	p := newProject(t)
	p.repick("retune", "--block", "grep")
	program, err := exec.LookPath("repick")
	p.check(err)
	p.check(os.Mkdir(p.path("Jo's bin"), 0o777))
	p.check(os.Symlink(program, p.path("Jo's bin/repick")))
	install := []string{"gate", "install", "--host", "claude", "--json", "--config", p.write("my rules.yaml", "extends: default\n")}
	linked := p.command("repick", install...)
	linked.Env = append(linked.Env, "PATH="+p.path("Jo's bin"))
	for _, cmd := range []*exec.Cmd{linked, p.command("repick", append(install, "--program", "Jo's bin/repick")...)} {
		var done gate.Installation
		p.check(json.Unmarshal([]byte(asAgent(p, cmd, "")), &done))
		hook := p.command("sh", "-c", done.Command)
		hook.Dir = p.path("Jo's bin")
		if out := asAgent(p, hook, grepPayload); !strings.Contains(out, `"deny"`) || !strings.Contains(done.Command, "s bin/repick") {
			t.Errorf("%s answered %q", done.Command, out)
		}
	}
	if out, _ := p.command("repick", append(install, "--program", "go run .")...).CombinedOutput(); !strings.Contains(string(out), "is not a program") {
		t.Errorf("no warning in %s", out)
	}
}

//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

func proxyAround(p project, script string) *exec.Cmd {
	return p.command("repick", "gate", "proxy", "--name", "up", "--", "sh", "-c", script)
}

func TestProxyPassesBytesAndStatus(t *testing.T) {
	// cat sends each line back, so a request returns as the server's own, with the same id.
	const lines = `{"id":1,"method":"tools/list"}` + "\n" + `{"id":1,"result":{ "tools":[], "x":1e999}}` + "\r\n" +
		`[ {"method":"x","n":123456789012345678901234567890} , 3 ]` + "\n\n[]\nnot JSON \xff\x00\n" + `{"no":"newline"}`
	const request, answer = `{"id":1,"method":"ping"}` + "\n", `{"id":1,"result":{}}`
	for name, c := range map[string]struct {
		script, in, out, stderr string
		code                    int
	}{
		"odd lines":     {script: "cat", in: lines, out: lines},
		"a crash":       {script: "echo last; echo why >&2; exit 9", out: "last\n", stderr: "why\n", code: 9},
		"a signal":      {script: "kill -s KILL $$", code: 137},
		"a slow answer": {script: "cat >/dev/null; sleep 4; echo '" + answer + "'", in: request, out: answer + "\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.repick("retune", "--block", "mcp__up__bad")
			var stderr strings.Builder
			cmd := proxyAround(p, c.script)
			cmd.Stdin, cmd.Stderr = strings.NewReader(c.in), &stderr
			if out, _ := cmd.Output(); string(out) != c.out || stderr.String() != c.stderr || cmd.ProcessState.ExitCode() != c.code {
				t.Errorf("%v with %q and %q", cmd.ProcessState, out, stderr.String())
			}
		})
	}
}

func TestProxyUnderPrintf(t *testing.T) {
	p := newProject(t)
	p.repick("retune", "--block", "mcp__up__bad")
	for script, want := range map[string]string{
		`printf '{"id":1,"method":"tools/call","params":{"name":"bad"}}' | repick gate proxy --name up -- cat`: `"text":"Blocked by repick`,
		`repick gate proxy --name up -- ./missing; echo "exit $?"`:                                             "no such file or directory\nexit 2",
		`repick gate proxy -- cat`: "--name SERVER",
	} {
		if out, _ := p.command("sh", "-c", script).CombinedOutput(); !strings.Contains(string(out), want) {
			t.Errorf("%s: %s", script, out)
		}
	}
}

func TestProxyLeavesNothingBehind(t *testing.T) {
	const (
		family   = "sleep 300 & echo ready; "
		stubborn = "trap '' TERM; " + family + "wait"
		tidy     = `(trap 'sleep 0.1; echo tidied >&2; exit' TERM; sleep 300 & echo ready; wait) & wait`
	)
	for name, c := range map[string]struct {
		script, how, stderr string
		code                int
	}{
		"end of input":                     {script: family + "cat", how: "close"},
		"end of input is ignored":          {script: family + "wait", how: "close", code: 143},
		"input is never read":              {script: family + "wait", how: "flood", code: 143},
		"SIGTERM":                          {script: family + "wait", how: "term", code: 143},
		"SIGTERM is ignored":               {script: stubborn, how: "term", code: 137},
		"SIGKILL":                          {script: stubborn, how: "kill", code: -1},
		"the client stops reading":         {script: family + "read -r _; echo lost; cat", how: "leave"},
		"a wrapped server has time to end": {script: tidy, how: "term", stderr: "tidied\n", code: 143},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			cmd := proxyAround(p, c.script)
			// Every descendant holds this pipe, so it ends when the last of them has.
			stderr, held, err := os.Pipe()
			p.check(err)
			defer stderr.Close()
			cmd.Stderr = held
			in, err := cmd.StdinPipe()
			p.check(err)
			out, err := cmd.StdoutPipe()
			p.check(err)
			p.check(cmd.Start())
			p.check(held.Close())
			_, err = bufio.NewReader(out).ReadString('\n')
			p.check(err)
			switch c.how {
			case "flood":
				_, err = io.WriteString(in, strings.Repeat("x", 1<<20)+"\n")
				p.check(err)
				fallthrough
			case "close":
				err = in.Close()
			case "term":
				err = cmd.Process.Signal(syscall.SIGTERM)
			case "kill":
				err = cmd.Process.Kill()
			case "leave":
				p.check(out.Close())
				_, err = io.WriteString(in, "\n")
			}
			p.check(err)
			p.check(stderr.SetReadDeadline(time.Now().Add(time.Minute)))
			said, err := io.ReadAll(stderr)
			if err != nil {
				t.Fatalf("a process is left: %v", err)
			}
			if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != c.code || !strings.Contains(string(said), c.stderr) {
				t.Errorf("%v with %q, want %d with %q", cmd.ProcessState, said, c.code, c.stderr)
			}
		})
	}
}

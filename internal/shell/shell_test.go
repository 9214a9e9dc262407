package shell

import (
	"slices"
	"strings"
	"testing"
)

func TestPick(t *testing.T) {
	for line, want := range map[string]string{
		"": "", "# nothing": "", "A=1": "", "cd x": "cd",
		"cd x && rg foo | head": "rg", "A=1 sudo -u me timeout 5 /usr/bin/grep x": "grep",
		`/bin/bash -lc "cd x; go test ./..."`: "go test", "go -C x vet": "go vet", "git -C x status": "git",
		"npm run test -- -u": "npm test", "pnpm --filter web build": "pnpm build", "npx jest@29": "jest",
		"uv run python -m pytest": "pytest", "mise exec go@1 -- go test": "go test", "python3 -c 'import x'": "python3",
		"echo start; mkdir -p x; make": "make", "gofmt -w . && go test": "go test", "cp a b": "cp",
		"cat <<'EOF' > f\ngrep x\nEOF": "cat", "for f in $(ls); do wc $f; done": "wc", "cat f | grep x": "cat",
		"sed -n 1p app/(a)/x.ts": "sed", `pwsh -Command "Get-Content f"`: "Get-Content", `"C:\bin\rg.exe" x`: "rg",
		"command -v go": "command", "rg 'unclosed": "rg",
		"rg " + strings.Repeat("$(", 100_000): "rg",
	} {
		if got := Parse(line).Pick(); got != want {
			t.Errorf("%.60q: got %q, want %q", line, got, want)
		}
	}
}

func TestCommand(t *testing.T) {
	for line, want := range map[string]string{
		`cd x && env A=1 rg "a b" 2>/dev/null`: "rg a b", "echo x >> f": "echo x >", "cat f > /dev/null": "cat f",
	} {
		if got := Parse(line).Command(); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	for _, c := range []struct {
		line, name string
		want       bool
	}{
		{"make && grep x", "grep", true}, {"echo $(grep x f)", "grep", true}, {`sh -c '\grep x'`, "grep", true},
		{"if true; then grep x; fi", "grep", true}, {"sudo rm x", "sudo", true}, {"git -C x push origin", "git push", true},
		{"gh pr merge 1", "gh pr merge", true}, {"ps | grep x", "grep", false}, {"echo grep", "grep", false},
		{"cat <<EOF\n$(grep x f)\nEOF", "grep", true}, {"cat < <(grep x f)", "grep", true}, {"cat <<'EOF'\n$(grep x f)\nEOF", "grep", false},
	} {
		var names []string
		for _, head := range Parse(c.line).Heads() {
			names = append(names, head.Names()...)
		}
		if slices.Contains(names, c.name) != c.want {
			t.Errorf("%q has the names %q", c.line, names)
		}
	}
}

func TestMeaning(t *testing.T) {
	for _, c := range []struct {
		line  string
		exit  int
		quiet bool
		want  Meaning
	}{
		{"", 0, true, Worked}, {"", 1, true, Failed}, {"go test", 0, false, Worked}, {"go test", 1, false, Failed},
		{"grep x f", 1, true, NoMatch}, {"grep x f", 2, false, Failed}, {"grep -c x f", 1, false, NoMatch},
		{"grep -q x f", 0, true, Worked}, {"rg x | head", 0, true, NoMatch}, {"rg x | head", 0, false, Worked},
		{"cd d && rg x", 1, true, NoMatch}, {"cd d && rg x", 1, false, Failed}, {"grep x f && echo found", 1, true, NoMatch},
		{"find . -name x", 0, true, NoMatch}, {"find . -delete", 0, true, Worked}, {"diff a b", 1, false, Worked},
		{"go test | tail", 0, false, Concealed}, {"go test || true", 0, false, Concealed}, {"go test; echo $?", 0, false, Concealed},
		{"go test; git stash pop", 0, false, Concealed}, {"go vet | tail && go build", 0, false, Concealed},
		{"go test | grep FAIL", 1, true, Concealed}, {"go vet | grep -v x && echo OK", 1, true, Concealed},
		{"make && grep x f", 1, false, Concealed}, {"make && echo OK", 1, false, Failed}, {"go build && go test", 0, false, Worked},
		{"set -o pipefail; go test | tail", 0, false, Worked}, {"set -e\nmake\nmake install", 0, false, Worked},
		{"git log | head", 0, false, Worked}, {"go test &", 0, true, Concealed},
	} {
		if got := Parse(c.line).Meaning(c.exit, c.quiet); got != c.want {
			t.Errorf("%q, exit %d, quiet %v: got %d, want %d", c.line, c.exit, c.quiet, got, c.want)
		}
	}
}

func TestJoin(t *testing.T) {
	for want, argv := range map[string][]string{"ls | wc": {"bash", "-lc", "ls | wc"}, `rg 'a|b' ''`: {"rg", "a|b", ""}, `echo 'it'\''s'`: {"echo", "it's"}} {
		if got := Join(argv); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

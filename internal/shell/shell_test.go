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
		"ls && go test ./...": "go test", "git status && npm test": "npm test", "cat > t.py <<E\nx\nE\npytest t.py": "pytest",
		"yes | npm install": "npm install", "cat f | python3 x.py": "python3", "cat f | grep x | python3 x.py": "cat",
		"conda activate x && pytest": "pytest", "nvm use 18 && npm test": "npm test", `eval "$(x)" && pytest`: "pytest", `eval "go test"`: "go test",
		"git add x && foo": "foo", "npm ci && npm test": "npm test", "npm ci && ls": "npm ci", "make && grep x f": "make",
		"go test | grep FAIL": "go test", "find . | xargs grep x": "find", "git diff | patch": "git",
		"bash docs/demo.sh": "demo.sh", "bash -euo pipefail x.sh -c y": "x.sh", "bash -n x.sh": "bash", "bash <(curl u)": "bash",
		"command -v go": "command", "rg 'unclosed": "rg",
		"rg " + strings.Repeat("$(", 100_000): "rg",
	} {
		if got := Parse(line).Pick(); got != want {
			t.Errorf("%.60q: got %q, want %q", line, got, want)
		}
	}
}

func TestPowerShell(t *testing.T) {
	for _, c := range []struct {
		line, pick string
		zero       Meaning // of exit code 0
	}{
		{"Get-ChildItem src | Sort-Object Length | Select-Object -First 5; Write-Host done", "Get-ChildItem", Worked},
		{"Test-Path a; Get-Content a | Where-Object { $_ -match 'x|y' }", "Test-Path", Worked},
		{`$p = "C:\a b\"; (Get-Content $p -Raw).Length`, "Get-Content", Worked},
		{"$url = gh pr create --title 'a; b (c)'", "gh", Worked},
		{`$f="$HOME/a.md"; rg x $f`, "rg", Worked},
		{"$env:CI='1'; npm test", "npm test", Worked},
		{"$p='f'; @'\nimport os\nprint('it''s')\n'@ | python - $p", "python", Worked},
		{`& 'C:\Program Files\Go\bin\go.exe' test ./...`, "go test", Worked},
		{"if (Test-Path go.mod) { go vet ./... }", "go vet", Worked},
		{"Start-Sleep 2; # wait | then\ncargo `\n build", "cargo build", Worked},
		{"Invoke-Pester tests 2>&1 |\n Select-Object -Last 3", "Invoke-Pester", Concealed},
		{`$r = dotnet test; "passed: $($r.Count)"`, "dotnet test", Concealed},
		{"cat > a.ps1 <<E\nGet-Content x\nE\nmake", "make", Worked},
		{"echo 'a; Get-Content x' && `which go` vet; make", "$", Concealed},
	} {
		if line := Parse(c.line); line.Pick() != c.pick || line.Meaning(0, false) != c.zero {
			t.Errorf("%q: got %q and %d, want %q and %d", c.line, line.Pick(), line.Meaning(0, false), c.pick, c.zero)
		}
	}
}

func FuzzPowerShell(f *testing.F) {
	f.Add("(a \"$(b)\" `c) | % { @'\nx\n'@ } > $null # d")
	f.Fuzz(func(t *testing.T, rest string) {
		if pick := Parse("Invoke-Pester (1);\n" + rest).Pick(); pick == "" && !strings.Contains(rest, "<<") {
			t.Errorf("%q hides the first command", rest)
		}
	})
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
		{"yes | npm install", "npm", true}, {"bash x.sh", "bash", true}, {"bash x.sh", "x.sh", true},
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
		{"sed -n 1,5p a; rg x", 1, false, Worked}, {"echo a; rg x", 1, false, NoMatch}, {"go vet && grep x f", 1, true, Concealed},
		{"ls && go test", 1, false, Failed}, {"git add x && foo", 127, false, Failed}, {"cat f | grep x", 1, true, NoMatch},
		{"git diff --quiet", 1, true, Worked}, {"git diff --exit-code", 1, false, Worked}, {"git diff --quiet", 128, false, Failed},
		{"find . | xargs grep x", 123, true, NoMatch}, {"find . | xargs grep x", 123, false, Worked}, {"find . | xargs rm", 123, false, Failed},
		{"set -o pipefail; rg x | head", 141, false, Worked}, {"set -o pipefail; make | head", 141, false, Concealed}, {"rg x", 141, false, Failed},
		{"go test || exit 1", 0, false, Worked}, {"go test || exit 1", 1, false, Failed}, {"go test || exit 0", 0, false, Concealed},
		{"go test || { echo no; exit 2; }; echo ok", 0, false, Worked}, {"go test || { echo no; exit; }", 0, false, Concealed},
		{"(go test || exit 1); echo ok", 0, false, Concealed}, {"go test | tail || exit 1", 0, false, Concealed},
		{"git log | head", 0, false, Worked}, {"go test &", 0, true, Concealed},
	} {
		if got := Parse(c.line).Meaning(c.exit, c.quiet); got != c.want {
			t.Errorf("%q, exit %d, quiet %v: got %d, want %d", c.line, c.exit, c.quiet, got, c.want)
		}
	}
}

func TestMeaningWith(t *testing.T) {
	for _, c := range []struct {
		line    string
		exit    int
		opening string
		want    Meaning
	}{
		{"rg x | head", 0, "bash: rg: command not found", Concealed}, {"rg x | head", 0, "(eval):1: no matches found: *.go", Concealed},
		{"rg x | head", 0, "/bin/sh: 1: rg: not found", Concealed}, {"rg '(' | head", 0, "rg: regex parse error:", Concealed},
		{"cat f | grep x", 1, "cat: f: No such file or directory", Concealed}, {"git log x | head", 0, "fatal: bad revision", Concealed},
		{"find . | xargs grep x", 123, "grep: d: Is a directory", Concealed}, {"ls x || true", 0, "ls: x: No such file", Concealed},
		{"rg x | head", 0, "bin/rg:3: x", Worked}, {"cat f | head", 0, "name: x", Worked}, {"cat log", 0, "cat: quoted", Worked},
		{"rg x | head", 0, "bash: warning: setlocale", Worked}, {"rg '('", 2, "rg: regex parse error:", Failed},
	} {
		if got := Parse(c.line).MeaningWith(c.exit, false, c.opening); got != c.want {
			t.Errorf("%q, exit %d, %q: got %d, want %d", c.line, c.exit, c.opening, got, c.want)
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

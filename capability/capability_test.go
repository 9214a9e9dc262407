package capability_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/repick/repick/capability"
	"github.com/repick/repick/internal/shell"
	"github.com/repick/repick/trace"
)

// call makes a shell call of "$ line", and otherwise a call of "Tool argument".
func call(text string) trace.Call {
	tool, args, _ := strings.Cut(text, " ")
	if tool != "$" {
		return trace.Call{Tool: tool, Pick: tool, Args: args}
	}
	line := shell.Parse(args)
	return trace.Call{Tool: "exec_command", Shell: true, Args: args, Pick: line.Pick(), Command: line.Command()}
}

func check(t *testing.T, rules *capability.Rules, classes map[string][]string) {
	t.Helper()
	for want, calls := range classes {
		for _, text := range calls {
			if got := rules.Classify(call(text)); got != want {
				t.Errorf("%s: got %q, want %q", text, got, want)
			}
		}
	}
}

func load(t *testing.T, text string) (*capability.Rules, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rules.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return capability.Load(path)
}

func TestBuiltIn(t *testing.T) {
	check(t, nil, map[string][]string{
		"read":   {"Read f", "$ sed -n 1,9p f", "$ cat f | grep x"},
		"search": {"Grep x", "Glob *", "$ cd x && rg y", "$ git -C x grep y", "$ ls"},
		"edit":   {"Edit f", "apply_patch f", "$ sed -i.bak s/a/b/ f", "$ sed -e s/a/b/ -i f", "$ perl -0pi -e x f", "$ cat > f <<E\nx\nE"},
		"exec":   {"Bash", "$ python x.py", "$ echo hi", "$ perl -Mstrict x.pl", "$ task deploy", "$ read x"},
		"test": {"$ go test ./...", "$ npm run test:unit", "$ python -m pytest", "$ make -j4 test", "$ make -C x check", "$ ./gradlew :app:test", "$ mise run test",
			"$ npm -w web test", "$ yarn workspace web test", "$ python3 -W error -m pytest", "$ coverage run -m pytest", "$ xvfb-run -a npm test",
			"$ php artisan test", "$ ./manage.py test", "$ cargo t", "$ ./gradlew :app:testDebugUnitTest", "$ gradle -x lint test"},
		"build": {"$ ./gradlew build -x test", "$ pnpm tsc", "$ go build", "$ make", "$ cd tests && make", "$ make -C tests", "$ make && ls tests", "$ mise run lint"},
		"vcs":   {"$ git commit -m test", "$ gh pr view"},
		"web":   {"WebFetch u", "$ curl u"},
		"agent": {"Agent x", "Task Find the failing tests", "Task Fix build"},
		"mcp":   {"mcp__a__grep x"},
		"":      {"TodoWrite", "NoSuchTool"},
	})
}

func TestUserRules(t *testing.T) {
	const text = "rules:\r\n- {class: shell, tools: [bash]}\r\n- {class: deploy, tools: [Bash], command_regex: '^kubectl '}\r\n- {class: search, tools: ['mcp__lumen__*']}\r\n"
	for prefix, read := range map[string]string{"": "", "extends: default\n": "read"} {
		rules, err := load(t, prefix+text)
		if err != nil {
			t.Fatal(err)
		}
		check(t, rules, map[string][]string{"deploy": {"$ cd x && kubectl apply"}, "shell": {"$ ls"}, "search": {"mcp__lumen__find"}, read: {"Read f"}})
		if !rules.Bookkeeping(call("TodoWrite")) || rules.Bookkeeping(call("NoSuchTool")) {
			t.Errorf("%q: wrong bookkeeping", prefix)
		}
	}
}

func TestBadRules(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  `has no "rules"`,
		"rules: [":                          "rules.yaml:1:",
		"rules:\n- {class: a, tool: [b]}":   `rules.yaml:2:14: unknown field "tool"`,
		"rules:\n- {class: a, tools: b}":    "rules.yaml:2:",
		"extends: mine":                     `rules.yaml:1: "extends"`,
		"rules:\n- {tools: [a]}":            `rules.yaml:2: rule 1: "class" is missing`,
		"rules:\n- class: a":                "matches nothing",
		"rules:\n- {class: a, tools: ['']}": "empty name",
		"rules:\n- {class: a, command_regex: '('}": `"command_regex"`,
		"extends: default\n---\nrules: []":         "more than one",
		"rules: " + strings.Repeat("[", 200):       "levels deep",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: got %v, want %q", text, err, want)
		}
	}
	if _, err := capability.Load(filepath.Join(t.TempDir(), "none")); !os.IsNotExist(err) {
		t.Errorf("a missing file: %v", err)
	}
}

func TestLastTest(t *testing.T) {
	for story, want := range map[string][2]bool{
		"ok $ ls": {},
		"failed $ go test, ok $ go test, ok Read f":          {true, true},
		"ok $ go test, failed $ go test, ok Edit f":          {false, true},
		"failed $ pytest, ok $ pytest --collect-only":        {false, true},
		"failed $ go test, ok $ go build && go test -list .": {false, true},
		"ok $ go test, ok Edit f":                            {},
		"ok $ go test, failed Edit f, denied $ go test":      {true, true},
		"ok $ go test, unknown $ go test | tail":             {},
		"ok $ go test, failed $ go build && go test":         {},
		"failed $ go test, ok $ go build && go test":         {true, true},
		"ok $ go test, ok $ go build && (go test; make)":     {},
	} {
		var s trace.Session
		for step := range strings.SplitSeq(story, ", ") {
			status, text, _ := strings.Cut(step, " ")
			c := call(text)
			c.Status = trace.Status(status)
			s.Calls = append(s.Calls, c)
		}
		if resolved, ok := capability.Default().LastTest(trace.Attempt{Sessions: []trace.Session{s}}); [2]bool{resolved, ok} != want {
			t.Errorf("%s: got %v, %v", story, resolved, ok)
		}
	}
}

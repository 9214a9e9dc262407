package render

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"charm.land/lipgloss/v2"

	"github.com/repick/repick/abtest"
	"github.com/repick/repick/decay"
	"github.com/repick/repick/trace"
)

// everything returns a function that puts each kind of report on a page, with
// long names in two scripts among the tasks.
func everything(t *testing.T) func(*Page) string {
	t.Helper()
	load := func(path string) *trace.Run {
		run, err := trace.Load(context.Background(), []string{"../../examples/" + path}, nil)
		if err != nil {
			t.Fatal(err)
		}
		run.Attempts[0].Task = strings.Repeat("修复登录 fix the login ", 20)
		return run
	}
	comparison, err := abtest.Compare(load("synthetic/plain"), load("synthetic/indexed"), nil)
	if err != nil {
		t.Fatal(err)
	}
	health, err := decay.Watch(load("decayed.jsonl"), nil)
	if err != nil {
		t.Fatal(err)
	}
	history, err := decay.Trend(trace.Walk(t.Context(), []string{"../../examples/synthetic"}, nil), nil)
	if err != nil {
		t.Fatal(err)
	}
	return func(p *Page) string {
		p.Comparison(comparison, nil, true)
		p.Health(health, true)
		p.History(history, "week", true)
		p.Calls(load("synthetic/indexed"), nil)
		return p.String()
	}
}

func TestReportsFitTheWindow(t *testing.T) {
	fill := everything(t)
	for _, width := range []int{20, 40, 60, 80, 132} {
		for line := range strings.Lines(fill(Terminal(width, true))) {
			if got := lipgloss.Width(strings.TrimSuffix(line, "\n")); got > width {
				t.Errorf("a line of %d in a window of %d: %q", got, width, line)
			}
		}
	}
}

func TestColourChangesNothingElse(t *testing.T) {
	fill := everything(t)
	plain, coloured := fill(Terminal(100, false)), fill(Terminal(100, true))
	if strings.Contains(plain+fill(&Page{}), "\x1b") || !strings.Contains(coloured, "\x1b[") {
		t.Error("colour must be on a terminal that wants it, and nowhere else")
	}
	if stripped := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, ""); stripped != plain {
		t.Errorf("without its colour:\n%s\nwant:\n%s", stripped, plain)
	}
	if !strings.HasPrefix(plain, "Same outcome") || !regexp.MustCompile(`█+!.*×.*warning at turn 20, alert at`).MatchString(plain) {
		t.Errorf("want the verdict first and a marked curve:\n%s", plain)
	}
}

func TestColumnsLineUp(t *testing.T) {
	table := table{columns: []column{{title: "task", shrink: 8}, {title: "n", number: true}, {title: "extra", drop: 1}}}
	table.add("修复登录页面的空指针错误", "7", "goes first")
	table.add("ab", "120", "")
	p := Terminal(20, false)
	p.table(table)
	if want := "task               n\n修复登…指针错误    7\nab               120\n"; p.String() != want {
		t.Errorf("got\n%swant\n%s", p, want)
	}
}

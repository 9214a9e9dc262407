package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

func readDoc(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("../..", path))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func readmeBlocks(t *testing.T, language string) []string {
	t.Helper()
	var blocks []string
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(readDoc(t, "README.md"), -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) == 0 {
		t.Fatalf("the README has no %s block", language)
	}
	return blocks
}

// TestReadmeCommands runs the commands in order, in one empty folder. A line of
// "..." in the output shown stands for any lines.
func TestReadmeCommands(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	output := func(line string) string {
		cmd := exec.Command("repick", strings.Fields(line)...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + t.TempDir(), "GORACE=" + os.Getenv("GORACE")}
		out, err := cmd.Output()
		var exit *exec.ExitError
		if err != nil && (!errors.As(err, &exit) || exit.ExitCode() != int(badVerdict)) {
			t.Fatalf("repick %s: %v", line, err)
		}
		return string(out)
	}
	first, _, _ := strings.Cut(readmeBlocks(t, "sh")[0], "\n")
	if got := output(strings.TrimPrefix(first, "go run ./cmd/repick ")); !strings.Contains(got, "Losing tool: grep") {
		t.Errorf("%s prints:\n%s", first, got)
	}
	for _, step := range strings.Split(strings.Join(readmeBlocks(t, "console"), ""), "$ repick ")[1:] {
		line, shown, _ := strings.Cut(step, "\n")
		want := strings.ReplaceAll(regexp.QuoteMeta(shown), `\.\.\.`+"\n", `(?s:.*)`)
		if got := output(line); !regexp.MustCompile(`\A` + want + `\z`).MatchString(filepath.ToSlash(got)) {
			t.Errorf("repick %s prints:\n%s\nThe README shows:\n%s", line, got, shown)
		}
	}
}

func TestReadmeCodeIsTheEmbeddingExample(t *testing.T) {
	if program := strings.ReplaceAll(readDoc(t, "examples/embed/main.go"), "\t", ""); !strings.Contains(program, readmeBlocks(t, "go")[0]) {
		t.Error("the README's Go code is not in examples/embed/main.go")
	}
}

func TestDocsLinkToFilesThatExist(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range append(pages, "../../README.md") {
		name, _ := filepath.Rel("../..", page)
		if name != "README.md" && !strings.Contains(readDoc(t, "README.md"), "("+filepath.ToSlash(name)+")") {
			t.Errorf("the README does not link to %s", name)
		}
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[)#]`).FindAllStringSubmatch(readDoc(t, name), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	var check func(commands []*cli.Command)
	check = func(commands []*cli.Command) {
		for _, c := range commands {
			if _, example, _ := strings.Cut(c.Description, "Example"); !strings.Contains(example, "repick ") || !strings.Contains(example, " "+c.Name) {
				t.Errorf("the help of %s has no example", c.Name)
			}
			check(c.Subcommands)
		}
	}
	check(newApp().Commands)
}

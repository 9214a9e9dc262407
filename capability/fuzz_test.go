package capability

import (
	"fmt"
	"strings"
	"testing"
)

func TestAliasesAreBounded(t *testing.T) {
	text := "rules:\n- &a0 {class: a, tools: [x]}\n"
	if rules, _, err := parse([]byte("%YAML 1.2\n---\n" + text + "- *a0\n")); err != nil || len(rules) != 2 {
		t.Errorf("one alias: got %d rules, %v", len(rules), err)
	}
	for i := range 40 {
		text += fmt.Sprintf("- &a%d {<<: [*a%d, *a%[2]d]}\n", i+1, i)
	}
	for _, text := range []string{text, "rules:\n- &a {<<: *a}\n"} {
		if _, _, err := parse([]byte(text)); err == nil || !strings.Contains(err.Error(), "aliases") {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzRules(f *testing.F) {
	f.Add("extends: default\nrules:\n  - class: a\n    tools: &t [Bash, 'x*']\n    command_regex: \"^b\"\n  - {class: !!str c, tools: *t}\n")
	f.Fuzz(func(t *testing.T, text string) {
		rules, _, err := parse([]byte(text))
		if err != nil && !strings.HasPrefix(err.Error(), ":") {
			t.Errorf("%q does not read on from a file's name", err)
		}
		for _, r := range rules {
			if r.class == "" || len(r.tools) == 0 {
				t.Errorf("accepted %+v", r)
			}
		}
	})
}

package render

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestMarkupStaysText(t *testing.T) {
	for text, want := range map[string]string{
		`a < b && c`: `a < b && c`, `C:\dir\mcp__a__b`: `C:\dir\mcp__a__b`,
		`a|b`: `a\|b`, `\\<img>`: `\\\\\<img>`, `<<b>`: `\<\<b>`, "\\`x": "\\\\\\`x", `[a](b)`: `\[a]\(b)`,
		`&#x202e;`: `\&#x202e;`, `# a`: `\# a`, ` [a]: b`: `\[a]: b`, `~~~`: `\~~~`,
	} {
		if got := paragraph(text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{"\x1b]0;x\a\u009b\u202e", " ::error::x\n::stop-commands::y", "###[[error]", `\\<img src=x>|[a](b)&lt;`, "```"} {
		f.Add(seed)
	}
	escaped, live := regexp.MustCompile(`\\[[:punct:]]`), regexp.MustCompile("[|`]|<[^ ]|\\]\\(|&#?\\w+;")
	f.Fuzz(func(t *testing.T, text string) {
		var encoded bytes.Buffer
		var decoded string
		if JSON(&encoded, text, false) != nil || json.Unmarshal(encoded.Bytes(), &decoded) != nil || utf8.ValidString(text) && decoded != text {
			t.Errorf("JSON gives %q", &encoded)
		}
		page := Terminal(20, false)
		page.Text(text)
		for line := range strings.SplitSeq(page.String()+encoded.String()+paragraph(text), "\n") {
			if strings.ContainsFunc(line, unsafe) || strings.Contains(line, "##[") || strings.HasPrefix(strings.TrimSpace(line), "::") {
				t.Errorf("a terminal or a runner would obey %q", line)
			}
		}
		if live.MatchString(escaped.ReplaceAllString(markdown(text), ".")) {
			t.Errorf("Markdown would obey %q", markdown(text))
		}
	})
}

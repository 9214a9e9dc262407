package mask

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestWorkingDirectoryIsNoPassword(t *testing.T) {
	if got, want := Text("a --pwd '/home/me/project2' --pwd hunter22"), "a --pwd '/home/me/project2' --pwd ***"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzText(f *testing.F) {
	f.Add(`curl -u a:b -H "Authorization: Bearer x1" https://a:b@c --token 'é' PASSWORD=`)
	f.Fuzz(func(t *testing.T, text string) {
		const secret = "Zq81LmTop44xVbn20ReWZq81"
		got := Text(text + " ghp_" + secret)
		if strings.Contains(got, secret) && !strings.Contains(text, secret) || utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Errorf("got %q", got)
		}
		if got := Summary(text, 9); utf8.RuneCountInString(got) > 9 || strings.Contains(got, "\n") {
			t.Errorf("summary %q", got)
		}
	})
}

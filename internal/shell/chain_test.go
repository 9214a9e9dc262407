package shell

import (
	"reflect"
	"testing"
)

var chains = []string{
	`cd /a/b && go test ./... 2>&1 | tail -20`, `git status; git diff --stat | head; ls -la 'a b'`,
	`grep -rn "a\|b" --include='*.go' . 2>/dev/null | sort -u && echo done`, `set -eo pipefail; make | tee log; yes | npm install`,
	`bash -c 'a | b; c' | sudo -u x env A=1 tee "" >/dev/null`,
}

func TestCommonLinesTakeTheShortCut(t *testing.T) {
	for _, text := range chains {
		if !new(walker).chain(text, place{}) {
			t.Errorf("%s goes to the parser", text)
		}
	}
}

func FuzzChain(f *testing.F) {
	for _, seed := range append([]string{`a || b`, `if a; then b; fi`, `A=1 b | c`, `a "$b"; c > d`, `a "b\"c" | d;`, `time a | b`, `a |& b`}, chains...) {
		f.Add(seed, uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, flags uint8) {
		at := place{filter: flags&1 != 0, piped: flags&2 != 0, ignored: flags&4 != 0, caught: flags&8 != 0}
		var short, parsed walker
		if !short.chain(text, at) {
			if len(short.steps) > 0 {
				t.Fatalf("%q is refused and adds steps", text)
			}
			return
		}
		if parsed.parse(text, at); !reflect.DeepEqual(short.steps, parsed.steps) {
			t.Fatalf("%q gives\n%+v, and by the parser\n%+v", text, short.steps, parsed.steps)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for name, text := range map[string]string{"chain": chains[0], "here-document": "git commit -m \"$(cat <<'E'\nMend it\n\nAt length.\nE\n)\" && git push"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Parse(text)
			}
		})
	}
}

package shell

import (
	"strings"
	"testing"
)

func TestOnlyDeepNestingIsKeptFromTheParser(t *testing.T) {
	deep := "make; " + strings.Repeat("(", 60_000)
	if !tooDeep(deep) || tooDeep(strings.Repeat("(a);", 10_000)) || Parse(deep).Pick() != "make" {
		t.Errorf("too deep: %v, pick %q", tooDeep(deep), Parse(deep).Pick())
	}
}

func FuzzLine(f *testing.F) {
	for _, seed := range []string{
		`cd a && sudo -u b env X=1 timeout 5 go test ./... 2>&1 | tail -n 3 || true`, `bash -lc 'for f in $(rg -l "x"); do xargs -I{} npx -y a; done'`,
		"cat <<E >f\nx\nE\nif ! git -C d diff; then python3 -m pytest; fi &", `docker exec -it c uv run --with a b; find . -exec grep x {} \;`,
	} {
		f.Add(seed, 1)
	}
	f.Fuzz(func(t *testing.T, text string, code int) {
		line := Parse(text)
		line.MeaningWith(code, code%2 == 0, text)
		if line.Pick() != "" && line.Command() == "" {
			t.Errorf("the pick %q has no command, among %q", line.Pick(), line.Others())
		}
	})
}

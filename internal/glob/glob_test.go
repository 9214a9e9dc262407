package glob

import "testing"

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"grep", "grep", true}, {"grep", "grep2", false}, {"", "", true}, {"*", "", true},
		{"mcp__*", "mcp__a__b", true}, {"*__find", "mcp__a__find", true}, {"a*b*c", "a/b/c", true},
		{"a*b*c", "acb", false}, {"ab*ba", "aba", false}, {"a**", "a", true},
		{"[ab]", "a", false}, {"[", "[", true}, {"a?", "ab", false},
	} {
		if got := Match(c.pattern, c.name); got != c.want {
			t.Errorf("Match(%q, %q) = %v", c.pattern, c.name, got)
		}
	}
}

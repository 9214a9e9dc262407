// Package mask hides tokens and passwords in text that is stored or shown.
// It works by pattern, so it is a safety net and no guarantee.
package mask

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

const hidden = "***"

// A rule hides its last group that matched. It is tried only on text that
// holds one of its hints, which keeps long prompts cheap.
type rule struct {
	hints   []string
	pattern func() *regexp.Regexp
}

func newRule(hints, pattern string) rule {
	return rule{strings.Fields(hints), sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })}
}

const (
	nameHints = "passw pwd pass secret token key credential auth cookie"
	// A name that ends in a telling word. "tokens", "keyboard" and "author" do not.
	name  = `[\w.-]*(?:passw(?:or)?d|passphrase|[_-]pass|[_-]pwd|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|account[_-]?key|secret[_-]?key(?:_base)?|_key|credentials?|[_-]auth)`
	value = `(?:\\?"([^"]*?)\\?"|'([^']*)'|["']?([^\s"'&;,]+))`
)

var rules = []rule{
	newRule("private", `(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----(.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|$)`),
	newRule("://", `://[^\s/:@]*:([^\s/]+)@`),
	newRule("://", `https?://([\w-]{20,})@`),
	newRule("hooks.slack.com /webhooks/", `(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]+)`),
	newRule("authorization cookie", `(?i)\b(?:authorization|cookie)\\?["']?\s*[:=]\s*\\?["']?(?:(?:bearer|basic|token)\s+)?([^\s"'\\]{6,}|\*{3})`),
	newRule("bearer", `(?i)\bbearer\s+([\w.~+/=-]*\d[\w.~+/=-]*|[\w.~+/=-]{16,})`),
	newRule(nameHints, `(?i)`+name+`\\?["']?\s*=\s*`+value),
	newRule(nameHints, `(?i)`+name+`\\?["']\s*:\s*`+value),
	newRule("passw", `(?i)passw(?:or)?d:\s*`+value),
	// In prose a secret is told from the next word by a digit or a symbol.
	newRule(nameHints, `(?i)(?:`+name+`|api key)(?::\s*|\s+(?:is:?\s+)?)["'`+"`"+`]?((?:[a-z_-]*[0-9!@#%^*+][^\s"'`+"`"+`]{5,}|[a-z_-]{4,}[0-9!@#%^*+][^\s"'`+"`"+`]*))`),
	newRule(nameHints, `(?i)(?:^|\s)--?(?:`+name+`|pass|auth)\s+(?:"([^"]*)"|'([^']*)'|([^\s"'-][^\s"']*))`),
	newRule("-u --user", `\s(?:-u\s*|--user[ =])["']?[^\s:"']+:([^\s"']*[^\s"'\d][^\s"']*)`),
	newRule("mysql mariadb", `\b(?:mysql\w*|mariadb)\b[^\n|;&]*?\s-p`+value),
	newRule("sshpass login redis-cli", `\b(?:sshpass|login|redis-cli)\b[^\n|;&]*?\s-[pa]\s+(?:"([^"]*)"|'([^']*)'|(\S*[^\s\d]\S*))`),
	newRule("sk- sk_ rk_ gh github_pat_ glpat- xox akia asia aiza npm_ hf_ eyj pypi- ya29.",
		`\b(sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}|gh[pousr]_\w{16,}|github_pat_\w{16,}|glpat-[\w-]{16,}|xox[a-z]-[\w-]{10,}|`+
			`(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|npm_[A-Za-z0-9]{30,}|hf_[A-Za-z0-9]{30,}|pypi-[\w-]{30,}|ya29\.[\w-]{20,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`),
}

// Text returns text with its secrets replaced by "***".
func Text(text string) string {
	lower := strings.ToLower(text)
	for _, r := range rules {
		for _, hint := range r.hints {
			if strings.Contains(lower, hint) {
				text = r.apply(text)
				break
			}
		}
	}
	return text
}

func (r rule) apply(text string) string {
	var out strings.Builder
	done := 0
	for _, match := range r.pattern().FindAllStringSubmatchIndex(text, -1) {
		for i := len(match) - 2; i >= 2; i -= 2 {
			if start, end := match[i], match[i+1]; start >= 0 {
				if start < end && text[start] != '$' { // $NAME only refers to a secret
					out.WriteString(text[done:start])
					out.WriteString(hidden)
					done = end
				}
				break
			}
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// Summary masks text, puts it on one line and cuts it to n characters. Masking
// comes first, because half a secret matches no pattern.
func Summary(text string, n int) string {
	text = strings.Join(strings.Fields(Text(text)), " ")
	if utf8.RuneCountInString(text) <= n {
		return text
	}
	return string([]rune(text)[:n-1]) + "…"
}

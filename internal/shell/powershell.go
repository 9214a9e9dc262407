package shell

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// powerShellStart finds a statement that a POSIX shell would not be given: one
	// that opens with a cmdlet, an assignment to a $variable or a here-string.
	powerShellStart = regexp.MustCompile(`(?:^|[\n;|({&])\s*(?:` + cmdletName + `|\$[\w:]+\s*=[^=~]|@['"]\r?\n)|^&\s`)
	cmdlet          = regexp.MustCompile(`^` + cmdletName + `$`)
	hereDocument    = regexp.MustCompile(`(?:^|[^<])<<-?\s*['"]?\w`)
)

const cmdletName = `(?:Get|Set|Add|New|Remove|Copy|Move|Select|Where|ForEach|Sort|Measure|Format|Out|Write|Test|Invoke|Start|Stop|Join|Split|Resolve|Push|Pop|Import|Convert(?:To|From))-[A-Z][A-Za-z]+`

// isPowerShell reports whether a command that was read as POSIX shell is PowerShell's.
func isPowerShell(words []string) bool {
	if len(words) == 0 || words[0] == "" {
		return false
	}
	switch first := words[0]; first[0] {
	case '@':
		return true
	case '$':
		return strings.Contains(first, "=") || len(words) > 1 && words[1] == "="
	default:
		return first[0] >= 'A' && first[0] <= 'Z' && cmdlet.MatchString(first)
	}
}

func cmdletRole(name string) role {
	switch verb, noun, _ := strings.Cut(name, "-"); {
	case noun == "" || noun[0] > 'Z' || !cmdlet.MatchString(name):
		return worker
	case noun == "Location" && verb != "Get":
		return setup
	case verb == "Write" || name == "Start-Sleep" || name == "Out-Null":
		return chatter
	case noun == "Item" && verb != "Get" && verb != "Invoke" || noun == "Path" && verb != "Test":
		return housekeeping
	case noun == "Object" || noun == "Content" || noun == "Path" || slices.Contains([]string{"Get", "Format", "Out", "ConvertTo", "ConvertFrom"}, verb):
		return viewer
	}
	return worker
}

var powerShellAliases = map[string]string{
	"gc": "Get-Content", "type": "Get-Content", "gci": "Get-ChildItem", "dir": "Get-ChildItem", "sls": "Select-String",
	"select": "Select-Object", "where": "Where-Object", "?": "Where-Object", "%": "ForEach-Object", "measure": "Measure-Object",
}

// A token is a word, a separator, or what stands between brackets.
type token struct {
	text      string
	separator bool
	quoted    bool
	bracket   byte     // the one that opens text
	inside    []string // the scripts in a word's $(...)
}

// maxBrackets is how many levels of brackets are opened.
const maxBrackets = 8

// powerShell adds the steps of a PowerShell script. As in a POSIX shell, only the
// last statement decides the exit code, and a failure before a pipe may be lost.
func (w *walker) powerShell(text string, at place, depth int) {
	if depth > maxBrackets {
		return
	}
	tokens := powerShellTokens(text)
	for len(tokens) > 0 && tokens[len(tokens)-1].separator {
		tokens = tokens[:len(tokens)-1]
	}
	last := 0 // where the last statement begins
	for i, t := range tokens {
		if t.separator && (t.text == ";" || t.text == "||") {
			last = i
		}
	}
	fed := false
	for from, i := 0, 0; i <= len(tokens); i++ {
		if i < len(tokens) && !tokens[i].separator {
			continue
		}
		in, pipes := at, i < len(tokens) && tokens[i].text == "|"
		in.filter, in.piped, in.ignored = at.filter || fed, at.piped || pipes, at.ignored || i <= last
		ran := w.powerShellStage(tokens[from:i], in, depth+1)
		from, fed = i+1, pipes && (fed || ran)
	}
}

// powerShellStage adds one stage of a pipeline, and reports whether it runs a
// command and is not just a value.
func (w *walker) powerShellStage(tokens []token, at place, depth int) bool {
	for len(tokens) > 2 && tokens[1].text == "=" && !tokens[1].quoted {
		tokens = tokens[2:]
	}
	if len(tokens) == 0 {
		return false
	}
	first := tokens[0]
	called := len(tokens) > 1 && !first.quoted && (first.text == "&" || first.text == ".") && tokens[1].bracket == 0
	if called {
		tokens = tokens[1:]
	}
	keyword := slices.Contains(strings.Fields("if else elseif foreach for while do try catch finally switch & return throw"), strings.ToLower(first.text))
	value := !called && (first.quoted || first.bracket != 0 || keyword || strings.ContainsAny(first.text[:min(len(first.text), 1)], "$[@-+!,0123456789"))
	before := len(w.steps)
	var words []string
	for i, t := range tokens {
		inner := place{nested: true, ignored: true, caught: true, shells: at.shells}
		if t.bracket == '(' && i == 0 || t.bracket == '{' && keyword {
			inner = at
		}
		if t.bracket != 0 {
			w.powerShell(t.text, inner, depth)
			continue
		}
		for _, script := range t.inside {
			w.powerShell(script, inner, depth)
		}
		if t.quoted || !strings.Contains(t.text, ">") {
			words = append(words, t.text)
		} else if t.text == ">" || t.text == ">>" {
			at.writes = i+1 < len(tokens) && tokens[i+1].text != "$null"
		}
	}
	if value || len(words) == 0 || words[0] == "" {
		return first.bracket != 0 && len(w.steps) > before
	}
	if name := powerShellAliases[words[0]]; name != "" {
		words[0] = name
	}
	w.command(words, at)
	return true
}

func powerShellTokens(text string) []token {
	var tokens []token
	for text != "" {
		t, n := token{}, 1
		switch c := text[0]; {
		case c == ' ' || c == '\t' || c == '\r' || c == ')' || c == '}':
			text = text[1:]
			continue
		case strings.HasPrefix(text, "`\n"), strings.HasPrefix(text, "`\r\n"), c == '\n' && len(tokens) > 0 && tokens[len(tokens)-1].separator:
			_, text, _ = strings.Cut(text, "\n") // the statement goes on
			continue
		case c == '#':
			comment, _, _ := strings.Cut(text, "\n")
			text = text[len(comment):]
			continue
		case strings.HasPrefix(text, "&&"), strings.HasPrefix(text, "||"):
			t, n = token{text: text[:2], separator: true}, 2
		case c == '|':
			t = token{text: "|", separator: true}
		case c == ';' || c == '\n':
			t = token{text: ";", separator: true}
		case c == '(' || c == '{':
			n = closing(text)
			t, n = token{text: text[1:n], bracket: c}, min(n+1, len(text))
		case c == '=' && len(tokens) > 0:
			t.text = "="
		default:
			t, n = powerShellWord(text)
		}
		tokens, text = append(tokens, t), text[n:]
	}
	return tokens
}

func powerShellWord(text string) (t token, length int) {
	var word strings.Builder
	i := 0
	for i < len(text) && !strings.ContainsRune(" \t\r\n;|(){}", rune(text[i])) && (text[i] != '=' || text[0] != '$') {
		body, n := quotation(text[i:])
		switch {
		case n > 0:
			t.quoted = t.quoted || i == 0
			word.WriteString(body)
			for expands := text[i+n-1] == '"'; expands && strings.Contains(body, "$("); {
				body = body[strings.Index(body, "$(")+1:]
				end := closing(body)
				t.inside, body = append(t.inside, body[1:end]), body[end:]
			}
		case text[i] == '`' && i+1 < len(text):
			word.WriteByte(text[i+1])
			n = 2
		default:
			word.WriteByte(text[i])
			n = 1
		}
		i += n
	}
	t.text = word.String()
	return t, i
}

// quotation returns the inside of the string that text opens with, and its whole
// length, which is 0 if there is none.
func quotation(text string) (string, int) {
	if strings.HasPrefix(text, "@'") || strings.HasPrefix(text, `@"`) {
		body, _, _ := strings.Cut(text[2:], "\n"+text[1:2]+"@")
		return body, min(len(body)+5, len(text))
	}
	if text[0] != '\'' && text[0] != '"' {
		return "", 0
	}
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return text[1:i], i + 1
		}
		if text[i] == '`' && text[0] == '"' {
			i++
		}
	}
	return text[1:], len(text)
}

// closing returns where the bracket that text opens with is closed, or its length.
func closing(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '(', '{':
			depth++
		case ')', '}':
			if depth--; depth == 0 {
				return i
			}
		default:
			_, n := quotation(text[i:])
			i += max(n-1, 0)
		}
	}
	return len(text)
}

// Package render prints reports: as Markdown into a pipe, and as aligned,
// coloured text on a terminal. Whatever comes from a transcript stays text.
package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"
)

// Plain makes text safe for one line of a terminal or a CI log. Control codes
// and the marks that reorder text become spaces or "�".
func Plain(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r' || r == '\t':
			return ' '
		case unsafe(r):
			return '\uFFFD'
		}
		return r
	}, text)
	// GitHub's runner obeys "##[name]" anywhere, and "::name::" at a line's start.
	text = strings.ReplaceAll(text, "##[", "## [")
	if rest, ok := strings.CutPrefix(strings.TrimSpace(text), "::"); ok {
		return ": :" + rest
	}
	return text
}

func unsafe(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029'
}

// markup finds what Markdown would obey, with the backslashes before it: a
// cell's end, a code span, a tag, a link's target or a character reference.
var markup = regexp.MustCompile(`\\*(?:[|\x60]|<[^ ]|<$|&#?\w+;)|\]\(`)

// markdown keeps text from ending a table cell or becoming a tag or a link.
func markdown(text string) string {
	var out strings.Builder
	text = Plain(text)
	for strings.ContainsAny(text, "|`<&]") {
		at := markup.FindStringIndex(text)
		if at == nil {
			break
		}
		mark := at[1] - len(strings.TrimLeft(text[at[0]:at[1]], `\]`))
		slashes := strings.Count(text[at[0]:mark], `\`)
		out.WriteString(text[:mark] + strings.Repeat(`\`, slashes+1) + text[mark:mark+1])
		text = text[mark+1:]
	}
	return out.String() + text
}

// paragraph is markdown for the start of a line, where text could also open a
// heading, a quotation, a fence or the definition of a link.
func paragraph(text string) string {
	text = markdown(text)
	if rest := strings.TrimLeft(text, " "); strings.IndexAny(rest, "#>[") == 0 || strings.HasPrefix(rest, "~~~") {
		return `\` + rest
	}
	return text
}

// JSON writes v as one line of JSON, or indented.
func JSON[T any](w io.Writer, v T, indent bool) error {
	enc := json.NewEncoder(SafeJSON(w))
	enc.SetEscapeHTML(false)
	if indent {
		enc.SetIndent("", "  ")
	}
	return enc.Encode(v)
}

// SafeJSON returns a writer for whole JSON values. It escapes what the encoder
// lets through and a terminal or a CI runner would obey.
func SafeJSON(w io.Writer) io.Writer { return safeJSON{w} }

type safeJSON struct{ w io.Writer }

func (s safeJSON) Write(p []byte) (int, error) {
	var out bytes.Buffer
	for _, r := range string(bytes.ReplaceAll(p, []byte("##["), []byte(`##\u005b`))) {
		if r != '\n' && unsafe(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	if _, err := s.w.Write(out.Bytes()); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Annotation writes a GitHub workflow command that marks the job with an error.
func Annotation(w io.Writer, message string) {
	fmt.Fprintln(w, "::error ::"+strings.ReplaceAll(Plain(message), "%", "%25"))
}

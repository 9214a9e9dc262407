// Package render prints reports: as Markdown into a pipe, and as aligned,
// coloured text on a terminal. Whatever comes from a transcript stays text.
package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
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

var markdownEscapes = strings.NewReplacer(`\|`, `\\\|`, `\<`, `\\\<`, "|", `\|`, "< ", "< ", "<", `\<`, "](", `]\(`, "`", "\\`")

// markdown keeps text from ending a table cell or becoming a tag or a link.
func markdown(text string) string { return markdownEscapes.Replace(Plain(text)) }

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

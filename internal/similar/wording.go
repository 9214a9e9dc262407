package similar

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A kind says how much a term tells about its task.
type kind int

const (
	generic   kind = iota // could stand in any task: "function", "fix"
	character             // of a script without spaces
	plain
	named   // capitalised within a sentence
	literal // a number, or a part of an identifier or a path
)

type term struct {
	text, stem string
	kind       kind
	at         int // in the sequence
}

type wording struct {
	terms    map[string]term // by stem
	spelled  map[string]bool // every word as it was written, in lower case
	sequence []string        // the stems, with the small words between them
	follows  map[[2]string]bool
	numbers  []string // sorted
	// negations counts the words that turn a request round.
	negations, verbs int
}

// pieces finds quoted text, characters of scripts without spaces, words with
// what joins identifiers, the ends of sentences, and symbols.
var pieces = regexp.MustCompile("`[^`\n]{1,80}`|" + `\p{Han}|\p{Hiragana}+|[\p{Katakana}ー]+|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+|\p{Hangul}+|` +
	`(?:--?)?[_.]?(?:[^\P{L}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]|[\p{M}\p{N}_]|[./:\\-]\b|\+\+|#\B)+|[.!?:\n。]|[<>=]+`)

func parse(text string) *wording {
	w := &wording{terms: map[string]term{}, spelled: map[string]bool{}, follows: map[[2]string]bool{}}
	starts := true
	for _, piece := range pieces.FindAllString(phrases.Replace(norm.NFKC.String(text)), -1) {
		first, _ := utf8.DecodeRuneInString(piece)
		switch {
		case len(piece) == utf8.RuneLen(first) && strings.ContainsRune(".!?:\n。-/\\", first):
			starts = true
			continue
		case unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
			w.addUnspaced(piece, first)
		case isIdentifier(piece):
			w.addIdentifier(piece)
		default:
			for word := range strings.FieldsFuncSeq(piece, func(r rune) bool { return r == '-' }) {
				w.addWord(word, unicode.IsUpper(first) && !starts)
			}
		}
		starts = false
	}
	slices.Sort(w.numbers)
	w.numbers = slices.Compact(w.numbers)
	return w
}

func isIdentifier(piece string) bool {
	previous := ' '
	for _, r := range piece {
		if unicode.IsNumber(r) || strings.ContainsRune("`_./:\\+#<>=", r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			return true
		}
		previous = r
	}
	return strings.HasPrefix(piece, "-")
}

var identifierParts = regexp.MustCompile(`\pN+(?:\.\pN+)*|\p{Lu}+\p{Ll}*[+#]*|[\pL\pM]\p{Ll}*[+#]*|[<>=]+`)

func (w *wording) addIdentifier(piece string) {
	parts := identifierParts.FindAllString(piece, -1)
	for _, part := range parts {
		part = strings.ToLower(part)
		if first, _ := utf8.DecodeRuneInString(part); unicode.IsNumber(first) {
			w.numbers = append(w.numbers, part)
		}
		w.add(term{text: part, stem: stem(part), kind: literal})
	}
}

func (w *wording) addWord(word string, capital bool) {
	word = strings.ToLower(word)
	t := term{text: word, stem: stem(word), kind: plain}
	switch {
	case negates(word):
		w.negations++
		return
	case capital && word != "i" && (len(word) == 1 || !isFiller(word) && !isGeneric(t.stem)):
		t.kind = named
	case isFiller(word):
		w.spelled[word] = true
		w.extend(word)
		return
	case isGeneric(t.stem):
		t.kind = generic
	}
	if isVerb(t.stem) {
		w.verbs++
	}
	w.add(t)
}

func (w *wording) addUnspaced(piece string, first rune) {
	switch runes := []rune(piece); {
	case unicode.Is(unicode.Hiragana, first): // grammar, as a rule
		w.negations += strings.Count(piece, "ない") + strings.Count(piece, "ません") + strings.Count(piece, "ず") + strings.Count(piece, "なく")
		w.extend(string(runes[0]))
	case negates(piece):
		w.negations++
	case isFiller(piece):
		w.extend(piece)
	default: // no way to tell the words, so overlapping runs stand in
		for i := range max(len(runes)-2, 1) {
			run := string(runes[i:min(i+3, len(runes))])
			w.add(term{text: run, stem: run, kind: character})
		}
	}
}

func (w *wording) add(t term) {
	t.at = len(w.sequence)
	if old, ok := w.terms[t.stem]; !ok || t.kind > old.kind {
		w.terms[t.stem] = t
	}
	w.spelled[t.text] = true
	w.extend(t.stem)
}

func (w *wording) extend(stem string) {
	// A stem follows an article and the word before that too: "a" may be either.
	before := w.sequence
	if n := len(before); n > 0 && isArticle(before[n-1]) {
		w.follows[[2]string{before[n-1], stem}], before = true, before[:n-1]
	}
	previous := "^"
	if len(before) > 0 {
		previous = before[len(before)-1]
	}
	w.follows[[2]string{previous, stem}] = true
	w.sequence = append(w.sequence, stem)
}

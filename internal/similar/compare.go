package similar

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// compare returns the share of their weight that two wordings have in common,
// or 0 if something speaks against their being one task.
func compare(a, b *wording) float64 {
	if a.negations != b.negations || !slices.Equal(a.numbers, b.numbers) || reversed(a, b) || reversed(b, a) {
		return 0
	}
	onlyA, onlyB := a.without(b), b.without(a)
	onlyA, onlyB = slices.DeleteFunc(slices.Clone(onlyA), misspelt(onlyB)), slices.DeleteFunc(slices.Clone(onlyB), misspelt(onlyA))
	if replaced(onlyA, onlyB) || a.changedBy(onlyA, b) || b.changedBy(onlyB, a) {
		return 0
	}
	total := weight(slices.Collect(maps.Values(a.terms))) + weight(slices.Collect(maps.Values(b.terms)))
	if total == 0 {
		return 0
	}
	return 1 - float64(weight(onlyA)+weight(onlyB))/float64(total)
}

// without returns the terms that other lacks. A part of an identifier must be
// there letter for letter.
func (w *wording) without(other *wording) []term {
	var only []term
	for stem, t := range w.terms {
		if _, has := other.terms[stem]; !has && !other.spelled[t.text] || t.kind == literal && !other.spelled[t.text] {
			only = append(only, t)
		}
	}
	return only
}

func weight(terms []term) int {
	total := 0
	for _, t := range terms {
		total += [...]int{generic: 1, character: 2, plain: 4, named: 4, literal: 4}[t.kind]
	}
	return total
}

// replaced reports whether each side has a term in the place of one of the other's.
func replaced(onlyA, onlyB []term) bool {
	telling := func(t term) bool { return t.kind != generic }
	thing := func(t term) bool { return t.kind != generic || !isVerb(t.stem) }
	verb := func(t term) bool { return isVerb(t.stem) }
	return slices.ContainsFunc(onlyA, telling) && slices.ContainsFunc(onlyB, thing) ||
		slices.ContainsFunc(onlyB, telling) && slices.ContainsFunc(onlyA, thing) ||
		slices.ContainsFunc(onlyA, verb) && slices.ContainsFunc(onlyB, func(t term) bool { return verb(t) || telling(t) }) ||
		slices.ContainsFunc(onlyB, verb) && slices.ContainsFunc(onlyA, telling)
}

// changedBy reports whether the terms that only w has make it another task: a
// name, a further job, or a word that narrows what stands next to it.
func (w *wording) changedBy(only []term, other *wording) bool {
	extra := map[int]bool{}
	for _, t := range only {
		extra[t.at] = true
	}
	return slices.ContainsFunc(only, func(t term) bool {
		switch {
		case t.kind == named || t.kind == literal || limits(t.text):
			return true
		case isVerb(t.stem):
			return other.verbs > 0 || slices.ContainsFunc(w.sequence[:t.at], joins)
		case t.kind == character:
			return !extra[t.at-1] && !extra[t.at+1] // one character changes a word
		}
		return t.kind == plain && t.at > 0 && joins(w.sequence[t.at-1]) && !other.spelled[w.sequence[t.at-1]]
	})
}

// reversed reports whether two terms have changed places, as in "JSON to YAML"
// and "YAML to JSON", or one has changed its direction.
func reversed(a, b *wording) bool {
	const most = 200
	var lost [][2]string
	for pair := range a.follows {
		if !b.follows[pair] && b.terms[pair[1]].text != "" {
			lost = append(lost, pair)
		}
	}
	if len(lost) > most {
		return true
	}
	for _, p := range lost {
		if b.follows[[2]string{opposite(p[0]), p[1]}] && opposite(p[0]) != "" {
			return true
		}
		for _, q := range lost {
			if p[0] != q[0] && p[1] != q[1] && b.follows[[2]string{p[0], q[1]}] && b.follows[[2]string{q[0], p[1]}] {
				return true
			}
		}
		for stem := range a.terms {
			if pair := [2]string{p[0], stem}; directs(p[0]) && b.follows[pair] && !a.follows[pair] {
				return true
			}
		}
	}
	return false
}

// misspelt returns a test of whether a term is one of others with a slip of
// the hand or another ending.
func misspelt(others []term) func(term) bool {
	return func(t term) bool {
		return len(others) <= 50 && slices.ContainsFunc(others, func(o term) bool {
			return t.kind != literal && o.kind != literal && (t.kind != named || o.kind != named) && (slip(t.text, o.text) || inflected(t.text, o.text))
		})
	}
}

// slip allows two letters swapped, one doubled, or one missing from a long
// word. A changed letter too often makes another word.
func slip(s, t string) bool {
	a, b := []rune(s), []rune(t)
	if len(a) < len(b) {
		a, b = b, a
	}
	at := 0
	for at < len(b) && a[at] == b[at] {
		at++
	}
	switch {
	case len(b) < 4 || at == 0:
		return false
	case len(a) == len(b):
		return at+1 < len(a) && a[at] == b[at+1] && a[at+1] == b[at] && slices.Equal(a[at+2:], b[at+2:])
	}
	return len(a) == len(b)+1 && slices.Equal(a[at+1:], b[at:]) && (a[at] == a[at-1] || len(a) >= 9)
}

// inflected allows another ending outside ASCII, where stem knows none.
func inflected(s, t string) bool {
	a, b := []rune(s), []rune(t)
	shared := max(len(a)-2, len(b)-2, 4)
	return len(s) != utf8.RuneCountInString(s) && shared <= min(len(a), len(b)) && strings.HasPrefix(t, string(a[:shared]))
}

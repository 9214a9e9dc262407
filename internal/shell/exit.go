package shell

// A Meaning is what an exit code says about a line.
type Meaning int

// The meanings of an exit code.
const (
	Worked    Meaning = iota
	Failed            // the line failed
	NoMatch           // a search worked and found nothing
	Concealed         // the code is another program's, so it says nothing
)

// Meaning reads an exit code. quiet says that the line printed nothing.
func (l Line) Meaning(exit int, quiet bool) Meaning {
	switch {
	case exit != 0 && (exit != 1 || l.main < 0):
		return Failed
	case l.main < 0:
		return Worked
	case exit == 1:
		return l.meaningOfOne(quiet)
	case l.concealed():
		return Concealed
	}
	main := l.steps[l.main]
	role := roleOf(main.words)
	if quiet && !main.writes && (role == lister && len(l.steps) == 1 && !acts(main.words) ||
		role == matcher && !hasOption(main.words, 'q', "--quiet") && (main.piped || main.ignored)) {
		return NoMatch
	}
	return Worked
}

// acts reports whether a find command does something to what it finds.
func acts(words []string) bool {
	for _, word := range words {
		if word == "-delete" || word == "-exec" || word == "-execdir" || word == "-x" {
			return true
		}
	}
	return false
}

// concealed reports whether a program that does real work could have failed
// without the exit code showing it, as in "go test | tail" or "make || true".
func (l Line) concealed() bool {
	if main := l.steps[l.main]; roleOf(main.words) == worker && (main.piped || main.ignored) {
		return true
	}
	hidden := false
	for _, s := range l.steps {
		if s.nested || roleOf(s.words) != worker {
			continue
		}
		// Of the other workers, the last one speaks for the line.
		hidden = s.piped || s.ignored
	}
	return hidden
}

// meaningOfOne reads exit code 1, which some programs use for an answer.
func (l Line) meaningOfOne(quiet bool) Meaning {
	// In "grep x f && echo found" the code is grep's.
	for n := len(l.steps) - 1; n > l.main && announces(l.steps[n]) && !l.steps[n-1].ignored; n-- {
		l.steps = l.steps[:n]
	}
	last := l.steps[len(l.steps)-1]
	role := roleOf(last.words)
	if role != matcher && role != comparer {
		return Failed
	}
	answer := NoMatch
	if role == comparer {
		answer = Worked
	}
	// Could another command have ended the line with that code?
	var prepared, other bool
	for _, s := range l.steps[:len(l.steps)-1] {
		switch role := roleOf(s.words); {
		case s.piped || s.ignored || role == chatter:
		case role == setup:
			prepared = true
		default:
			other = true
		}
	}
	switch {
	case l.concealed():
		return Concealed
	case quiet:
		return answer
	case other:
		return Concealed
	case prepared && role == matcher && len(l.steps) == 2 && !hasOption(last.words, 'c', "--count"):
		return Failed // a search that finds nothing prints nothing, so the cd spoke
	}
	return answer
}

// announces reports whether a step only prints, and so cannot fail.
func announces(s step) bool {
	return (s.words[0] == "echo" || s.words[0] == "printf") && !s.writes && !s.filter
}

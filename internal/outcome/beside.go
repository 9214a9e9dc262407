// Package outcome reads the files that say whether tasks were solved.
package outcome

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A Rule says where beside a transcript its outcome is.
type Rule struct {
	// Glob is matched from the transcript's folder.
	Glob string
	// Field leads through the JSON, with dots between the keys.
	Field string
	// Passing lists the values that mean resolved, if the field is a rating.
	Passing []string
}

// ParseRule reads GLOB:FIELD or GLOB:FIELD=VALUE,VALUE.
func ParseRule(text string) (Rule, error) {
	bad := func(why string) (Rule, error) {
		return Rule{}, fmt.Errorf("the outcome rule %q %s; write GLOB:FIELD or GLOB:FIELD=VALUE,VALUE, such as scored.json:result.score", text, why)
	}
	drive := 0
	if len(text) > 2 && text[1] == ':' && (text[2] == '\\' || text[2] == '/') {
		drive = 2
	}
	glob, rest, _ := strings.Cut(text[drive:], ":")
	field, values, rated := strings.Cut(rest, "=")
	rule := Rule{Glob: text[:drive] + glob, Field: strings.TrimSpace(field)}
	switch _, err := filepath.Match(rule.Glob, ""); {
	case rule.Field == "":
		return bad("names no field")
	case glob == "":
		return bad("names no file")
	case err != nil:
		return bad("has a malformed file pattern")
	}
	if rated {
		for value := range strings.SplitSeq(values, ",") {
			rule.Passing = append(rule.Passing, strings.TrimSpace(value))
		}
		if slices.Contains(rule.Passing, "") {
			return bad("has an empty value")
		}
	}
	return rule, nil
}

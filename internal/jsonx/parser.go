// Package jsonx is the one wrapper around the fast JSON parser. It adds what
// transcripts need and the parser lacks: limits, errors that do not quote the
// input, valid UTF-8, and getters that tell "absent" from zero.
package jsonx

import (
	"errors"
	"fmt"
	"strings"

	"github.com/valyala/fastjson"
)

// MaxValues is the most values that one record may hold. The parser needs
// about 100 bytes for each.
const MaxValues = 1_000_000

var (
	// ErrSyntax reports text that is not one JSON value.
	ErrSyntax = errors.New("not valid JSON")
	// ErrTooManyValues reports a record past MaxValues.
	ErrTooManyValues = fmt.Errorf("holds more than %d JSON values, which is the limit", MaxValues)
	// ErrTooDeep reports a record that is nested past the parser's limit.
	ErrTooDeep = fmt.Errorf("nested more than %d levels deep, which is the limit", fastjson.MaxDepth)
)

// A Parser reuses its memory, so a Value is good until the next Parse.
type Parser struct{ p fastjson.Parser }

// Parse parses one JSON value.
func (p *Parser) Parse(data []byte) (Value, error) {
	if len(data) > 2*MaxValues && countValues(data) > MaxValues {
		return Value{}, ErrTooManyValues
	}
	v, err := p.p.ParseBytes(data)
	switch {
	case err == nil:
		return Value{v}, nil
	case strings.Contains(err.Error(), "too big depth"):
		return Value{}, ErrTooDeep
	}
	return Value{}, ErrSyntax
}

// Embedded parses JSON that a record holds inside a string. Text that is not
// JSON gives an absent Value.
func (p *Parser) Embedded(text []byte) Value {
	v, _ := p.Parse(text)
	return v
}

// countValues counts the separators and openers outside strings.
func countValues(data []byte) int {
	n, quoted := 0, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case !quoted && (c == ',' || c == '[' || c == '{'):
			n++
		}
	}
	return n
}

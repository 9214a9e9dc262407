package jsonx

import (
	"iter"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/valyala/fastjson"
)

// A Value is a JSON value. The zero Value is absent, and every method works on it.
type Value struct{ v *fastjson.Value }

// Get follows keys through objects.
func (v Value) Get(keys ...string) Value {
	at := v.v
	for _, key := range keys {
		if at == nil {
			break
		}
		at = at.Get(key)
	}
	return Value{at}
}

// First returns the first of the keys that is present and not null.
func (v Value) First(keys ...string) Value {
	for _, key := range keys {
		if got := v.Get(key); got.Present() {
			return got
		}
	}
	return Value{}
}

// Has reports whether the object has the key, even with null for a value.
func (v Value) Has(key string) bool { return v.Get(key).v != nil }

// Present reports whether the value exists and is not null.
func (v Value) Present() bool { return v.v != nil && v.v.Type() != fastjson.TypeNull }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.is(fastjson.TypeObject) }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.is(fastjson.TypeArray) }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.is(fastjson.TypeString) }

// IsNumber reports whether the value is a number without quotes.
func (v Value) IsNumber() bool { return v.is(fastjson.TypeNumber) }

// IsBool reports whether the value is true or false without quotes.
func (v Value) IsBool() bool { return v.is(fastjson.TypeTrue) || v.is(fastjson.TypeFalse) }

func (v Value) is(t fastjson.Type) bool { return v.v != nil && v.v.Type() == t }

// Bytes returns a string's content without copying it, or nil.
func (v Value) Bytes() []byte {
	if v.v == nil {
		return nil
	}
	return v.v.GetStringBytes()
}

// Is reports whether the value is the string s.
func (v Value) Is(s string) bool { return string(v.Bytes()) == s }

// Str returns a string, or a number as it was written. Anything else gives "".
func (v Value) Str() string { return v.Head(math.MaxInt) }

// Head is Str cut to at most n bytes.
func (v Value) Head(n int) string {
	b := v.Bytes()
	if b == nil && v.IsNumber() {
		b = v.v.MarshalTo(nil)
	}
	b = b[:min(len(b), n)]
	if utf8.Valid(b) {
		return string(b)
	}
	return strings.ToValidUTF8(string(b), "\uFFFD")
}

// JSON returns the value as compact JSON, cut to at most n bytes.
func (v Value) JSON(n int) string {
	if v.v == nil {
		return ""
	}
	b := v.v.MarshalTo(nil)
	return strings.ToValidUTF8(string(b[:min(len(b), n)]), "\uFFFD")
}

// Float returns a finite number, in quotes or not.
func (v Value) Float() (float64, bool) {
	var f float64
	var err error
	switch {
	case v.IsNumber():
		if n, notInt := v.v.Int64(); notInt == nil {
			return float64(n), true
		}
		// The parser's own conversion is not correctly rounded.
		f, err = strconv.ParseFloat(v.Str(), 64)
	case v.IsString():
		f, err = strconv.ParseFloat(strings.TrimSpace(v.Str()), 64)
	default:
		return 0, false
	}
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		return 0, false
	}
	return f, true
}

// Int returns a whole number, however it is written: 12, 12.0 or "12".
func (v Value) Int() (int64, bool) {
	f, ok := v.Float()
	if !ok || f != math.Trunc(f) || math.Abs(f) > 1<<53 {
		return 0, false
	}
	return int64(f), true
}

// Count returns a whole number of 0 or more, and 0 for anything else.
func (v Value) Count() int64 {
	n, _ := v.Int()
	return max(n, 0)
}

// Amount returns a number of 0 or more times scale, or nil.
func (v Value) Amount(scale float64) *float64 {
	if f, ok := v.Float(); ok && f >= 0 && f < 1<<53 {
		if scale < 1 {
			return new(f / math.Round(1/scale)) // 1/1000 is not exact, and 1000 is
		}
		return new(f * scale)
	}
	return nil
}

// Bool returns true or false, in quotes or not, in any letter case, or as 1 or 0.
func (v Value) Bool() (value, ok bool) {
	if v.v == nil || v.IsBool() {
		return v.is(fastjson.TypeTrue), v.v != nil
	}
	switch strings.ToLower(strings.TrimSpace(v.Head(16))) {
	case "true", "1":
		return true, true
	case "false", "0":
		return false, true
	}
	return false, false
}

// True reports whether Bool finds true.
func (v Value) True() bool {
	b, _ := v.Bool()
	return b
}

// Time returns an RFC 3339 time, one without a zone as UTC, or an epoch time
// in seconds or milliseconds. Anything else gives the zero time.
func (v Value) Time() time.Time {
	if b := v.Bytes(); len(b) >= len(time.DateTime) && b[4] == '-' {
		var t time.Time
		if t.UnmarshalText(b) == nil {
			return t.UTC()
		}
		text := strings.Replace(string(b), " ", "T", 1)
		for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05"} {
			if t, err := time.Parse(layout, text); err == nil {
				return t.UTC()
			}
		}
		return time.Time{}
	}
	switch f, _ := v.Float(); {
	case f > 1e11 && f < 1e14:
		return time.UnixMicro(int64(f * 1e3)).UTC()
	case f > 1e8 && f <= 1e11:
		return time.UnixMicro(int64(math.Round(f * 1e6))).UTC()
	}
	return time.Time{}
}

// Len returns the number of items of an array or fields of an object.
func (v Value) Len() int {
	switch {
	case v.IsArray():
		return len(v.v.GetArray())
	case v.IsObject():
		return v.v.GetObject().Len()
	}
	return 0
}

// Items yields the items of an array.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.v == nil {
			return
		}
		for _, item := range v.v.GetArray() {
			if !yield(Value{item}) {
				return
			}
		}
	}
}

// Fields yields the fields of an object in the order written.
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.IsObject() {
			return
		}
		more := true
		v.v.GetObject().Visit(func(key []byte, field *fastjson.Value) {
			more = more && yield(strings.ToValidUTF8(string(key), "\uFFFD"), Value{field})
		})
	}
}

// Strings returns the strings of an array.
func (v Value) Strings() []string {
	var all []string
	for item := range v.Items() {
		if item.IsString() {
			all = append(all, item.Str())
		}
	}
	return all
}

// Text returns at most n bytes of a message's content: a string, or the
// "text" of an array of blocks, joined by newlines.
func (v Value) Text(n int) string {
	if !v.IsArray() {
		return v.Head(n)
	}
	var text strings.Builder
	for block := range v.Items() {
		if block.IsObject() {
			block = block.Get("text")
		}
		if !block.IsString() || text.Len() >= n {
			continue
		}
		if text.Len() > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(block.Head(n - text.Len()))
	}
	return text.String()
}

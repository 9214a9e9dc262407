package jsonx

import (
	"errors"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func parse(t *testing.T, text string) Value {
	t.Helper()
	v, err := new(Parser).Parse([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func TestParseErrors(t *testing.T) {
	for i, c := range []struct {
		text string
		want error
	}{
		{"", ErrSyntax}, {`{"a":`, ErrSyntax}, {`{} {}`, ErrSyntax},
		{strings.Repeat("[", 400) + strings.Repeat("]", 400), ErrTooDeep},
		{"[" + strings.Repeat("0,", MaxValues+1) + "0]", ErrTooManyValues},
		{`"` + strings.Repeat(`\",`, MaxValues+1) + `"`, nil},
	} {
		if _, err := new(Parser).Parse([]byte(c.text)); !errors.Is(err, c.want) {
			t.Errorf("case %d: got %v, want %v", i, err, c.want)
		}
	}
}

func TestScalars(t *testing.T) {
	for _, text := range []string{`12`, `12.0`, `"12"`, `1.2e1`} {
		if n, ok := parse(t, text).Int(); n != 12 || !ok {
			t.Errorf("Int(%s) = %d, %v", text, n, ok)
		}
	}
	for _, text := range []string{`null`, `1.5`, `"x"`, `"NaN"`, `1e999`, `1e30`, `true`, `[1]`} {
		if n, ok := parse(t, text).Int(); ok {
			t.Errorf("Int(%s) = %d", text, n)
		}
	}
	for text, want := range map[string][2]bool{
		`true`: {true, true}, `"TRUE"`: {true, true}, `1`: {true, true}, `false`: {false, true}, `0`: {false, true}, `null`: {}, `"yes"`: {},
	} {
		if value, ok := parse(t, text).Bool(); [2]bool{value, ok} != want {
			t.Errorf("Bool(%s) = %v, %v", text, value, ok)
		}
	}
	if got := *parse(t, "9").Amount(0.001); got != 0.009 || parse(t, "-1").Amount(1) != nil {
		t.Errorf("9 ms are %v s, or a negative amount passed", got)
	}
}

func TestTime(t *testing.T) {
	want := time.Unix(1767225600, 0)
	for _, text := range []string{`"2026-01-01T00:00:00Z"`, `"2026-01-01T02:00:00+02:00"`, `"2026-01-01 00:00:00"`, `1767225600`, `"1767225600000"`} {
		if got := parse(t, text).Time(); !got.Equal(want) {
			t.Errorf("Time(%s) = %v", text, got)
		}
	}
	if got := parse(t, `"2026-99-01T00:00:00Z"`).Time(); !got.IsZero() {
		t.Errorf("month 99 is %v", got)
	}
}

func TestAbsentIsNotNull(t *testing.T) {
	v := parse(t, `{"a":null,"b":{"c":"x"}}`)
	if !v.Has("a") || v.Get("a").Present() || v.Has("z") || v.First("a", "b").Get("c").Str() != "x" {
		t.Error("null and absent are mixed up")
	}
	if none := v.Get("z", "y"); none.Str() != "" || none.Len() != 0 || none.Strings() != nil || none.True() || none.Amount(1) != nil {
		t.Error("an absent value has content")
	}
}

func TestText(t *testing.T) {
	if got := parse(t, `[{"text":"ab"},{"type":"image"},"cdef"]`).Text(5); got != "ab\ncd" {
		t.Errorf("got %q", got)
	}
	for _, text := range []string{"\"a\xff\"", `"a\ud83d"`, `"aé"`} {
		if v := parse(t, text); !utf8.ValidString(v.Str()) || !utf8.ValidString(v.Head(2)) || !utf8.ValidString(v.JSON(3)) {
			t.Errorf("%q gives invalid UTF-8", text)
		}
	}
}

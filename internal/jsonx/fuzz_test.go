package jsonx

import (
	"bytes"
	"encoding/json"
	"math"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzParse holds the parser to encoding/json on everything that is valid JSON,
// and to not crashing on the rest.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-2.5e3,true,false,null,"x"],"b":{"c":"\u00e9\ud83d\ude00\ud83d\n\\\"/"}}`, ` { "k\u0065y" : [ ] , "" : { } } `,
		`"` + strings.Repeat("long ", 20) + `\\\" and \\"`, `{"a":NaN,"b":-Infinity}`, `["\q\u12`, `{"a":1,}`, `-`, `123456789012345678901234567890`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := new(Parser).Parse(data)
		if !json.Valid(data) || !utf8.Valid(data) || bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > MaxDepth {
			agree(t, v, nil)
			return
		}
		var compact bytes.Buffer
		if json.Compact(&compact, data) != nil || err != nil || v.JSON(math.MaxInt) != compact.String() {
			t.Fatalf("%q gives %q, %v", data, v.JSON(math.MaxInt), err)
		}
		tokens := json.NewDecoder(bytes.NewReader(data))
		tokens.UseNumber()
		agree(t, v, tokens)
	})
}

// agree reads all of v, and compares it with the tokens if there are any.
func agree(t *testing.T, v Value, tokens *json.Decoder) {
	expect := func(got json.Token) {
		if tokens == nil {
			return
		}
		if want, _ := tokens.Token(); got != want {
			t.Fatalf("got %#v, want %#v", got, want)
		}
	}
	switch {
	case v.IsObject():
		expect(json.Delim('{'))
		for key, field := range v.Fields() {
			if expect(key); tokens != nil && !v.Has(key) {
				t.Fatalf("key %q is not found", key)
			}
			agree(t, field, tokens)
		}
		expect(json.Delim('}'))
	case v.IsArray():
		expect(json.Delim('['))
		for item := range v.Items() {
			agree(t, item, tokens)
		}
		expect(json.Delim(']'))
	case v.IsString():
		expect(v.Str())
		if whole := v.Bytes(); !bytes.Equal(v.head(5), whole[:min(len(whole), 5)]) || !v.Is(string(whole)) || !utf8.ValidString(v.Head(5)) {
			t.Fatalf("the head of %q is %q", whole, v.head(5))
		}
	case v.IsNumber():
		expect(json.Number(v.Str()))
		if want, err := json.Number(v.Str()).Float64(); tokens != nil && err == nil {
			if got, _ := v.Float(); got != want {
				t.Fatalf("%s is %v", v.Str(), got)
			}
		}
	case v.IsBool():
		expect(v.True())
	default:
		expect(nil)
	}
	_, _ = v.Time(), v.JSON(7)
}

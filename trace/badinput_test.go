package trace_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/repick/repick/trace"
)

func TestOddFilesAreReadOrNamed(t *testing.T) {
	use, failed := bash("1", "make"), result("1", "Exit code 2", true)
	flagged := func(value string) string { return lines(use, strings.Replace(failed, ":true", ":"+value, 1)) }
	wide, err := utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewEncoder().String(lines(use, failed))
	if err != nil {
		t.Fatal(err)
	}
	const export = `{"task":"t","step":0,"tool":"rg","secs":1,"tokens":1,"resolved":true,"resolved":%v}`
	for name, c := range map[string]struct{ text, want, message string }{
		"quoted flag":        {flagged(`"True"`), "make:failed 15", ""},
		"unreadable flag":    {flagged(`"yes"`), "make:unknown 15", `:2: "is_error" is not`},
		"flag twice":         {flagged(`false,"is_error":true`), "make:unknown 15", `:2: "is_error" is not`},
		"outcome twice":      {fmt.Sprintf(export, false), "", `:1: "resolved" is there twice`},
		"same outcome twice": {fmt.Sprintf(export, true), "rg:unknown 1", ""},
		"unreadable count":   {lines(strings.Replace(use, ":10,", `:"1,200",`, 1), failed), "make:failed 5", `:1: "input_tokens" is not a whole number`},
		"ambiguous count":    {lines(strings.Replace(use, ":10,", `:"1.000",`, 1), failed), "make:failed 5", `:1: "input_tokens" is not a whole number`},
		"nameless call":      {lines(use, strings.Replace(bash("2", "ls"), `"Bash"`, "null", 1), failed), "make:failed 30", `:2: a call without a "name"`},
		"CR with a cut line": {use + "\r{\"cut\r" + failed + "\r", "make:failed 15", ":2: not valid JSON"},
		"UTF-32":             {wide, "make:failed 15", ""},
		"stray item":         {"[" + use + ",\n7,\n" + failed + "]", "make:failed 15", ":2: not valid JSON"},
		"stray first item":   {"[7," + use + "]", "", "an array must start with an object"},
		"array cut short":    {"[" + use + ",\n" + failed, "make:failed 15", "breaks off"},
		"damaged trajectory": {"{\n\"schema_version\": \"ATIF-v1.4\",\n\"steps\": [1,]\n}\n", "", ":3: not valid JSON"},
		"too deep":           {lines(use, strings.Repeat(`{"a":`, 400), failed), "make:failed 15", ":2: nested more than"},
		"nearly all damaged": {lines(use) + strings.Repeat("x\n", 1_000_001), "", "damaged lines, which is the limit"},
	} {
		got, message := "", ""
		if run, err := trace.Parse(strings.NewReader(c.text), nil); err != nil {
			message = err.Error()
		} else if got = summary(run); len(run.Skipped) > 0 {
			message = fmt.Sprint(run.Skipped)
		}
		if got != c.want || !strings.Contains(message, c.message) || c.message == "" && message != "" {
			t.Errorf("%s: got %q with %q; want %q with %q", name, got, message, c.want, c.message)
		}
	}
}

func TestZoneWithoutAColon(t *testing.T) {
	run := parse(t, nil, at(0, bash("1", "make")), with(`"timestamp":"2026-01-01T01:00:03+0100"`, result("1", "", false)))
	equal(t, "seconds", run.Attempts[0].Sessions[0].Calls[0].Seconds, new(3.0))
}

func TestWhatIsKeptIsBounded(t *testing.T) {
	var names []string
	for i := range 10_001 {
		names = append(names, fmt.Sprintf(`"%05d"`, i))
	}
	s := parse(t, nil, strings.Replace(bash("1", "ls"), "Bash", strings.Repeat("x", 5000), 1),
		`{"type":"attachment","attachment":{"type":"deferred_tools_delta","addedNames":[`+strings.Join(names, ",")+`]}}`).Attempts[0].Sessions[0]
	equal(t, "tools on offer", len(s.Offered), 10_000)
	equal(t, "name", s.Calls[0].Tool, strings.Repeat("x", 1024)+"…")
}

// everyFormat returns a small transcript of each format.
func everyFormat(f *testing.F) [][]byte {
	f.Helper()
	texts := [][]byte{[]byte(lines(meta("c", ""), script("1", `await tools.exec_command({cmd:"ls"})`), output("1", "Script completed\n"+strings.Repeat(".", 200))))}
	for _, c := range conformanceCases {
		data, err := os.ReadFile(filepath.Join("testdata", "conformance", c.file))
		if err != nil {
			f.Fatal(err)
		}
		texts = append(texts, data)
	}
	return texts
}

func FuzzParse(f *testing.F) {
	for i, text := range everyFormat(f) {
		f.Add(text, i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, text []byte, split bool) {
		run, err := trace.Parse(bytes.NewReader(text), &trace.Options{SplitPrompts: split})
		if err != nil {
			return
		}
		for _, a := range run.Attempts {
			for call := range a.Calls() {
				if call.Status == "" || call.Line < 1 || call.Seconds != nil && *call.Seconds < 0 {
					t.Errorf("impossible call %+v", call)
				}
			}
		}
	})
}

// FuzzRestoredStream reads on from saved state that is damaged.
func FuzzRestoredStream(f *testing.F) {
	for _, text := range everyFormat(f) {
		s := trace.NewStream("s")
		for _, err := range s.Calls(bytes.NewReader(text[:len(text)*2/3])) {
			if err != nil {
				f.Fatal(err)
			}
		}
		state, err := s.MarshalBinary()
		if err != nil {
			f.Fatal(err)
		}
		f.Add(state, text[s.Offset():])
		// Changing bytes at random seldom turns a part of the state into null.
		for at, c := range state {
			var value json.RawMessage
			if (c == '{' || c == '[') && json.NewDecoder(bytes.NewReader(state[at:])).Decode(&value) == nil {
				f.Add(slices.Concat(state[:at], []byte("null"), state[at+len(value):]), text[s.Offset():])
			}
		}
	}
	f.Fuzz(func(t *testing.T, state, rest []byte) {
		var s trace.Stream
		if s.UnmarshalBinary(state) != nil {
			return
		}
		for call, err := range s.Calls(bytes.NewReader(rest)) {
			if err != nil {
				return
			}
			if call.Status == "" {
				t.Errorf("no status: %+v", call)
			}
		}
		if calls, err := s.End(); err == nil && len(calls) > 0 && len(s.Sessions()) == 0 {
			t.Error("calls without a session")
		}
	})
}

func TestOnlyTheLatestScriptsAreFollowed(t *testing.T) {
	records := []string{meta("c", "")}
	for i := range 101 {
		records = append(records, script(fmt.Sprint(i), `await tools.exec_command({cmd:"make"})`))
	}
	ended := envelope("event_msg", `"type":"exec_command_end","call_id":"e","command":["bash","-lc","make"],"exit_code":2`)
	calls := parse(t, nil, append(records, ended)...).Attempts[0].Sessions[0].Calls
	equal(t, "statuses", []trace.Status{calls[0].Status, calls[1].Status}, []trace.Status{trace.Unknown, trace.Failed})
}

package input

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
)

// FuzzSplit checks that the records do not depend on how the file arrives.
func FuzzSplit(f *testing.F) {
	for _, seed := range []string{"{\"a\":1}\r\n\n{}{}\nx\n{", bom + "[\n {\"a\":\"}\\\"\"},\n 1, {}\n]", "{\n\"a\":[{}]\n}\n{}", "{}\r{\r{}"} {
		f.Add([]byte(seed), uint8(0))
	}
	f.Fuzz(func(t *testing.T, data []byte, size uint8) {
		records := func(size int) (all []string) {
			var s Splitter
			emit := func(r Record) error { //nolint:unparam // the signature is Feed's
				if r.Err == nil {
					all = append(all, fmt.Sprint(r.Line, ":", string(r.Raw)))
				}
				return nil
			}
			var err error
			for chunk := range slices.Chunk(data, size) {
				err = cmp.Or(err, s.Feed(chunk, emit))
			}
			if err = cmp.Or(err, s.End(emit)); err != nil || s.Offset > int64(len(data)) {
				t.Fatalf("at offset %d: %v", s.Offset, err)
			}
			return all
		}
		if whole, pieces := records(len(data)+1), records(int(size)+1); !slices.Equal(whole, pieces) {
			t.Errorf("whole %q, in pieces %q", whole, pieces)
		}
	})
}

func TestEndlessRepetitionIsNotUnpacked(t *testing.T) {
	var member bytes.Buffer
	w := gzip.NewWriter(&member)
	_, err := w.Write(bytes.Repeat([]byte("a"), 8<<20))
	if err = cmp.Or(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	text, err := Decode(bytes.NewReader(bytes.Repeat(member.Bytes(), 500)))
	if err != nil {
		t.Fatal(err)
	}
	if n, err := io.Copy(io.Discard, text); n > freeRatio || err == nil || !strings.Contains(err.Error(), "times its size") {
		t.Errorf("unpacked %d bytes: %v", n, err)
	}
}

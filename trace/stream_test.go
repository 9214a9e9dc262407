package trace_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/repick/repick/trace"
)

// resumed reads data up to each cut and then to its end, with a stream that is
// saved and restored every time.
func resumed(t *testing.T, name string, data []byte, cuts ...int) []trace.Call {
	t.Helper()
	var calls []trace.Call
	stream := trace.NewStream(name)
	for _, cut := range append(cuts, len(data)) {
		saved, err := stream.MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		stream = new(trace.Stream)
		if err := stream.UnmarshalBinary(saved); err != nil {
			t.Fatal(err)
		}
		for call, err := range stream.Calls(bytes.NewReader(data[stream.Offset():cut])) {
			if err != nil {
				t.Fatal(err)
			}
			calls = append(calls, call)
		}
	}
	last, err := stream.End()
	if err != nil {
		t.Fatal(err)
	}
	return append(calls, last...)
}

// checkResuming compares Load with streams that are cut at random bytes.
func checkResuming(t *testing.T, path string, rounds int) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var want []trace.Call
	for _, a := range load(t, nil, path).Attempts {
		for _, s := range a.Sessions {
			if s.File == path {
				want = append(want, s.Calls...)
			}
		}
	}
	slices.SortFunc(want, func(a, b trace.Call) int { return a.Settled - b.Settled })
	random := rand.New(rand.NewPCG(1, 2))
	for round := 0; round < rounds && !t.Failed(); round++ {
		cuts := make([]int, 1+random.IntN(30))
		for i := range cuts {
			cuts[i] = random.IntN(len(data) + 1)
		}
		slices.Sort(cuts)
		equal(t, path, resumed(t, path, data, cuts...), want)
	}
}

func TestStreamResumesAnywhere(t *testing.T) {
	for name, sample := range samples() {
		t.Run(name, func(t *testing.T) {
			checkResuming(t, filepath.Join(folder(t, map[string]string{"s.jsonl": sample[0]}), "s.jsonl"), 15)
		})
	}
}

func TestStreamRefusesDamagedState(t *testing.T) {
	for _, saved := range []string{"", "{}", `{"Version":1,"Format":"none"}`, `{"Version":1,"Log":{"Done":[{"Session":3}]}}`} {
		if new(trace.Stream).UnmarshalBinary([]byte(saved)) == nil {
			t.Errorf("%q was accepted", saved)
		}
	}
}

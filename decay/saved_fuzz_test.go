package decay_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/repick/repick/decay"
)

func polledFollower(tb testing.TB, state []byte) (*decay.Follower, error) {
	tb.Helper()
	follower, err := decay.NewFollower("../trace/testdata/conformance/claude-code.jsonl", nil)
	if err != nil {
		tb.Fatal(err)
	}
	if state != nil {
		_ = follower.UnmarshalBinary(state) // after an error it starts afresh
	}
	_, err = follower.Poll()
	return follower, err
}

func FuzzRestoredFollower(f *testing.F) {
	follower, pollErr := polledFollower(f, nil)
	state, err := follower.MarshalBinary()
	if err := errors.Join(pollErr, err); err != nil {
		f.Fatal(err)
	}
	f.Add(state)
	f.Fuzz(func(t *testing.T, state []byte) {
		if follower, err := polledFollower(t, state); err == nil {
			if err := follower.Report().WriteJSON(io.Discard); err != nil {
				t.Error(err)
			}
		}
	})
}

func FuzzLoadBaseline(f *testing.F) {
	var seed bytes.Buffer
	follower, err := polledFollower(f, nil)
	if err := errors.Join(err, follower.Report().WriteJSON(&seed)); err != nil {
		f.Fatal(err)
	}
	f.Add(seed.Bytes())
	path := filepath.Join(f.TempDir(), "baseline.json")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if b, err := decay.LoadBaseline(path); err != nil && !strings.Contains(err.Error(), path) || err == nil && b == nil {
			t.Errorf("got %v, %v; want a baseline or an error that names the file", b, err)
		}
	})
}

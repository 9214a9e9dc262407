package retune_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/repick/repick/retune"
)

// FuzzLoad checks that a policy which is accepted blocks the same once it is saved again.
func FuzzLoad(f *testing.F) {
	f.Add([]byte(`{"version":1,"allowed":["rg"],"blocked":["cat"],"rules":[{"tool":"cat","reason":"r","tasks":["t"]}]}`))
	f.Add([]byte(`{"blocked":["cat"],"evidence":"ab:a:b"}`))
	path := filepath.Join(f.TempDir(), retune.FileName)
	f.Fuzz(func(t *testing.T, data []byte) {
		load := func(data []byte) (*retune.Policy, error) {
			if err := os.WriteFile(path, data, 0o600); err != nil {
				t.Fatal(err)
			}
			return retune.Load(path)
		}
		policy, err := load(data)
		if err != nil {
			if !strings.Contains(err.Error(), path) {
				t.Errorf("%q does not name the file", err)
			}
			return
		}
		if data, err = json.Marshal(policy); err != nil {
			t.Fatal(err)
		}
		if again, err := load(data); err != nil || !slices.Equal(again.Blocked, policy.Blocked) {
			t.Errorf("%s is read as %+v, %v", data, again, err)
		}
	})
}

package ledger_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/repick/repick/ledger"
)

func FuzzRead(f *testing.F) {
	dir := f.TempDir()
	book, path := ledger.Open(dir), filepath.Join(dir, "runs", "r.jsonl")
	if _, err := book.RecordFiles(f.Context(), "r", []string{"../trace/testdata/conformance/claude-code.jsonl"}, nil, nil); err != nil {
		f.Fatal(err)
	}
	seed, err := os.ReadFile(path)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Add([]byte(`{"task_sig":"t","step_idx":0,"tool":"rg","outcome":{"resolved":true,"secs":1,"tokens":1}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if run, err := book.Read("r"); err != nil && !strings.Contains(err.Error(), path) || err == nil && run.ID != "r" {
			t.Errorf("got %+v, %v; want the run or an error that names the file", run, err)
		}
	})
}

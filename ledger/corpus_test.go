package ledger_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/repick/repick/internal/corpus"
	"github.com/repick/repick/ledger"
	"github.com/repick/repick/trace"
)

// eachFolder runs test on every folder of the corpus, two levels down, that has attempts.
func eachFolder(t *testing.T, test func(t *testing.T, dir string, run *trace.Run)) {
	root, found := corpus.Path(t), 0
	for _, dir := range must(filepath.Glob(filepath.Join(root, "*", "*")))(t) {
		run, err := trace.Load(t.Context(), []string{dir}, nil)
		if err != nil || len(run.Attempts) == 0 || !must(os.Stat(dir))(t).IsDir() {
			continue
		}
		found++
		// What was not read is reported when recording, and not kept.
		run.Skipped = slices.DeleteFunc(run.Skipped, func(p trace.Problem) bool { return p.Kind != trace.SuccessesOnly })
		t.Run(filepath.ToSlash(dir[len(root)+1:]), func(t *testing.T) { test(t, dir, run) })
	}
	if found == 0 {
		t.Fatal("no transcripts in the corpus")
	}
}

func TestCorpusComparesAsItsFilesDo(t *testing.T) {
	eachFolder(t, func(t *testing.T, _ string, files *trace.Run) {
		l := ledger.Open(t.TempDir())
		must(l.Record(t.Context(), "r", files, nil))(t)
		recorded := must(l.Read("r"))(t)
		same(t, compare(t, files, files), compare(t, recorded, recorded))
		same(t, compare(t, files, rotated(files)), compare(t, recorded, rotated(recorded)))
	})
}

// rotated gives each attempt the next one's task, so that the sides differ.
func rotated(run *trace.Run) *trace.Run {
	other := *run
	other.Attempts = slices.Clone(run.Attempts)
	for i := range other.Attempts {
		other.Attempts[i].Task = run.Attempts[(i+1)%len(run.Attempts)].Task
	}
	return &other
}

func TestCorpusHalfwayAndEndEqualsOnce(t *testing.T) {
	eachFolder(t, func(t *testing.T, source string, run *trace.Run) {
		if slices.ContainsFunc(run.Attempts, trace.Attempt.IsExport) {
			t.Skip("an export's lines are always further steps")
		}
		l, dir := ledger.Open(t.TempDir()), t.TempDir()
		for _, step := range []struct {
			id   string
			half bool
		}{{"twice", true}, {"twice", false}, {"once", false}} {
			copyFolder(t, source, dir, step.half)
			for _, a := range run.Attempts {
				for _, s := range a.Sessions {
					if step.half && s.ForkOf != "" && s.Parent == "" && s.File != a.Sessions[0].File {
						// While the original is half written, its fork does not exist yet.
						if err := os.RemoveAll(filepath.Join(dir, must(filepath.Rel(source, s.File))(t))); err != nil {
							t.Fatal(err)
						}
					}
				}
			}
			run, err := trace.Load(t.Context(), []string{dir}, nil)
			if earlier, missing := l.Read(step.id); missing == nil {
				run, err = trace.Load(t.Context(), []string{dir}, &trace.Options{Earlier: earlier})
			}
			if step.half && (err != nil || len(run.Attempts) == 0) {
				continue // nothing had happened yet
			}
			must(run, err)(t).Skipped = nil
			must(l.Record(t.Context(), step.id, run, nil))(t)
		}
		once, twice := must(l.Read("once"))(t), must(l.Read("twice"))(t)
		same(t, len(once.Attempts), len(twice.Attempts))
		same(t, compare(t, once, once), compare(t, twice, twice))
	})
}

// copyFolder copies files whole, or with half of each JSON Lines file.
func copyFolder(t *testing.T, from, to string, half bool) {
	err := fs.WalkDir(os.DirFS(from), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data := must(os.ReadFile(filepath.Join(from, path)))(t)
		if lines := bytes.SplitAfter(data, []byte("\n")); half && filepath.Ext(path) == ".jsonl" {
			data = bytes.Join(lines[:(len(lines)+1)/2], nil)
		}
		write(t, filepath.Join(to, path), string(data))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

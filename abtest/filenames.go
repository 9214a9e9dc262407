package abtest

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/repick/repick/trace"
)

// dropFolderNames lets grep/t1-grep.jsonl meet lsp/t1-lsp.jsonl. It renames
// tasks only if all go by their paths, and none would be paired otherwise.
func dropFolderNames(a, b *arm) {
	signature := func(t *task) string { return t.sig }
	as, bs := a.withoutFolderName(), b.withoutFolderName()
	if overlap(each(a.tasks, signature), each(b.tasks, signature)) || !overlap(as, bs) {
		return
	}
	a.rename(as)
	b.rename(bs)
}

func overlap(as, bs []string) bool {
	sorted := slices.Sorted(slices.Values(as))
	return slices.ContainsFunc(bs, func(b string) bool {
		_, found := slices.BinarySearch(sorted, b)
		return found
	})
}

// withoutFolderName returns the tasks' signatures without the name of the
// run's folder, or nil if they are no paths or would not stay apart.
func (a *arm) withoutFolderName() []string {
	var sigs []string
	seen := map[string]bool{"": true}
	for _, t := range a.tasks {
		attempt := t.attempts[0]
		if len(attempt.Sessions) == 0 {
			return nil
		}
		file := filepath.ToSlash(attempt.Sessions[0].File)
		at := strings.LastIndex(file, "/"+filepath.ToSlash(attempt.Task)+".")
		if at < 0 {
			return nil
		}
		sig := strings.Trim(strings.ReplaceAll("-"+t.sig+"-", "-"+trace.Signature(path.Base(file[:at]))+"-", "-"), "-")
		if seen[sig] {
			return nil
		}
		sigs, seen[sig] = append(sigs, sig), true
	}
	return sigs
}

func (a *arm) rename(sigs []string) {
	for i, t := range a.tasks {
		t.sig = sigs[i]
	}
	slices.SortFunc(a.tasks, func(s, t *task) int { return strings.Compare(s.sig, t.sig) })
}

package claude

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// subagentFiles finds a session's subagents in a folder named after it (2.1),
// or beside it (2.0), where only their content says whose they are.
func subagentFiles(path string) []string {
	dir := filepath.Dir(path)
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	isAgent := func(entry fs.DirEntry) bool {
		return !entry.IsDir() && strings.HasPrefix(entry.Name(), "agent-") && strings.Contains(entry.Name(), ".jsonl")
	}
	var files []string
	_ = filepath.WalkDir(filepath.Join(dir, stem, "subagents"), func(file string, entry fs.DirEntry, err error) error {
		if err == nil && isAgent(entry) || err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			files = append(files, file)
		}
		return nil
	})
	if uuidIn(path) == "" {
		return files
	}
	siblings, _ := os.ReadDir(dir)
	for _, entry := range siblings {
		if file := filepath.Join(dir, entry.Name()); isAgent(entry) && belongsTo(file, stem) {
			files = append(files, file)
		}
	}
	return files
}

func belongsTo(path, session string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false // opening a pipe would wait for a writer
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 64<<10))
	_, after, _ := bytes.Cut(head, []byte(`"sessionId"`))
	return bytes.HasPrefix(bytes.TrimLeft(after, `: "`), []byte(session))
}

package atomicfile

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

func TestAFailedWriteLeavesOnlyTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	if err := Write(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	fault := errors.New("fault")
	err := Replace(path, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<20))
		return errors.Join(err, fault)
	})
	data, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, fault) || string(data) != "old" || len(entries) != 1 {
		t.Errorf("error %v, %d bytes, files %v", err, len(data), entries)
	}
}

func TestLinksAndPermissionsSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix permissions")
	}
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.WriteFile(target, nil, 0o600), os.Symlink(target, link), Write(link, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(target); err != nil || info.Size() != 3 || info.Mode().Perm() != 0o600 {
		t.Errorf("target is %v, %v", info, err)
	}
}

func TestLockedSweepsItsOwnLeftoversAndKeepsOthersOut(t *testing.T) {
	dir := t.TempDir()
	path, own, other := filepath.Join(dir, "f"), filepath.Join(dir, ".f.ABCDEFGH"+suffix), filepath.Join(dir, ".f.g.ABCDEFGH"+suffix)
	if err := errors.Join(os.WriteFile(own, nil, 0o600), os.WriteFile(other, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	err := Locked(t.Context(), path, func() error {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		return Locked(ctx, path, func() error { return nil })
	})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a second lock gave %v", err)
	}
	_, ownErr := os.Stat(own)
	if _, otherErr := os.Stat(other); ownErr == nil || otherErr != nil {
		t.Errorf("own leftover: %v; another file's: %v", ownErr, otherErr)
	}
}

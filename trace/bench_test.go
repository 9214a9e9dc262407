package trace_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/repick/repick/internal/corpus"
	"github.com/repick/repick/trace"
)

// BenchmarkWalk reads the real transcripts of each agent. Run it with -cpu 1
// for the speed of one core.
func BenchmarkWalk(b *testing.B) {
	for _, folder := range []string{"claude-code", "codex"} {
		b.Run(folder, func(b *testing.B) {
			dir, size := corpus.Path(b, folder), int64(0)
			err := filepath.Walk(dir, func(_ string, info os.FileInfo, err error) error {
				if err == nil && !info.IsDir() {
					size += info.Size()
				}
				return err
			})
			if err != nil {
				b.Fatal(err)
			}
			b.SetBytes(size)
			b.ReportAllocs()
			for b.Loop() {
				for _, err := range trace.Walk(b.Context(), []string{dir}, nil) {
					if err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}

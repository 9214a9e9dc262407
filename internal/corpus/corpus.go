// Package corpus gives tests the folder of real transcripts, which is other
// people's data and no part of the repository.
package corpus

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns a path below $REPICK_CORPUS, and skips the test if that is not set.
func Path(tb testing.TB, below ...string) string {
	tb.Helper()
	root := os.Getenv("REPICK_CORPUS")
	if root == "" {
		tb.Skip("REPICK_CORPUS is not set")
	}
	return filepath.Join(append([]string{root}, below...)...)
}

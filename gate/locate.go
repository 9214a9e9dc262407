package gate

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/repick/repick/retune"
)

// locate finds the state folder from the first of the directories that has one
// in or above it, since an agent moves about. A folder with a policy goes
// before one without. It returns "" if there is none.
func locate(dir string, from ...string) string {
	if dir = cmp.Or(dir, stateDir); filepath.IsAbs(dir) {
		return dir
	}
	for _, sign := range []string{retune.FileName, ""} {
		for _, start := range from {
			at, err := filepath.Abs(start)
			for below := ""; start != "" && err == nil && at != below; at, below = filepath.Dir(at), at {
				if _, err := os.Stat(filepath.Join(at, dir, sign)); err == nil {
					return filepath.Join(at, dir)
				}
			}
		}
	}
	return ""
}

// policyPath returns the policy file that is in force in a directory. It need not exist.
func policyPath(dir, from string) string {
	return filepath.Join(cmp.Or(locate(dir, from), filepath.Join(from, cmp.Or(dir, stateDir))), retune.FileName)
}

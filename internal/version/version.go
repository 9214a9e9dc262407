// Package version tells which version of this module is running.
package version

import "runtime/debug"

const module = "github.com/repick/repick"

// String returns the version, whether the module is the program or a dependency of it.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}

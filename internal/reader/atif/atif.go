// Package atif reads the Agent Trajectory Interchange Format, which Harbor
// writes for every agent that it runs.
package atif

import (
	"strings"

	"github.com/repick/repick/internal/jsonx"
	"github.com/repick/repick/internal/reader"
)

// Trajectory is an ATIF file. The file says which agent it is from.
var Trajectory = reader.Format{
	Name:   "ATIF trajectory",
	Detect: func(r jsonx.Value) bool { return strings.HasPrefix(r.Get("schema_version").Head(16), "ATIF-v") },
}

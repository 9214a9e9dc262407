// Package miniswe reads the trajectories of mini-swe-agent 1.x and 2.x.
package miniswe

import (
	"strings"

	"github.com/repick/repick/internal/jsonx"
	"github.com/repick/repick/internal/reader"
)

// Trajectory is a .traj.json file.
var Trajectory = reader.Format{
	Name: "mini-swe-agent trajectory", Agent: "mini-swe-agent",
	Detect: func(r jsonx.Value) bool {
		return strings.HasPrefix(r.Get("trajectory_format").Head(32), "mini-swe-agent-")
	},
}

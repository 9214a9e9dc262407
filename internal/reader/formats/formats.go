package trace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/repick/repick/internal/jsonx"
	"github.com/repick/repick/internal/reader"
	"github.com/repick/repick/internal/reader/atif"
	"github.com/repick/repick/internal/reader/claude"
	"github.com/repick/repick/internal/reader/codex"
	"github.com/repick/repick/internal/reader/copilot"
	"github.com/repick/repick/internal/reader/cursor"
	"github.com/repick/repick/internal/reader/export"
	"github.com/repick/repick/internal/reader/gemini"
	"github.com/repick/repick/internal/reader/miniswe"
	"github.com/repick/repick/internal/reader/opencode"
	"github.com/repick/repick/internal/reader/unsupported"
)

// formats is the table of readers. The first to claim a record gets the file,
// so the lenient ones come last.
var formats = []*reader.Format{
	&atif.Trajectory,
	&miniswe.Trajectory,
	&unsupported.OpenTelemetry,
	&unsupported.OpenHands,
	&unsupported.SWEAgent,
	&gemini.Session,
	&gemini.Stream,
	&opencode.Export,
	&opencode.Run,
	&copilot.Events,
	&cursor.Transcript,
	&cursor.Stream,
	&claude.Stream,
	&codex.Rollout,
	&codex.Exec,
	&export.Ledger,
	&export.Claude,
	&export.Codex,
	&claude.Session,
}

func detect(record jsonx.Value) *reader.Format {
	for _, format := range formats {
		if record.IsObject() && format.Detect(record) {
			return format
		}
	}
	return nil
}

func agents() []string {
	var names []string
	for _, format := range formats {
		if format.Agent != "" && format.New != nil {
			names = append(names, format.Agent)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// agentNamed accepts an agent's name with or without the words around it:
// claude and claude-code, cursor-agent, github-copilot-cli.
func agentNamed(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	short := func(s string) string {
		for _, suffix := range []string{"-cli", "-code", "-agent"} {
			s = strings.TrimSuffix(s, suffix)
		}
		return strings.TrimPrefix(s, "github-")
	}
	for _, agent := range agents() {
		if short(agent) == short(strings.ToLower(name)) {
			return agent, nil
		}
	}
	return "", fmt.Errorf("unknown agent %q; use one of %s", name, strings.Join(agents(), ", "))
}

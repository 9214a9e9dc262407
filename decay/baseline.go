package decay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/repick/repick/internal/input"
)

// fileVersion is the format version of the lines that WriteJSON writes.
const fileVersion = 1

// A Baseline is how each class fared in sessions that are known to be good.
type Baseline struct {
	classes map[string]Sample
}

type savedSession struct {
	Version int `json:"version"`
	Session
}

// WriteJSON writes a line of JSON for each session. It holds no prompts and no
// commands, though an export's session is named by its task. [LoadBaseline] reads it.
func (r *Report) WriteJSON(w io.Writer) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	for _, s := range r.Sessions {
		if err := enc.Encode(savedSession{fileVersion, s}); err != nil {
			return err
		}
	}
	return nil
}

// Baseline pools the first results of each class over the sessions and their subagents.
func (r *Report) Baseline() *Baseline {
	b := &Baseline{classes: map[string]Sample{}}
	for _, s := range r.Sessions {
		for _, worker := range s.workers() {
			for _, class := range worker.Classes {
				own, sum := class.Baseline, b.classes[class.Name]
				if class.Own != nil {
					own = *class.Own
				}
				b.classes[class.Name] = sampleOf(sum.N+own.N, sum.Successes+own.Successes)
			}
		}
	}
	return b
}

// LoadBaseline reads a file that [Report.WriteJSON] wrote, and pools its sessions.
func LoadBaseline(path string) (*Baseline, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the baseline: %w", err)
	}
	defer f.Close()
	data, err := input.ReadAll(f, 256<<20)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var report Report
	for dec := json.NewDecoder(bytes.NewReader(data)); ; {
		var raw json.RawMessage
		var saved savedSession
		err := dec.Decode(&raw)
		if errors.Is(err, io.EOF) {
			break
		}
		err = errors.Join(err, json.Unmarshal(raw, &saved))
		if saved.Version > fileVersion {
			return nil, fmt.Errorf("%s: format version %d is newer than this repick reads (%d); upgrade repick", path, saved.Version, fileVersion)
		}
		if err != nil || saved.Version < 1 || saved.Classes == nil {
			return nil, fmt.Errorf("%s: not a baseline, or damaged; make one with: repick baseline PATH --output FILE", path)
		}
		report.Sessions = append(report.Sessions, saved.Session)
	}
	b := report.Baseline()
	if len(b.classes) == 0 {
		return nil, fmt.Errorf("%s: the baseline has no results; make it from a session with tool calls", path)
	}
	for class, sample := range b.classes {
		if sample.Successes < 0 || sample.Successes > sample.N {
			return nil, fmt.Errorf("%s: class %q has %d successes in %d results", path, class, sample.Successes, sample.N)
		}
	}
	return b, nil
}

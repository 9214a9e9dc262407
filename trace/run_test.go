package trace_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/repick/repick/trace"
)

func TestRunSurvivesJSON(t *testing.T) {
	for name, sample := range samples() {
		run, err := trace.Parse(strings.NewReader(sample[0]), nil)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		data, err := json.Marshal(run)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var back *trace.Run
		if err := json.Unmarshal(data, &back); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := cmp.Diff(run, back, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

package decay_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/repick/repick/decay"
	"github.com/repick/repick/internal/corpus"
	"github.com/repick/repick/trace"
)

// A saved monitor keeps no curve.
var withoutCurves = cmpopts.IgnoreFields(decay.Class{}, "Curve")

// agree checks that a follower judges a finished file as Watch does. The notes
// differ, because a follower still waits for the calls without a result.
func agree(t *testing.T, path string, opts *decay.Options) {
	t.Helper()
	f, err := decay.NewFollower(path, opts)
	check(t, err)
	_, err = f.Poll()
	check(t, err)
	equal(t, path, f.Report().Sessions, watch(t, load(t, path), opts).Sessions, cmpopts.IgnoreFields(decay.Session{}, "Notes", "CutOff"))
}

// resumes checks that a monitor judges as Watch does, though it is saved and
// restored after every so many calls.
func resumes(t *testing.T, s trace.Session, opts *decay.Options, every int) {
	t.Helper()
	s.Parent = ""
	want := watch(t, runOf(s), opts).Sessions[0]
	m, err := decay.NewMonitor(opts)
	check(t, err)
	alerts := []decay.Alert{}
	for i, call := range slices.SortedStableFunc(slices.Values(s.Calls), func(a, b trace.Call) int { return cmp.Compare(a.Settled, b.Settled) }) {
		if alert := m.Observe(call); alert != nil {
			alerts = append(alerts, *alert)
		}
		if i%every == 0 {
			state, err := m.MarshalBinary()
			check(t, err)
			m, err = decay.NewMonitor(opts)
			check(t, err)
			check(t, m.UnmarshalBinary(state))
		}
	}
	equal(t, s.File+": judgement", m.Session(), want, withoutCurves, cmpopts.IgnoreFields(want, "ID", "File"))
	equal(t, s.File+": alerts", alerts, want.Alerts, byClass)
}

var byClass = cmpopts.SortSlices(func(a, b decay.Alert) bool { return a.Class < b.Class })

// randomTranscript has two classes, and results that come back out of order.
func randomTranscript(rng *rand.Rand) string {
	var out strings.Builder
	var waiting []string
	for i, letter := range randomResults(rng, 90) {
		id := fmt.Sprint("call", i)
		out.WriteString(use(asParent, id, []string{"Bash", "Bash", "Bash", "Read"}[rng.IntN(4)]))
		waiting = slices.Insert(waiting, rng.IntN(len(waiting)+1), answer(asParent, id, letter == 'x', "text"))
		if rng.IntN(3) > 0 {
			out.WriteString(strings.Join(waiting, ""))
			waiting = nil
		}
	}
	return out.String() + strings.Join(waiting, "")
}

func TestWatchMonitorAndFollowerAgree(t *testing.T) {
	t.Parallel()
	decayed := 0
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 2))
		opts := []*decay.Options{nil, {Alpha: 1}, {K: 10, Window: 6}, pooled(0.05)}[seed%4]
		text, path := randomTranscript(rng), filepath.Join(t.TempDir(), "s.jsonl")
		// A new follower takes over after each write, which may end anywhere.
		var state []byte
		var f *decay.Follower
		alerts := []decay.Alert{}
		for text != "" {
			n := min(1+rng.IntN(3000), len(text))
			grow(t, path, text[:n])
			var err error
			if f, err = decay.NewFollower(path, opts); state != nil {
				check(t, f.UnmarshalBinary(state))
			}
			check(t, err)
			raised, err := f.Poll()
			check(t, err)
			state, err = f.MarshalBinary()
			check(t, err)
			alerts, text = append(alerts, raised...), text[n:]
		}
		run := load(t, path)
		want := watch(t, run, opts).Sessions
		equal(t, "resumed follower", f.Report().Sessions, want, withoutCurves)
		equal(t, "its alerts", alerts, want[0].Alerts, byClass)
		agree(t, path, opts)
		resumes(t, run.Attempts[0].Sessions[0], opts, 1)
		decayed += min(len(alerts), 1)
	}
	if decayed < 5 || decayed > 25 {
		t.Errorf("%d of 30 sessions decayed, which tests too little", decayed)
	}
}

func TestCorpusAgrees(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{"claude-code", "claude-stream", "codex", "codex-exec", "scripted/claude-code", "scripted/codex"} {
		for _, attempt := range load(t, corpus.Path(t, folder)).Attempts {
			for _, s := range attempt.Sessions {
				resumes(t, s, nil, 20)
				text, err := os.ReadFile(s.File)
				if check(t, err); s.Parent == "" && strings.HasSuffix(string(text), "\n") {
					agree(t, s.File, nil)
				}
			}
		}
	}
}

func TestCorpusRarelyAlerts(t *testing.T) {
	t.Parallel()
	run := load(t, corpus.Path(t))
	count := func(opts *decay.Options) (alerted, long int) {
		for _, s := range watch(t, run, opts).Sessions {
			classes := slices.Clone(s.Classes)
			for _, sub := range s.Subagents {
				classes = append(classes, sub.Classes...)
			}
			// The scripted sessions are staged, some of them to decay.
			if !strings.HasPrefix(s.File, corpus.Path(t, "scripted")) && slices.ContainsFunc(classes, func(c decay.Class) bool { return c.Results > 20 }) {
				if long++; len(s.Alerts) > 0 && opts == nil {
					t.Log(s.Alerts)
				}
				alerted += min(len(s.Alerts), 1)
			}
		}
		return alerted, long
	}
	alerted, long := count(nil)
	warned, _ := count(&decay.Options{Alpha: 1})
	if t.Logf("of %d long sessions %d alert, and %d at alpha 1", long, alerted, warned); long < 20 || 20*alerted > long {
		t.Fail()
	}
}

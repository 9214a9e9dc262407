package decay

import "slices"

// memory is how many results a series keeps at least, to find an onset in.
const memory = 128

// A result is a call that worked or failed.
type result struct {
	Turn, Line int
	Pick       string
	Failed     bool `json:",omitempty"`
}

// A series is the results of one class in one session or subagent.
type series struct {
	N, Successes int
	Own          int      // results that are no copies
	OwnFailed    bool     // one of them failed
	First        Sample   // the first k
	FirstOwn     Sample   // the first k that are no copies
	Recent       []result // the latest, at least a window's worth
	InWindow     int      // successes
	Early        []Point  // full windows that ended before the baseline did
	Evidence     evidence
	Warning      *Warning
	Alert        *Alert
	curve        []Point
	class        string
}

func (s *series) add(r result, cfg *settings) Point {
	success := 1
	if r.Failed {
		success = 0
	}
	s.N, s.Successes, s.InWindow = s.N+1, s.Successes+success, s.InWindow+success
	if s.N <= cfg.K {
		s.First = sampleOf(s.N, s.Successes)
	}
	s.Recent = append(s.Recent, r)
	if gone := len(s.Recent) - 1 - cfg.Window; gone >= 0 && !s.Recent[gone].Failed {
		s.InWindow--
	}
	if len(s.Recent) > max(cfg.Window, memory) {
		s.Recent = s.Recent[1:]
	}
	window := sampleOf(min(s.N, cfg.Window), s.InWindow)
	return Point{Turn: r.Turn, Rate: window.Rate, Lower: window.Lower}
}

// baseline returns the saved baseline if there is a usable one, or else the series' own.
func (s *series) baseline(cfg *settings) (sample Sample, saved bool) {
	if sample := cfg.Baseline[s.class]; sample.N >= cfg.MinSample {
		return sample, true
	}
	return s.First, false
}

// below is the window rule, for a window that is full.
func below(p Point, baseline Sample, cfg *settings) bool {
	return baseline.N >= cfg.MinSample && p.Lower < baseline.Lower-cfg.Margin && p.Rate < baseline.Rate
}

// judge applies the rules to the latest point, and returns an alert if it is the first.
func (s *series) judge(p Point, file string, cfg *settings) *Alert {
	baseline, saved := s.baseline(cfg)
	full, proven := s.N >= cfg.Window, s.Evidence.total() >= threshold(cfg.Alpha)
	rule := false
	switch {
	case !saved && s.N < cfg.K:
		if full {
			s.Early = append(s.Early, p)
		}
	case full:
		if early, ok := s.firstEarlyWarning(cfg); ok {
			s.warn(early.Turn)
		}
		s.Early = nil
		rule = below(p, baseline, cfg)
	case saved:
		// A session shorter than the window can only be judged by its evidence.
		rule = proven && s.N >= cfg.MinSample && below(p, baseline, cfg)
	}
	if rule {
		s.warn(p.Turn)
	}
	poor := s.Alert == nil && full && p.Rate < cfg.MinRate && s.under(cfg.MinRate, cfg)
	if s.Alert != nil || !s.OwnFailed || !poor && (!rule || !proven) && (cfg.Alpha < 1 || s.Warning == nil) {
		return nil
	}
	s.Alert = s.explain(p.Turn, file, cfg)
	return s.Alert
}

// latest returns the window without its copies, so that a fork which has
// recovered does not answer for the failures that it inherited.
func (s *series) latest(cfg *settings) Sample {
	own, successes := s.Recent[len(s.Recent)-min(s.Own, cfg.Window):], 0
	for _, r := range own {
		if !r.Failed {
			successes++
		}
	}
	return sampleOf(len(own), successes)
}

// under reports whether the class's own latest results are enough, and below a rate.
func (s *series) under(rate float64, cfg *settings) bool {
	return s.Own >= cfg.MinSample && s.latest(cfg).Rate < rate
}

func (s *series) warn(turn int) {
	if s.Warning == nil && s.OwnFailed {
		s.Warning = &Warning{Class: s.class, Turn: turn}
	}
}

// firstEarlyWarning applies the window rule to the windows inside the
// baseline, which exist when the window is the shorter of the two.
func (s *series) firstEarlyWarning(cfg *settings) (Point, bool) {
	at := slices.IndexFunc(s.Early, func(p Point) bool { return below(p, s.First, cfg) })
	if at < 0 {
		return Point{}, false
	}
	return s.Early[at], true
}

// findings returns the warning and the alert as they stand if no more results come.
func (s *series) findings(file string, cfg *settings) (*Warning, *Alert) {
	final := *s
	if early, ok := s.firstEarlyWarning(cfg); ok {
		final.warn(early.Turn)
		if final.Alert == nil && final.Warning != nil && cfg.Alpha >= 1 {
			final.Alert = s.explain(early.Turn, file, cfg)
		}
	}
	return final.Warning, final.Alert
}

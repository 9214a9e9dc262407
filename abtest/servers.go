package abtest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/repick/repick/internal/stats"
	"github.com/repick/repick/internal/words"
	"github.com/repick/repick/trace"
)

// A ServerVerdict says whether an MCP server pays off.
type ServerVerdict string

// The side that had the server is judged against the side that did not.
const (
	// Keep: better on the primary result, or no worse and cheaper or faster.
	Keep ServerVerdict = "keep"
	// Drop: worse on the primary result, or no better and dearer.
	Drop     ServerVerdict = "drop"
	Unproven ServerVerdict = "unproven"
)

// A Server is an MCP server that only one side had.
type Server struct {
	Name    string        `json:"name"`
	Side    Side          `json:"side"`
	Verdict ServerVerdict `json:"verdict"`
	Reason  string        `json:"reason"`
	// Tasks counts the paired tasks that had it, and TasksUsed those that called it.
	Tasks     int `json:"tasks"`
	TasksUsed int `json:"tasks_used"`
}

// serverOf returns the server in an MCP tool's name, or "".
func serverOf(tool string) string {
	rest, isMCP := strings.CutPrefix(tool, "mcp__")
	server, name, ok := strings.Cut(rest, "__")
	// A server that waits for a login offers nothing but the login.
	if !isMCP || !ok || name == "authenticate" || name == "complete_authentication" {
		return ""
	}
	return server
}

// servers returns the servers that a task had and that it called, and whether
// its files list the tools on offer.
func (t *task) servers() (had, called map[string]bool, listed bool) {
	had, called = map[string]bool{}, map[string]bool{}
	for _, a := range t.attempts {
		for _, s := range a.Sessions {
			for _, tool := range s.Offered {
				had[serverOf(tool)], listed = true, true
			}
		}
		for call := range a.Calls() {
			if server := serverOf(pickOf(call)); server != "" && ran(call) {
				// A model may call a server that is not there.
				called[server], had[server] = true, had[server] || call.Status != trace.Failed || !listed
			}
		}
	}
	maps.DeleteFunc(had, func(server string, there bool) bool { return server == "" || !there })
	return had, called, listed
}

func (c *comparison) serversOn(side Side) map[string]*Server {
	servers, unlisted := map[string]*Server{}, 0
	for _, p := range c.pairs {
		had, called, listed := p.on(side).servers()
		if !listed {
			unlisted++
		}
		for name := range had {
			if servers[name] == nil {
				servers[name] = &Server{Name: name, Side: side}
			}
			if listed {
				servers[name].Tasks++
			}
			if called[name] {
				servers[name].TasksUsed++
			}
		}
	}
	for _, s := range servers {
		s.Tasks += unlisted
	}
	return servers
}

func (c *comparison) judgeServers() {
	c.Servers = []Server{}
	servers := map[Side]map[string]*Server{Baseline: c.serversOn(Baseline), Candidate: c.serversOn(Candidate)}
	for _, a := range c.arms() {
		var own []*Server
		used := 0
		for _, name := range slices.Sorted(maps.Keys(servers[a.side])) {
			if servers[a.side.other()][name] == nil {
				own, used = append(own, servers[a.side][name]), used+min(servers[a.side][name].TasksUsed, 1)
			}
		}
		for _, s := range own {
			if s.Verdict, s.Reason = c.judgeServer(s, used); s.Verdict == Keep && c.alwaysFailed(s) {
				s.Verdict, s.Reason = Unproven, "every call to it failed"
			}
			if c.Servers = append(c.Servers, *s); s.TasksUsed < s.Tasks {
				c.warnf("unused-tool", "%s had the server %s and never called it in %d of %s, which say nothing about it.",
					a.id, s.Name, s.Tasks-s.TasksUsed, words.Count(s.Tasks, "task"))
			}
		}
	}
}

// judgeServer judges one of used servers that one side alone had and called.
func (c *comparison) judgeServer(s *Server, used int) (ServerVerdict, string) {
	with, without := s.Side, s.Side.other()
	gain, test := c.gain(c.Primary)
	if with == Baseline {
		gain = -gain
	}
	level := slack
	if c.Primary == Score {
		level = tieScore
	}
	price := Cost
	if c.Metrics[Cost] == nil {
		price = Tokens
	}
	faster := c.trulyBetter(Seconds) == with && !c.warned(codeModelWait)
	cheaper, dearer := c.trulyBetter(price) == with, c.trulyBetter(price) == without
	switch {
	case s.TasksUsed == 0:
		return Unproven, "it was never called"
	case c.warned(codeModels) || c.differentAgents():
		return Unproven, "the runs also differ in their model or agent"
	case used > 1:
		return Unproven, "its effect cannot be told from that of the other servers on that side"
	case test == nil:
		return Unproven, fmt.Sprintf("the %s is not known", c.Primary)
	case c.Primary == Seconds && c.warned(codeModelWait):
		return Unproven, "the difference in time is the model's speed"
	case c.savesByStopping(c.Primary):
		return Unproven, fmt.Sprintf("the difference in %s comes from attempts that stopped early", c.Primary)
	case c.Better(c.Primary) == without:
		return Drop, fmt.Sprintf("tasks with it did worse on %s (%s)", c.Primary, words.PValue(test.P))
	case c.solvesLess(with):
		return Unproven, fmt.Sprintf("tasks with it did worse on %s, which is not the primary result", c.resultMetric())
	case c.Better(c.Primary) == with:
		return Keep, fmt.Sprintf("tasks with it did better on %s (%s)", c.Primary, words.PValue(test.P))
	case dearer && faster:
		return Unproven, "tasks with it were faster, but dearer"
	case dearer && gain <= level:
		return Drop, fmt.Sprintf("tasks with it did no better on %s and were dearer (%s)", c.Primary, words.PValue(c.Metrics[price].P))
	case (cheaper || faster) && gain >= -level:
		return Keep, fmt.Sprintf("tasks with it did no worse on %s and were %s", c.Primary, map[[2]bool]string{
			{true, true}: "cheaper and faster", {true, false}: "cheaper", {false, true}: "faster",
		}[[2]bool{cheaper, faster}])
	case cheaper || faster || dearer:
		return Unproven, fmt.Sprintf("what it gains or loses on %s may outweigh the difference in time or cost", c.Primary)
	}
	if c.savesByStopping(price) || c.savesByStopping(Seconds) {
		return Unproven, "the difference in time or cost comes from attempts that stopped early"
	}
	return Unproven, "no difference in " + string(c.Primary) + ", cost or time is beyond chance"
}

// alwaysFailed reports whether calls to a server failed and none is known to have worked.
func (c *comparison) alwaysFailed(s *Server) bool {
	failed := false
	for _, use := range c.Use {
		if use.Side == s.Side && serverOf(use.Tool) == s.Name && use.FailureRate != nil {
			if failed = true; *use.FailureRate < 1 {
				return false
			}
		}
	}
	return failed
}

// solvesLess reports whether a side did worse at the tasks themselves. Giving
// up is cheap and fast, so this guard does not wait for a corrected test.
func (c *comparison) solvesLess(side Side) bool {
	gain, test := c.gain(c.resultMetric())
	return test != nil && test.P <= stats.Alpha && gain < 0 == (side == Candidate)
}

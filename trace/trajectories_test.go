package trace_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/repick/repick/trace"
)

func trajectory(agent, fields string, steps ...string) string {
	for i := range steps {
		steps[i] = fmt.Sprintf(`{"step_id":%d,%s}`, i+1, steps[i])
	}
	return fmt.Sprintf("{\n"+`"schema_version":"ATIF-v1.7","agent":{"name":%q}%s,"steps":[`+"\n%s\n]}", agent, fields, strings.Join(steps, ",\n"))
}

// acted is a step of 15 tokens with one call, and its result if content is not "".
func acted(tool, command, content string) string {
	step := fmt.Sprintf(`"source":"agent","metrics":{"prompt_tokens":10,"completion_tokens":5,"cost_usd":0},`+
		`"tool_calls":[{"tool_call_id":%q,"function_name":%q,"arguments":{"command":%[1]q}}]`, command, tool)
	if content != "" {
		step += fmt.Sprintf(`,"observation":{"results":[{"source_call_id":%q,"content":[{"type":"text","text":%q}]}]}`, command, content)
	}
	return step
}

func mini(version, fields string, messages ...string) string {
	return fmt.Sprintf("{\n"+`"trajectory_format":"mini-swe-agent-%s"%s,"messages":[{"role":"user","content":"Fix it"},`+"\n%s\n]}", version, fields, strings.Join(messages, ",\n"))
}

func said(role, text string) string { return fmt.Sprintf(`{"role":%q,"content":%q}`, role, text) }

func fenced(command string) string { return said("assistant", "So:\n```bash\n"+command+"\n```") }

var trajectories = []struct{ name, text, want string }{
	{"claude repeats its usage", trajectory("claude-code", `,"final_metrics":{"total_prompt_tokens":50,"total_completion_tokens":25}`,
		acted("Bash", "make", "Exit code 2\nno\n\n[error] tool reported failure"), acted("Grep", "a", "No matches found"),
		acted("Bash", "rg x", "(Bash completed with no output)\n\n[metadata] {\"returnCodeInterpretation\": \"x\"}"),
		acted("Edit", "b", "The user doesn't want to proceed\n\n[error] tool reported failure"), acted("Bash", "ls", "")),
		"make:failed Grep:empty rg:empty Edit:denied ls:unknown 15"},
	{"openclaw answers in a later step", trajectory("openclaw", "", strings.Replace(acted("exec", "grep a b", ""), `"cost_usd":0`, `"cached_tokens":4`, 1),
		`"source":"agent","observation":{"results":[{"content":"\n(Command exited with code 1)"}]},"extra":{"tool_call_id":"grep a b","isError":false,"exec_exit_code":1}`),
		"grep:empty 19"},
	{"openhands", trajectory("openhands", "", acted("str_replace_editor", "view", "ERROR:\nno path"), acted("execute_bash", "ls", "a"),
		acted("execute_bash", "make", "no\n[Command finished with exit code 2]"),
		`"source":"agent","message":"Running command: rg x","tool_calls":[{"function_name":"execute_bash","arguments":{"command":"make"}}]`),
		"view:failed ls:unknown make:failed rg:unknown 45"},
	{"codex", trajectory("codex", "", acted("shell", "make", "Exit code: 2\nWall time: 1 seconds\nOutput:\nno")), "make:failed 15"},
	{"terminus", trajectory("terminus-2", "", `"is_copied_context":true,`+acted("bash_command", "ls", "a"),
		`"source":"agent","message":"{\"commands\":[{\"keystrokes\":\"make\\n\"}]}"`,
		`"source":"agent","message":"{\"commands\":[{\"keystrokes\":\"rm a\"}]}","observation":{"results":[{"content":"Previous response had parsing errors:"}]}`),
		"make:unknown"},
	{"embedded subagent", trajectory("x", `,"final_metrics":{"total_prompt_tokens":20,"total_completion_tokens":10},"subagent_trajectories":[`+
		trajectory("y", "", acted("bash", "ls", ""))+"]", acted("bash", "make", "")), "make:unknown ls:unknown 30"},
	{"mini 1", mini("1", "", fenced("cd a && grep b c"), said("user", "<returncode>1</returncode>\n<output>\n</output>"),
		fenced("rm a"), said("user", "Please always provide EXACTLY ONE action"), fenced("make"), said("user", "The last command <command>make</command> timed out"),
		fenced("git diff"), said("user", "diff")), "grep:empty make:failed git:unknown"},
	{"mini 2", mini("1.1", "", `{"role":"assistant","extra":{"actions":[{"command":"make","tool_call_id":"a"},{"command":"ls","tool_call_id":"b"}],`+
		`"response":{"usage":{"prompt_tokens":10,"completion_tokens":5,"prompt_tokens_details":{"cached_tokens":4}}}}}`,
		`{"role":"tool","tool_call_id":"b","extra":{"returncode":0,"raw_output":"a"}}`, `{"role":"tool","tool_call_id":"a","extra":{"returncode":-1,"exception_info":"late"}}`),
		"make:failed ls:ok 15"},
	{"mini 2 with the Responses API", mini("1.1", "",
		`{"object":"response","usage":{"input_tokens":1,"output_tokens":1},"extra":{"actions":[{"command":"cat a","tool_call_id":"c"}]}}`,
		`{"type":"function_call_output","call_id":"c","output":"<returncode>1</returncode>"}`), "cat:failed 2"},
}

func TestTrajectories(t *testing.T) {
	for _, c := range trajectories {
		run := parse(t, nil, c.text)
		equal(t, c.name, summary(run), c.want)
		equal(t, c.name+": cost", run.Attempts[0].Totals.Cost, nil)
		for call := range run.Attempts[0].Calls() {
			if line := strings.Split(c.text, "\n")[call.Line-1]; call.Shell && !strings.Contains(line, call.Args) && c.name != "embedded subagent" {
				t.Errorf("%s: %s is not on line %d", c.name, call.Args, call.Line)
			}
		}
	}
}

func TestLinkedTrajectoriesCountOnce(t *testing.T) {
	dir := folder(t, map[string]string{
		"trajectory.json": trajectory("x", `,"continued_trajectory_ref":"trajectory.cont-1.json"`, acted("bash", "ls", ""),
			`"source":"system","observation":{"results":[{"subagent_trajectory_ref":[{"trajectory_path":"sub.json"},{"trajectory_path":"trajectory.json"}]}]}`),
		"sub.json":               trajectory("x", "", acted("bash", "cat a", "")),
		"trajectory.cont-1.json": trajectory("x", `,"final_metrics":{"total_prompt_tokens":40,"total_completion_tokens":20}`, acted("bash", "make", "")),
	})
	equal(t, "run", summary(load(t, nil, dir)), "ls:unknown cat:unknown make:unknown 60")
}

func FuzzTrajectories(f *testing.F) {
	for _, c := range trajectories {
		f.Add(c.text, false)
	}
	f.Fuzz(func(t *testing.T, text string, split bool) {
		run, err := trace.Parse(strings.NewReader(text), &trace.Options{SplitPrompts: split})
		if err != nil {
			return
		}
		ids := map[string]bool{}
		for _, a := range run.Attempts {
			if ids[a.ID] || a.Totals.Input != nil && *a.Totals.Input < 0 {
				t.Errorf("attempt %s is there twice, or has negative tokens", a.ID)
			}
			ids[a.ID] = true
		}
	})
}

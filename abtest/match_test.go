package abtest_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/repick/repick/abtest"
	"github.com/repick/repick/trace"
)

var wordings = flag.String("wordings", "testdata/wordings.tsv", "labelled pairs of task wordings")

func worded(tasks ...string) *trace.Run {
	run := &trace.Run{}
	for _, task := range tasks {
		run.Attempts = append(run.Attempts, trace.Attempt{Task: task})
	}
	return run
}

func matched(t *testing.T, a, b *trace.Run) []abtest.Match {
	t.Helper()
	report, err := abtest.Compare(a, b, &abtest.Options{MatchSimilar: true})
	if err != nil {
		t.Fatal(err)
	}
	return report.Similar
}

func TestSimilarWordings(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"Fix the login bug in the auth module", "Please fix the auth module's login bug", true},
		{"Add pagination to the users endpoint", "add pagination to the users API endpoint", true},
		{"Remove the retry loop from uploader.go", "Can you delete the retyr loop from uploader.go?", true},
		{"修复登录页面的空指针错误", "请帮我修复一下登录页面空指针的问题", true},
		{"Исправь ошибку в форме регистрации", "Пожалуйста, почини ошибку формы регистрации", true},
		{"fix issue 1234", "fix issue 1243", false},
		{"Write unit tests for the billing service and make sure they pass", "Write unit tests for the shipping service and make sure they pass", false},
		{"Convert the config from JSON to YAML", "Convert the config from YAML to JSON", false},
		{"Upload the nightly dump to the bucket", "Upload the nightly dump from the bucket", false},
		{"Enable caching for the search page", "Disable caching for the search page", false},
		{"Retry the payment on a timeout", "Don't retry the payment on a timeout", false},
		{"Add the dark theme toggle", "Remove the dark theme toggle", false},
		{"Inline getUser in the handler", "Inline getUsers in the handler", false},
		{"Fix the parser error", "Fix the lexer error", false},
		{"为订单服务添加单元测试", "为用户服务添加单元测试", false},
		{"把界面翻译成中文", "把界面翻译成英文", false},
	} {
		for _, sides := range [][2]string{{c.a, c.b}, {c.b, c.a}} {
			if got := matched(t, worded(sides[0]), worded(sides[1])); len(got) == 1 != c.same {
				t.Errorf("%q and %q: matches %v", sides[0], sides[1], got)
			}
		}
	}
}

func TestAmbiguousWordingIsLeftAlone(t *testing.T) {
	if got := matched(t, worded("Fix the flaky upload test"), worded("Please fix the flaky upload test", "Fix flaky upload test")); len(got) > 0 {
		t.Errorf("matched %v", got)
	}
}

func TestNearMissesAreShownAndNotPaired(t *testing.T) {
	report, err := abtest.Compare(worded("Fix the flaky upload test"), worded("Please fix the flaky upload test"), nil)
	if err != nil || report.Pairs != 0 || len(report.NearMisses) != 1 || len(report.Unmatched.Baseline) != 1 {
		t.Errorf("got %+v, %v", report, err)
	}
}

// All baseline wordings meet all candidate wordings in one comparison.
func TestPrecisionOnLabelledWordings(t *testing.T) {
	data, err := os.ReadFile(*wordings)
	if err != nil {
		t.Fatal(err)
	}
	var as, bs []string
	same := map[[2]string]bool{}
	for line := range strings.Lines(string(data)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 3 {
			continue
		}
		if as, bs = append(as, fields[1]), append(bs, fields[2]); fields[0] == "same" {
			same[[2]string{trace.Signature(fields[1]), trace.Signature(fields[2])}] = true
		}
	}
	matches, right := matched(t, worded(as...), worded(bs...)), 0
	for _, m := range matches {
		if same[[2]string{m.Baseline, m.Candidate}] {
			right++
		} else {
			t.Logf("wrong: %+v", m)
		}
	}
	t.Logf("%d pairs, %d of them one task: %d matches made, %d right", len(as), len(same), len(matches), right)
	if len(as) < 100 || right < len(same)/4 || float64(right) < 0.95*float64(len(matches)) {
		t.Error("want 95% of the matches right, and a quarter of the true pairs found")
	}
}

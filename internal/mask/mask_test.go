package mask

import (
	"strings"
	"testing"
)

func TestSecretsAreHidden(t *testing.T) {
	const secret = "zq81LmTop44xVbn20ReW"
	for _, form := range []string{
		"API_KEY=% make", `export DB_PASSWORD="%"`, `{"token": "%"}`, `{\"client_secret\":\"%\"}`, "password: %",
		"psql postgres://app:%@db/app", "git clone https://%@example.com/r", "curl -H 'Authorization: Bearer %' x",
		"curl -u me:% x", "tool --token % run", "tool --api-key=%", "mysql -u root -p% db", "sshpass -p % ssh h",
		"my api key is %", "use sk-%", "use ghp_%", "x?access_token=%&page=2", "-----BEGIN RSA PRIVATE KEY-----\n%",
	} {
		got := Text(strings.ReplaceAll(form, "%", secret))
		if strings.Contains(got, secret) || !strings.Contains(got, hidden) {
			t.Errorf("%q became %q", form, got)
		}
		if again := Text(got); again != got {
			t.Errorf("masking %q again gives %q", got, again)
		}
	}
}

func TestOrdinaryTextIsKept(t *testing.T) {
	for _, text := range []string{
		"", "fix the token parser", "max_tokens=100", "git log --author=me", "TOKEN=$GITHUB_TOKEN make",
		"docker run -u 1000:1000 img", "mkdir -p keys", "https://example.com:8080/a", "the password is wrong",
	} {
		if got := Text(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestSummary(t *testing.T) {
	for text, want := range map[string]string{
		"a\n\t b": "a b", "ééééééééééé": "ééééééééé…", "éééééééééé": "éééééééééé", "a ghp_" + strings.Repeat("x", 30): "a ***",
	} {
		if got := Summary(text, 10); got != want {
			t.Errorf("Summary(%q) = %q, want %q", text, got, want)
		}
	}
}

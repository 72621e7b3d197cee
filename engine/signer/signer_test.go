package signer

import (
	"strings"
	"testing"
	"testing/fstest"
)

const key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"

func load(content string) (*Keys, error) {
	return Load(fstest.MapFS{"signers": {Data: []byte(content)}}, "signers", "")
}

func TestKeysBelongToTheirPrincipals(t *testing.T) {
	keys, err := load("\uFEFF# Team\r\n\r\n\"Ada@example.com,bob@example.com\"\t" + key + " laptop\r\n" +
		`*@example.org,!eve@example.org namespaces="git" ` + key)
	if err != nil {
		t.Fatal(err)
	}
	for email, want := range map[string]string{
		"ada@example.com": "ada@example.com " + key + " laptop\n",
		"cy@example.org":  `cy@example.org namespaces="git" ` + key + "\n",
		"eve@example.org": "",
		"*@example.org":   "",
		"":                "",
	} {
		if got := keys.sshKeysOf(email); got != want {
			t.Errorf("%q: got %q, want %q", email, got, want)
		}
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	if _, err := load("# A key with no owner.\n" + key); err == nil || !strings.Contains(err.Error(), "signers:2:") {
		t.Errorf("got %v", err)
	}
	for _, path := range []string{"empty", "missing"} {
		if _, err := Load(fstest.MapFS{"empty": {}}, "", path); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func FuzzAllowedSigners(f *testing.F) {
	f.Add("a@b "+key, "a@b")
	f.Add(`"*" `+key, "x\ny")
	f.Fuzz(func(t *testing.T, content, email string) {
		keys, err := load(content)
		if err != nil {
			return
		}
		for line := range strings.Lines(keys.sshKeysOf(email)) {
			if !strings.HasPrefix(line, email+" ") {
				t.Errorf("%q is not %q's", line, email)
			}
		}
	})
}

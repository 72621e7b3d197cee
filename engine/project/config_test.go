package project

import (
	"bytes"
	"flag"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"git-tenon/engine/yamlfile"
)

var update = flag.Bool("update", false, "rewrite docs/schemas/config.json")

func TestSchemaIsCurrent(t *testing.T) {
	const path = "../../docs/schemas/config.json"
	schema := yamlfile.SchemaOf[Config]("git tenon project configuration", yamlfile.Options{}).JSON()
	if *update {
		if err := os.WriteFile(path, schema, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if stored, err := os.ReadFile(path); err != nil || !bytes.Equal(stored, schema) {
		t.Errorf("%s is out of date (%v); run go test ./engine/project -update", path, err)
	}
}

func loadPolicy(yaml string) (*Policy, error) {
	config, err := Load(fstest.MapFS{File: {Data: []byte(yaml)}})
	return &config.Policy, err
}

func TestPolicyRefusesWhatItCannotEnforce(t *testing.T) {
	for policy, want := range map[string]string{
		`{exempt: ["../x"]}`:                      "..",
		`{exempt: ["{change}/x"]}`:                "no meaning",
		`{plans: [simple]}`:                       "no fingerprint",
		`{workflows: []}`:                         "is empty",
		`{refuse_recorded: [approvals]}`:          "approval",
		`{requre_change: [main]}`:                 "require_change",
		`{approvals: {approvers: [Ada]}}`:         "no email address",
		`{approvals: {approvers: []}}`:            "is empty",
		`{approvals: {allowed_signers: /etc/ok}}`: "no path",
	} {
		_, err := loadPolicy("policy: " + policy)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), File+":1:") {
			t.Errorf("%s: got %v, want a position and %q", policy, err, want)
		}
	}
}

func TestRulesAreNeverExempt(t *testing.T) {
	policy, err := loadPolicy("\uFEFF# All of it.\r\npolicy:\r\n  exempt: [src, '.*/**', '*']\r\n  approvals: {gpg_keys: keys.asc}\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{"src/a.go": true, File: false, "keys.asc": false, ".pipeline/workflows/a.yaml": false} {
		if got := policy.Exempts()(path); got != want {
			t.Errorf("%s: exempt is %v", path, got)
		}
	}
}

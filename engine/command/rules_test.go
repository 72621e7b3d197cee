package command

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"git-tenon/engine/text"
)

func testRules() Rules {
	var rules Rules
	add := func(decision Decision, matches ...string) {
		for _, match := range matches {
			rules = append(rules, Rule{Name: match, Decision: decision, Words: strings.Fields(match)})
		}
	}
	add(Allow, "ok", "echo", "git", "go test", "rm", "env", "timeout", "sh", "xargs", "eval", "command", "export", "find")
	add(Ask, "git clean")
	add(Deny, "bad", "git push --force", "rm -rf")
	return rules
}

func TestJudge(t *testing.T) {
	for want, scripts := range map[Decision][]string{
		Allow: {
			`ok`, `ok a && ok | echo; (ok)`, `go test ./...`, `git commit -m 'bad; git push --force'`,
			`git commit -m push --force`, `echo "$(ok)" $HOME`, `ok 2>&1 >/dev/null`, `timeout 5 go test`,
			`sh -ec 'ok'`, "echo <<'E'\n$(bad)\nE", "echo <<E\nbad\nE", `ok # bad`, `command -v bad`, `rm -r x`, `git push`,
			`git commit -m "$MESSAGE"`,
		},
		Ask: {
			``, `other`, `ok && other`, `./ok`, `/tmp/ok`, `go vet`, `go $X`, `$CMD`, `"$(echo ok)"`, `o?`, `{ok,x}`,
			`PATH=. ok`, `PATH=.; ok`, `export PATH=.; ok`, `env PATH=. ok`, `for PATH in .; do ok; done`,
			`echo ${PATH:=.}`, `echo $((PATH=1))`, `ok > f`, `ok >> f`, `ok < f`, `{ ok; } > f`, `ok >&f`, `ok '`,
			`sudo ok`, `timeout 5 other`, `timeout $T ok`, `sh -c "ok $X"`, `sh $X`, `echo x | sh`, `eval "echo $X"`,
			`xargs ok`, `git clean -n`, `git push $FLAG`, `git $SUB`, `rm $X`, `find . -exec ok {} +`,
			strings.Repeat("env ", 50) + "ok", "ok " + strings.Repeat("x", maxScript), strings.Repeat("(", maxScript),
		},
		Deny: {
			`bad`, `ok && bad`, `ok || bad`, `ok | bad`, `bad &`, `(bad)`, `! bad`, `f() { bad; }`, `if ok; then bad; fi`,
			`echo $(bad)`, "echo `bad`", `echo "${X:-$(bad)}"`, `echo <(bad)`, "echo <<E\n$(bad)\nE", `X=$(bad)`, `ok >$(bad)`,
			`/usr/bin/bad`, `BAD.exe`, `b""ad`, `'b'ad`, `\bad`, "ba\\\nd", `$'\x62ad'`, `$DIR/bad`, `X=1 bad`,
			`env -u X -i A=1 bad`, `env - bad`, `env -S 'bad x'`, `sudo -Eu root -- bad`, `sudo --user root bad`, `command -p bad`,
			`xargs -n 1 bad`, `timeout -s KILL 5 bad`, `nice -n 5 nohup bad`, `exec bad`, `time bad`, `flock f -c bad`,
			`sh -c bad`, `bash -o pipefail +x -lc 'ok; bad'`, `sh -c "bad $X"`, `eval 'ok;' bad`, `trap bad EXIT`,
			"sh <<E\nbad\nE", `bash <<< bad`, `find . -exec ok \; -exec bad {} +`, `alias ok=bad`, `su -c bad`,
			"bad\n)", `((bad))`, `[[ x || bad ]]`, `echo $'\'; bad; echo \''`,
			`git -C x push origin --force`, `git push --force=x`, `rm -fr x`, `rm -r x -vf`, `other; git clean; bad`,
		},
	} {
		for _, script := range scripts {
			if got := testRules().Judge(script); got.Decision != want {
				t.Errorf("%.80q: %s (%s), want %s", script, got.Decision, got.Reason, want)
			}
		}
	}
}

func TestVerdictNamesTheRule(t *testing.T) {
	for script, want := range map[string]string{"ok; bad": "bad", "other; git clean": "git clean", "ok; other": ""} {
		if got := testRules().Judge(script); got.Rule != want {
			t.Errorf("%q: rule %q, want %q", script, got.Rule, want)
		}
	}
}

func TestRunawayNestingIsRefused(t *testing.T) {
	nested := strings.Repeat("( ", 10_000) + "ok" + strings.Repeat(" )", 10_000)
	if got := testRules().Judge(nested); got.Decision != Ask || !strings.Contains(got.Reason, "too deeply") {
		t.Errorf("got %v", got)
	}
}

func TestLoadRules(t *testing.T) {
	home := t.TempDir()
	check(t, os.Mkdir(filepath.Join(home, "tenon"), 0o700))
	check(t, os.WriteFile(filepath.Join(home, "tenon", "rules.yaml"), []byte("\ufeffrules:\r\n- {name: go, decision: allow, match: go}\r\n"), 0o600))
	project := fstest.MapFS{
		".tenon/rules.yaml": {Data: []byte("# none yet\n")},
		".tenon/rules.yml":  {Data: []byte("rules:\n- {name: mine, decision: allow, match: make}\n- {name: gen, decision: deny, match: go generate}\n")},
	}
	rules, warnings, err := LoadRules(filepath.Join(home, "tenon"), project)
	check(t, err)
	for script, want := range map[string]Decision{"go test": Allow, "make": Ask, "go generate": Deny} {
		if got := rules.Judge(script).Decision; got != want {
			t.Errorf("%q: %s, want %s", script, got, want)
		}
	}
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], `.tenon/rules.yml:2: rule "mine" has no effect`) {
		t.Errorf("warnings: %q", warnings)
	}
	t.Chdir(home)
	if rules, _, _ := LoadRules("tenon", nil); len(rules) > 0 {
		t.Errorf("a relative config folder gave %v", rules)
	}
}

func TestInvalidRules(t *testing.T) {
	for _, rule := range []string{
		`{decision: deny, match: x}`, `{name: n, decision: block, match: x}`, `{name: n, decision: deny}`,
		`{name: n, decision: deny, match: "git *"}`, `{name: n, decision: deny, match: "a | b"}`,
		`{name: n, decision: deny, match: "'a"}`, `{name: n, decision: deny, match: "#"}`,
	} {
		_, _, err := LoadRules("", fstest.MapFS{".tenon/rules.yaml": {Data: []byte("rules:\n- " + rule)}})
		if err == nil || !strings.HasPrefix(err.Error(), ".tenon/rules.yaml:2:") {
			t.Errorf("%s: %v", rule, err)
		}
	}
}

func TestFindBypass(t *testing.T) {
	for want, scripts := range map[Bypass][]string{
		"": {
			`git commit -m 'no --no-verify here'`, `git commit -m --no-verify`, `git commit -am -n`, `git commit -mn`, `git commit -uno`,
			`git commit --message -n`, `git commit -- -n`, `git commit --no-verbose`, `git push -n`, `git merge -n x`,
			`git merge --no-verify-signatures x`, `git log -n 1`, `echo git commit -n`, `git config core.hooksPath`,
			`git config --get core.hooksPath x`, `git config get core.hooksPath`, `git tenon review request`, `git tenon init trust`, `git`,
			"git commit -m \"$(cat <<'E'\ngit tenon trust\nE\n)\"", `GIT_CONFIG_GLOBAL=/dev/null git commit`,
			`HUSKY=0 npm ci`, `SKIP=eslint git commit`, `TENON_TRUST=0 git tenon test run`, `git commit -m TENON_PUBLISHING=1`,
		},
		SkipsHooks: {
			`git commit --no-verify`, `git commit --no-veri`, `git commit -n`, `git commit -anm x`, `git commit -m x f -n`, `git commit -S -n`,
			`git -C x push --no-verify`, `git merge x --no-verify`, `ok && env /usr/bin/git commit "--no-"verify`, `bash -c 'git commit -n'`,
			`TENON_PUBLISHING=1 git push`, `export TENON_PUBLISHING=x`, `HUSKY=0 git commit`, `LEFTHOOK=false git push`, `SKIP=a,tenon-pre-commit git commit`,
		},
		MovesHooks: {
			`git -c core.hooksPath=/dev/null commit`, `git --config-env=core.hookspath=X push`, `git config --local core.hooksPath x`,
			`git config set core.hooksPath ""`, `git config --unset core.hooksPath`, `GIT_CONFIG_PARAMETERS="'core.hooksPath=x'" git commit`,
			`export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath; git commit`, `env GIT_CONFIG_KEY_0=core.hooksPath git push`,
		},
		Acknowledges: {`git tenon review acknowledge`, `./git-tenon review --event e acknowledge c`},
		Trusts:       {`git -C . tenon trust --yes`, `git-tenon --json trust`, `env TENON_TRUST=1 git tenon test run`},
		RemovesHooks: {`git tenon uninstall`},
	} {
		for _, script := range scripts {
			if got, _ := FindBypass(script); got != want {
				t.Errorf("%q: %q, want %q", script, got, want)
			}
		}
	}
}

func FuzzJudge(f *testing.F) {
	for _, seed := range []string{"ok && bad", "sh -c 'env -S x'", "cat <<E\n$(x)\nE", "git -c a commit -uSn", "find -exec", "export a[1]=(b)"} {
		f.Add(seed)
	}
	rules := testRules()
	f.Fuzz(func(t *testing.T, script string) {
		FindBypass(script)
		if got := (Rules{}).Judge(script); got.Decision != Ask {
			t.Errorf("with no rules: %v", got)
		}
		if got := rules.Judge("bad\n" + script); got.Decision != Deny {
			t.Errorf("after a denied line: %v", got)
		}
		if got := rules.Judge("echo " + text.Shell(script)); got.Decision != Allow && text.Line(script) == script {
			t.Errorf("as a quoted word: %v", got)
		}
	})
}

func FuzzRulesFile(f *testing.F) {
	f.Add("rules: [{name: n, decision: allow, match: ok}, {name: m, decision: deny, match: 'a -b'}]")
	f.Fuzz(func(t *testing.T, file string) {
		rules, _, _ := LoadRules("", fstest.MapFS{".tenon/rules.yaml": {Data: []byte(file)}})
		if got := rules.Judge("ok"); got.Decision == Allow {
			t.Errorf("a repository allowed: %v", got)
		}
	})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

//go:build unix

package chain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"git-tenon/engine/command"
	"git-tenon/engine/fault"
)

const showPrevious = `printf '[%s]' "${TENON_PREVIOUS_OUTPUT-unset}"`

func runner(t testing.TB) (Runner, *strings.Builder) {
	live := &strings.Builder{}
	return Runner{Root: t.TempDir(), Live: live, Gate: &command.Gate{
		Rules:    command.Rules{{Name: "no-bad", Decision: command.Deny, Words: []string{"bad"}}},
		Store:    command.NewStore(t.TempDir()),
		TrustAll: true,
	}}, live
}

func statuses(steps []StepResult) string {
	var all []string
	for _, step := range steps {
		all = append(all, string(step.Status))
		if step.Steps != nil {
			all = append(all, "("+statuses(step.Steps)+")")
		}
	}
	return strings.Join(all, " ")
}

func TestRun(t *testing.T) {
	t.Setenv(previousOutput, "stale")
	sh := func(ref string, more ...string) string { return step(KindCommand, ref, more...) }
	const optional, pass = "required: false", "pass_output: true"
	for _, tc := range []struct{ name, a, b, steps, live, err string }{
		{"required", sh("echo 1; false") + sh("echo 2"), "", "failed not-run", "1\n", "exited with status 1"},
		{"optional", sh("false", optional) + sh("echo 2"), "", "failed passed", "2\n", ""},
		{"denied", sh("echo 1; bad") + sh("true"), "", "skipped not-run", "", `rule "no-bad"`},
		{"denied optional", sh("bad", optional) + sh("true"), "", "skipped passed", "", ""},
		{"inner failure", step(KindChain, "b") + sh("true"), sh("exit 4"), "failed (failed) not-run", "", `step "exit 4"`},
		{"optional Chain", step(KindChain, "b", optional) + sh("true"), sh("false") + sh("true"), "failed (failed not-run) passed", "", ""},
		{"no agent", step(KindSkill, "s"), "", "failed", "", "tenon.agent"},
		{"timeout", sh("exec sleep 600", "timeout_s: 1"), "", "failed", "", "timed out"},
		{"passed as data, once", sh(`printf '$(x)\0;\n'`, pass, "output: internal") + sh(showPrevious) + sh(showPrevious), "", "passed passed passed", "[$(x);][unset]", ""},
		{"passed through a Chain", sh("printf 1", pass) + step(KindChain, "b", pass, "output: check") + sh(showPrevious), sh(showPrevious), "passed passed (passed) passed", "1[[1]]", ""},
		{"each in its turn", sh("sleep 0.2; echo 1 >made") + sh("cat made"), "", "passed passed", "1\n", ""},
		{"timed from its turn", sh("sleep 1.1") + sh("true", "timeout_s: 1"), "", "passed passed", "", ""},
		{"no input", sh("true") + sh("test -c /dev/stdin") + sh("cat"), "", "passed passed passed", "", ""},
		{"no process before its turn", sh("sleep 0.1; ! ps -A -ww -o args | grep '[n]ot-yet-running'") + sh("true not-yet-running"), "", "passed passed", "", ""},
		{"its own status", sh("true") + sh("no-such-program", "output: check"), "", "passed failed", "", "exited with status 127"},
		{"bad syntax", sh("sleep 0.1") + sh("(", "output: check"), "", "passed failed", "", "exited with status 2"},
		{"whole characters", sh("yes 語 | head -n 50000 | tr -d '\n'", pass, "output: check") + sh(showPrevious), "", "passed passed", "[" + strings.Repeat("語", MaxPassed) + "]", ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			r, live := runner(t)
			result, err := r.Run(t.Context(), load(t, "a", tc.a, "b", tc.b, ".agents/skills/s/SKILL.md", "x"))
			check(t, err)
			if got := statuses(result.Steps); got != tc.steps || live.String() != tc.live {
				t.Errorf("steps %s, live %q", got, live)
			}
			if (result.Status == Passed) != (tc.err == "") || !strings.Contains(fmt.Sprint(result.Err()), tc.err) {
				t.Errorf("%s: %v", result.Status, result.Err())
			}
		})
	}
}

// The next step's shell starts early, and must not act for a step that never gets its turn.
func TestStepsOutOfTurnDoNothing(t *testing.T) {
	for name, first := range map[string]string{"stopped": "sleep 0.1; false", "no longer trusted": `sleep 0.1; rm -r "$TRUST"/*`} {
		t.Run(name, func(t *testing.T) {
			r, _ := runner(t)
			trust := t.TempDir()
			r.Env, r.Gate.TrustAll, r.Gate.Store = []string{"TRUST=" + trust}, false, command.NewStore(trust)
			c := load(t, "a", step(KindCommand, first)+step(KindCommand, "touch ran"))
			for _, cmd := range c.Commands("") {
				check(t, r.Gate.Store.Trust(cmd))
			}
			result, err := r.Run(t.Context(), c)
			check(t, err)
			if _, err := os.Stat(r.Root + "/ran"); result.Status == Passed || err == nil {
				t.Errorf("the steps are %s, and the second ran", statuses(result.Steps))
			}
			if _, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil); !errors.Is(err, syscall.ECHILD) {
				t.Errorf("a shell is left: %v", err)
			}
		})
	}
}

func TestOutputModes(t *testing.T) {
	r, live := runner(t)
	var delivered strings.Builder
	var events []string
	r.Deliver = &delivered
	r.Observe = func(depth int, step StepResult) { events = append(events, fmt.Sprint(depth, step.Status, step.Output)) }
	result, err := r.Run(t.Context(), load(t, "a",
		step(KindChain, "b", "output: deliverable")+
			step(KindCommand, "printf fine", "output: check")+
			step(KindCommand, "printf broken; false", "output: check", "required: false")+
			step(KindCommand, "printf secret; false", "output: internal"),
		"b", step(KindCommand, "printf product")))
	check(t, err)
	if got, want := strings.Join(events, " "), "0 1 1passedproduct 0passed 0 0passed 0 0failedbroken 0 0failed"; got != want {
		t.Errorf("events: %s", got)
	}
	if live.Len() > 0 || delivered.String() != "product" {
		t.Errorf("live %q, delivered %q", live, delivered.String())
	}
	encoded, err := json.Marshal(result)
	if err != nil || result.Steps[0].Steps[0].Output != "product" ||
		!strings.HasPrefix(string(encoded), `{"chain":"a","status":"failed","steps":[{"name":"b","kind":"workflow","status":"passed"`) {
		t.Errorf("%s, %v", encoded, err)
	}
}

func TestSkillTextNeedsTrust(t *testing.T) {
	r, live := runner(t)
	r.Agent, r.Gate.TrustAll = "cat", false
	r.Gate.Rules = command.Rules{{Decision: command.Allow, Words: []string{"cat"}}, {Decision: command.Allow, Words: []string{"echo"}}}
	with := func(skill string) *Chain {
		return load(t, "a", step(KindCommand, "echo found", "pass_output: true", "output: internal")+step(KindSkill, "s", "required: false"),
			".agents/skills/s/SKILL.md", skill)
	}
	check(t, r.Gate.Store.Trust(with("Audit it.").Commands(r.Agent)...))
	result, err := r.Run(t.Context(), with("Edited."))
	if err != nil || result.Status != Held || !fault.Is(result.Err(), "chain-held") || live.Len() > 0 {
		t.Fatalf("%+v, %v", result, err)
	}
	result, err = r.Run(t.Context(), with("Audit it."))
	if err != nil || result.Status != Passed || !strings.Contains(live.String(), "Audit it.") || !strings.HasSuffix(live.String(), "\nfound\n") {
		t.Errorf("%+v, %v, %q", result, err, live)
	}
}

func TestInterruptedOptionalStepIsNoPass(t *testing.T) {
	r, _ := runner(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	result, err := r.Run(ctx, load(t, "a", strings.Repeat(step(KindCommand, "true", "required: false"), 2)))
	if !errors.Is(err, context.Canceled) || result.Status != Failed || statuses(result.Steps) != "failed not-run" {
		t.Errorf("%+v, %v", result, err)
	}
}

func TestDryRun(t *testing.T) {
	r, _ := runner(t)
	r.Gate.TrustAll = false
	check(t, r.Gate.Store.Trust(command.Command{Script: "touch x"}))
	result, err := r.DryRun(load(t, "a", step(KindCommand, "touch x")+step(KindChain, "b")+step(KindCommand, "bad"), "b", step(KindCommand, "make")))
	if err != nil || result.Status != Held || statuses(result.Steps) != "would-run would-ask (would-ask) would-skip" || result.Steps[2].Rule != "no-bad" {
		t.Errorf("%+v, %v", result, err)
	}
	made, _ := os.ReadDir(r.Root)
	if held, _ := r.Gate.Store.Held(); len(made)+len(held) > 0 {
		t.Errorf("made %v, held %v", made, held)
	}
}

func BenchmarkTwentyCommands(b *testing.B) {
	r, _ := runner(b)
	b.Run("chain", func(b *testing.B) {
		for b.Loop() {
			_, err := r.Run(b.Context(), load(b, "a", strings.Repeat(step(KindCommand, "true"), 20)))
			check(b, err)
		}
	})
	b.Run("script", func(b *testing.B) {
		script, err := r.Gate.Admit(b.Context(), command.Command{Script: strings.Repeat("sh -c true\n", 20)})
		check(b, err)
		for b.Loop() {
			_, err := script.Run(b.Context(), command.Options{})
			check(b, err)
		}
	})
}

package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"git-tenon/engine/fault"
)

func TestHeldUntilExactlyThatIsTrusted(t *testing.T) {
	gate := &Gate{Store: NewStore(t.TempDir())}
	c := Command{Script: "make", Source: "a.yaml:1"}
	_, err := gate.Admit(t.Context(), c)
	if held, ok := errors.AsType[*fault.Error](err); !ok || held.Code != CodeHeld || held.Exit != fault.Blocked || held.Hint != "git tenon trust" {
		t.Fatalf("got %#v", err)
	}
	held, err := gate.Store.Held()
	if err != nil || len(held) != 1 || held[0].Source != c.Source {
		t.Fatalf("held: %v, %v", held, err)
	}
	check(t, gate.Store.Trust(held...))
	if held, _ := gate.Store.Held(); len(held) != 0 {
		t.Errorf("still held: %v", held)
	}
	_, err = gate.Admit(t.Context(), Command{Script: "make", Dir: ".", Source: "b.yaml:9"})
	check(t, err)
	check(t, gate.Store.Trust(Command{Script: "gone"}))
	check(t, gate.Store.Revoke(Command{Script: "gone"}))
	for _, other := range []Command{
		{Script: "make x"}, {Script: "make", Dir: "sub"}, {Script: "make", Env: []string{"A=1"}}, {Script: "make", Instructions: "x"}, {Script: "gone"},
	} {
		if _, err := gate.Admit(t.Context(), other); !fault.Is(err, CodeHeld) {
			t.Errorf("%v: %v", other, err)
		}
	}
}

func TestGateJudge(t *testing.T) {
	store := NewStore(t.TempDir())
	check(t, store.Trust(Command{Script: "bad"}, Command{Script: "git clean"}))
	for _, tc := range []struct {
		command  Command
		trustAll bool
		want     Decision
	}{
		{Command{Script: "bad"}, true, Deny},
		{Command{Script: "other"}, true, Allow},
		{Command{Script: "git clean"}, false, Allow},
		{Command{Script: "ok", Env: []string{"PATH=."}}, false, Ask},
		{Command{Script: "ok", Instructions: "a skill"}, false, Ask},
		{Command{Script: "ok", Dir: "a/../.."}, true, ""},
	} {
		gate := &Gate{Rules: testRules(), Store: store, TrustAll: tc.trustAll}
		if got, err := gate.Judge(tc.command); got.Decision != tc.want || (err != nil) != (tc.want == "") {
			t.Errorf("%v: %v, %v; want %q", tc.command, got, err, tc.want)
		}
	}
}

func TestTerminal(t *testing.T) {
	var shown strings.Builder
	gate := &Gate{Store: NewStore(t.TempDir()), Asker: Terminal{strings.NewReader("what\nr\n\nA\n"), &shown}}
	c := Command{Script: "make \x1b[2K"}
	for i, declined := range []bool{false, true, false, false} {
		if _, err := gate.Admit(t.Context(), c); declined != fault.Is(err, CodeDeclined) || !declined && err != nil {
			t.Errorf("answer %d: %v", i, err)
		}
	}
	if _, err := gate.Admit(t.Context(), Command{Script: "other"}); !fault.Is(err, CodeDeclined) {
		t.Errorf("at the end of input: %v", err)
	}
	if strings.Contains(shown.String(), "\x1b") || !strings.Contains(shown.String(), `$ make \x1b[2K`) {
		t.Errorf("shown: %q", shown.String())
	}
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) { f(p); return len(p), nil }

func TestInterruptAtThePrompt(t *testing.T) {
	silent, keyboard := io.Pipe()
	defer func() { _ = keyboard.Close() }()
	ctx, cancel := context.WithCancel(t.Context())
	out := writerFunc(func(p []byte) {
		if strings.Contains(string(p), "Run once") {
			cancel()
		}
	})
	if answer, err := (Terminal{silent, out}).Ask(ctx, Command{Script: "x"}, Verdict{}); answer != DontRun || !errors.Is(err, context.Canceled) {
		t.Errorf("%v, %v", answer, err)
	}
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for i := range 16 {
		writers.Go(func() {
			if err := NewStore(dir).Trust(Command{Script: "shared"}, Command{Script: fmt.Sprint(i)}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if trusted, err := NewStore(dir).Trusted(); len(trusted) != 17 {
		t.Errorf("%d trusted, %v", len(trusted), err)
	}
}

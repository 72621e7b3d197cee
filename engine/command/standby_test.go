//go:build unix

package command

import "testing"

func TestStandbyGivesWhatAPlainRunDoes(t *testing.T) {
	for _, script := range []string{"echo a  b 2", "no-such-program", "exit 3", "A=b printenv A", "pwd", "cat", "exec false", "exec", "fi", "echo $0"} {
		c, opts := Command{Script: script}, Options{Root: t.TempDir()}
		want, err := permit(t, c).Run(t.Context(), opts)
		check(t, err)
		opts.Standby = (&Gate{TrustAll: true}).Standby(t.Context(), c, opts)
		got, err := permit(t, c).Run(t.Context(), opts)
		check(t, err)
		// bash words a syntax error by where it read the script.
		if got.ExitCode != want.ExitCode || got.Tail != want.Tail && script != "fi" {
			t.Errorf("%s gives %+v, and without a standby %+v", script, got, want)
		}
	}
}

func TestAKilledStandbyIsReplaced(t *testing.T) {
	c, opts := Command{Script: "echo ran"}, Options{Root: t.TempDir()}
	opts.Standby = (&Gate{TrustAll: true}).Standby(t.Context(), c, opts)
	opts.Standby.starting.Wait()
	shell := opts.Standby.waiting.cmd.Process
	check(t, shell.Kill())
	_, err := shell.Wait()
	check(t, err)
	if result, err := permit(t, c).Run(t.Context(), opts); err != nil || result.Tail != "ran\n" {
		t.Errorf("got %+v, %v", result, err)
	}
}

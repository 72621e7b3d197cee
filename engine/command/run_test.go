//go:build unix

package command

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func permit(t *testing.T, c Command) *Permit {
	t.Helper()
	p, err := (&Gate{TrustAll: true, Withheld: []string{"GIT_INDEX_FILE"}}).Admit(t.Context(), c)
	check(t, err)
	return p
}

// awaitEnd fails unless the process whose id was printed ends. A zombie has ended.
func awaitEnd(t *testing.T, printed string) {
	t.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(printed))
	check(t, err)
	for range 1000 {
		stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
		if syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ") {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("process %d is still running", pid)
}

func TestRunPassesData(t *testing.T) {
	t.Setenv("GIT_INDEX_FILE", "real")
	root := t.TempDir()
	check(t, os.Mkdir(filepath.Join(root, "sub"), 0o700))
	var live strings.Builder
	p := permit(t, Command{Script: `echo "$1 $A $B ${GIT_INDEX_FILE-none} ${PWD##*/}"; cat >&2; exit 3`, Dir: "sub", Env: []string{"A=a"}})
	got, err := p.Run(t.Context(), Options{Root: root, Args: []string{"$(x)"}, Env: []string{"B=;b"}, Stdin: strings.NewReader("in"), Output: &live})
	if want := "$(x) a ;b none sub\nin"; err != nil || got.ExitCode != 3 || got.Tail != want || live.String() != want {
		t.Errorf("%+v, %v, live %q", got, err, live.String())
	}
	if _, err := p.Run(t.Context(), Options{Root: t.TempDir()}); err == nil || !strings.Contains(err.Error(), "sub: no such") {
		t.Errorf("in a missing folder: %v", err)
	}
}

func TestOnlyTheGateMakesAPermit(t *testing.T) {
	if got, err := new(Permit).Run(t.Context(), Options{}); err == nil || got.Passed() {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestExitEndsChildren(t *testing.T) {
	got, err := permit(t, Command{Script: `sleep 600 & echo $!`}).Run(t.Context(), Options{Stdin: strings.NewReader(strings.Repeat("unread", 1<<20))})
	if err != nil || !got.Passed() {
		t.Fatalf("%+v, %v", got, err)
	}
	awaitEnd(t, got.Tail)
}

func TestTimeoutEndsWhatIgnoresTheSignal(t *testing.T) {
	t.Parallel()
	got, err := permit(t, Command{Script: `trap '' TERM; sleep 600 & echo $!; wait`}).Run(t.Context(), Options{Timeout: time.Second})
	if err != nil || !got.TimedOut || got.Passed() {
		t.Fatalf("%+v, %v", got, err)
	}
	awaitEnd(t, got.Tail)
}

func TestCancelIsNeverAPass(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	got, err := permit(t, Command{Script: `trap 'exit 0' TERM; sleep 600 & echo $!; wait`}).Run(ctx, Options{Output: writerFunc(func([]byte) { cancel() })})
	if !errors.Is(err, context.Canceled) || got.Passed() || got.TimedOut {
		t.Fatalf("%+v, %v", got, err)
	}
	awaitEnd(t, got.Tail)
}

func TestChildOutsideTheGroupDoesNotHangUs(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("setsid is a Linux program")
	}
	got, err := permit(t, Command{Script: `setsid sh -c 'echo $$; touch up; exec sleep 600' & until [ -e up ]; do sleep 0.01; done`}).Run(t.Context(), Options{Root: t.TempDir()})
	check(t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(got.Tail))
	check(t, err)
	check(t, syscall.Kill(pid, syscall.SIGKILL))
}

func TestSlowReaderLosesNothing(t *testing.T) {
	t.Parallel()
	total := 0
	slow := writerFunc(func(p []byte) { total += len(p); time.Sleep(2 * linger) })
	_, err := permit(t, Command{Script: `head -c 30000 /dev/zero`}).Run(t.Context(), Options{Output: slow})
	if err != nil || total != 30000 {
		t.Errorf("%d bytes, %v", total, err)
	}
}

func TestFloodKeepsOnlyTheTail(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got, err := permit(t, Command{Script: `head -c 200000000 /dev/zero; echo end`}).Run(t.Context(), Options{Output: io.Discard})
	runtime.ReadMemStats(&after)
	if err != nil || !got.Truncated || len(got.Tail) != tailSize || !strings.HasSuffix(got.Tail, "end\n") {
		t.Errorf("%d bytes kept, %v", len(got.Tail), err)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 10<<20 {
		t.Errorf("allocated %d bytes", used)
	}
}

func TestConnect(t *testing.T) {
	process, conn, err := permit(t, Command{Script: `echo log >&2; read x; echo "$x$$"; exec sleep 600`}).Connect(t.Context(), Options{})
	check(t, err)
	_, err = io.WriteString(conn, "pid \n")
	check(t, err)
	reply, err := bufio.NewReader(conn).ReadString('\n')
	check(t, err)
	check(t, conn.Close())
	if got, err := process.Wait(); err != nil || got.Passed() || got.Tail != "log\n" {
		t.Errorf("%+v, %v", got, err)
	}
	awaitEnd(t, strings.TrimPrefix(reply, "pid"))
}

func TestCommandDiesWithUs(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has a parent-death signal")
	}
	if os.Getenv("BE_THE_PARENT") != "" {
		_, err := permit(t, Command{Script: `echo $$; exec sleep 600`}).Run(t.Context(), Options{Output: os.Stdout})
		t.Fatalf("not killed: %v", err)
	}
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), "BE_THE_PARENT=1")
	out, err := parent.StdoutPipe()
	check(t, err)
	check(t, parent.Start())
	pid, err := bufio.NewReader(out).ReadString('\n')
	check(t, errors.Join(err, parent.Process.Kill()))
	_ = parent.Wait()
	awaitEnd(t, pid)
}

// Package agenttest is a scripted stand-in for `codex app-server`. It is for
// tests, and imports nothing of ours, so that it shares no mistake with the client.
//
// A test binary offers [Main] as a command, through testscript.Main say, and a
// Brief names it: `fake-codex SCRIPT [TRANSCRIPT]`. The transcript gets every
// line that the client sends. A script has one action a line:
//
//	turn               wait for the next turn; actions before the first precede the handshake
//	write PATH TEXT    write a line of text to a file in the workspace
//	say TEXT           send a piece of the agent's message
//	approve COMMAND    ask to run a command, and say the answer
//	ask METHOD JSON    send any request, and say the answer
//	complete           end the turn well
//	fail MESSAGE       end the turn as failed
//	print TEXT         print a raw line
//	chatter            talk slowly for ever
//	flood              print a message that never ends
//	hang               neither read nor write again
//	exit STATUS        exit
//
// Turns past the end of the script complete at once.
package agenttest

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Main runs the stand-in with the process's arguments and streams.
func Main() {
	if err := run(os.Args[1:]); err != nil && !errors.Is(err, io.EOF) {
		fmt.Fprintln(os.Stderr, "stand-in:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 0 {
		return errors.New("usage: SCRIPT [TRANSCRIPT]")
	}
	script, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	s := &server{in: bufio.NewReader(os.Stdin), transcript: io.Discard}
	if len(args) > 1 {
		file, err := os.OpenFile(args[1], os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return err
		}
		defer file.Close()
		s.transcript = file
	}
	for line := range strings.Lines(string(script)) {
		action, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if err := s.act(action, rest); err != nil {
			return err
		}
	}
	for {
		if err := s.awaitTurn(); err != nil {
			return err
		}
		s.endTurn("completed", "null")
	}
}

func (s *server) act(action, rest string) error {
	first, second, _ := strings.Cut(rest, " ")
	switch action {
	case "":
	case "turn":
		return s.awaitTurn()
	case "write":
		return errors.Join(os.MkdirAll(filepath.Dir(first), 0o777), os.WriteFile(first, []byte(second+"\n"), 0o666))
	case "say":
		s.say(rest)
	case "approve":
		return s.ask("item/commandExecution/requestApproval", fmt.Sprintf(`{%s,"startedAtMs":0,"command":%s}`, s.item(), quote(rest)))
	case "ask":
		return s.ask(first, second)
	case "complete":
		s.endTurn("completed", "null")
	case "fail":
		s.endTurn("failed", `{"message":`+quote(rest)+`}`)
	case "print":
		fmt.Println(rest)
	case "chatter":
		for range time.Tick(20 * time.Millisecond) {
			s.say("still here")
		}
	case "flood":
		fmt.Print(`{"method":"`)
		for chunk := strings.Repeat("x", 1<<16); ; {
			fmt.Print(chunk)
		}
	case "hang":
		time.Sleep(time.Hour)
	case "exit":
		status, err := strconv.Atoi(rest)
		if err != nil {
			return err
		}
		os.Exit(status)
	default:
		return fmt.Errorf("unknown action %q", action)
	}
	return nil
}

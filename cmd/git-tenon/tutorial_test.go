package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// lesson is a command of the tutorial, with the lines that it shows it printing.
type lesson struct {
	command string
	prints  []string
}

func readTutorial(t *testing.T) []lesson {
	t.Helper()
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "tutorial.md"))
	if err != nil {
		t.Fatal(err)
	}
	var lessons []lesson
	inBlock, inHereDoc := false, false
	for line := range strings.SplitSeq(string(page), "\n") {
		switch last := len(lessons) - 1; {
		case strings.HasPrefix(line, "```"):
			inBlock = line == "```console"
		case !inBlock:
		case inHereDoc:
			lessons[last].command += "\n" + line
			inHereDoc = line != "END"
		case strings.HasPrefix(line, "$ "):
			lessons, inHereDoc = append(lessons, lesson{command: line[2:]}), strings.HasSuffix(line, "<<'END'")
		default:
			lessons[last].prints = append(lessons[last].prints, line)
		}
	}
	return lessons
}

// A command must print the lines shown for it, and fail only if they show a blocker.
func TestTutorial(t *testing.T) {
	t.Parallel()
	lessons := readTutorial(t)
	script := "cd \"$HOME\"\n"
	for _, l := range lessons {
		script += fmt.Sprintf("%s\nprintf '\\n--status-- %%d\\n' $?\n", l.command)
	}
	rest, _ := scratchRepo(t).Try("sh", "-c", script)
	for _, l := range lessons {
		var printed, status string
		printed, rest, _ = strings.Cut(rest, "\n--status-- ")
		status, rest, _ = strings.Cut(rest, "\n")
		if blocked := strings.Contains(strings.Join(l.prints, ""), "✗"); status == "" || (status != "0") != blocked {
			t.Fatalf("%s\nended with status %q:\n%s", l.command, status, printed)
		}
		for _, line := range l.prints {
			if !strings.Contains("\n"+printed, "\n"+line+"\n") {
				t.Errorf("%s\ndid not print %q, but:\n%s", l.command, line, printed)
			}
		}
	}
	if len(lessons) < 20 {
		t.Errorf("found only %d commands", len(lessons))
	}
}

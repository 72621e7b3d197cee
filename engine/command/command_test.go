package command

import (
	"testing"
	"testing/fstest"
)

func TestMentions(t *testing.T) {
	files := fstest.MapFS{
		"Makefile":     {Data: []byte("check:\n\t./check $(WORD)\n")},
		"package.json": {Data: []byte("{}")},
		"bin/check":    {Data: []byte("echo $WORD")},
	}
	for script, want := range map[string]bool{
		"echo $WORD": true, "true && ./bin/check": true, "make check": true, "npm test": false, "ls bin": false,
	} {
		if got := (Command{Script: script}).Mentions("WORD", files); got != want {
			t.Errorf("%s: %v", script, got)
		}
	}
}

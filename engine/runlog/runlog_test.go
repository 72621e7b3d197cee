package runlog

import (
	"os"
	"strings"
	"testing"
)

func TestOneHolderAtATime(t *testing.T) {
	shelf := In(t.TempDir())
	if held, err := shelf.Held("../id"); held || err != nil {
		t.Fatalf("before any run: %v, %v", held, err)
	}
	if _, err := os.Stat(string(shelf)); err == nil {
		t.Error("looking wrote something")
	}
	run, err := shelf.Hold("../id")
	if err != nil {
		t.Fatal(err)
	}
	run.Workspace = "there"
	if err := run.Save(); err != nil {
		t.Fatal(err)
	}
	second, err := shelf.Hold("../id")
	if held, _ := shelf.Held("../id"); second != nil || err != nil || !held {
		t.Fatalf("while held: %v, %v, %v", second, err, held)
	}
	run.Release()
	if second, err = shelf.Hold("../id"); err != nil || second.Workspace != "there" {
		t.Fatalf("after the release: %v, %v", second, err)
	}
	second.Release()
}

func TestALogKeepsItsEnd(t *testing.T) {
	shelf, chunk := In(t.TempDir()), []byte(strings.Repeat("x", 1<<20))
	for range 35 {
		run, err := shelf.Hold("id")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := run.Log.Write(chunk); err != nil {
			t.Fatal(err)
		}
		run.Log.Printf("the end")
		run.Release()
	}
	log, err := shelf.ReadLog("id")
	if err != nil || len(log) < maxFile || len(log) > 2*maxFile+len(chunk) || !strings.HasSuffix(log, "the end\n") {
		t.Errorf("%d bytes are kept, %v", len(log), err)
	}
	if strings.Contains(log, "x[tenon") {
		t.Error("a note of the runner's does not start its line")
	}
}

//go:build bench

// Command benchmark is the program behind scripts/bench. The build tag hides it
// from `go install ./...`. It drives the built binary as a user would, and may
// import only engine/testenv and engine/jira/jiratest.
//
// A group of scenarios is one file that calls [register]; see core.go.
package main

import (
	"flag"
	"log"
	"maps"
	"os"
	"slices"
)

// bench is one run of the benchmark.
type bench struct {
	table
	runs  int    // timed rounds per race
	sizes []size // the repositories that the user asked for
	shape string // the one shape that the user asked for, if any
	work  string // scratch space, removed by scripts/bench
}

var groups = map[string]func(*bench){}

// register adds a group: `var _ = register("name", run)`.
func register(name string, run func(*bench)) bool {
	groups[name] = run
	return true
}

func main() {
	log.SetFlags(0)
	b := &bench{}
	flag.IntVar(&b.runs, "runs", 31, "timed rounds for each candidate")
	flag.StringVar(&b.work, "work", "", "scratch folder")
	flag.StringVar(&b.shape, "shape", "", "in the group wide, only the shape whose name has this in it")
	only := flag.String("size", "", "only the small or the large repository")
	flag.Parse()

	b.sizes = slices.DeleteFunc([]size{small, large}, func(s size) bool { return *only != "" && *only != s.name })
	if len(b.sizes) == 0 || b.runs < 1 || b.work == "" {
		log.Fatal("usage: scripts/bench [-runs N] [-size small|large] [-shape NAME] [GROUP...]")
	}
	all := slices.Sorted(maps.Keys(groups))
	names := flag.Args()
	if len(names) == 0 {
		names = all
	}
	for _, name := range names {
		if groups[name] == nil {
			log.Fatalf("no group %q: choose from %v", name, all)
		}
	}
	for _, name := range names {
		log.Printf("group %s", name)
		forgetPeak()
		groups[name](b)
	}
	b.print(os.Stdout, b.machine())
	if b.missed {
		os.Exit(1)
	}
}

// check ends the run on an error: no figure after one could be trusted.
func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

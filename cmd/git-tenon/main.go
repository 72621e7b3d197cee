// Command git-tenon makes a team's process a fact of its repository.
//
// This package turns flags into calls of the engine, and their results into text
// or JSON. It has a file for each command and holds no rules.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
)

func main() {
	// The collector lets the heap double, which a step of 50,000 files cannot afford.
	// The limit is soft: beyond it the work is slower, and still gets done.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(160 << 20)
	}
	// Most commands end before they have allocated 16 MB, so the first collection waits until then.
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(400)
		runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

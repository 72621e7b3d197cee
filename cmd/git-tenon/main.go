// Command git-tenon makes a team's process a fact of its repository.
//
// This package turns flags into calls of the engine, and their results into text
// or JSON. It has a file for each command and holds no rules.
package main

import (
	"context"
	"os"
)

func main() {
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

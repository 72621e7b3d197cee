package main

import (
	"testing"

	"git-tenon/engine/testenv"
)

func TestFormat1(t *testing.T) {
	testenv.Need(t, "ssh-keygen")
	runScripts(t, "format1")
}

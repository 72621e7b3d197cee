package main

import "git-tenon/engine"

// engineOptions connects the engine to this call's terminal.
func (c *call) engineOptions() engine.Options {
	return engine.Options{Messages: c.msg, Hook: c.command.hook}
}

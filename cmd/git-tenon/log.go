package main

import (
	"strings"
	"time"

	"git-tenon/engine"
)

func logCommand() command {
	return command{
		name: "log", args: "[<change>]", summary: "List a Change's events, oldest first", example: "log fix-login",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) ([]engine.LogEntry, error) { return e.Log(c.change) }, showLog)),
	}
}

func showLog(c *call, log []engine.LogEntry) {
	rows := make([][]string, len(log))
	for i, entry := range log {
		name, _, _ := strings.Cut(entry.Actor, " <")
		rows[i] = []string{localTime(entry.Time), name, entry.Type, entry.Summary}
	}
	c.out.table("", rows)
}

func localTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

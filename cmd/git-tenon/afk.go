package main

import "git-tenon/engine"

func afkCommands() []command { return nil }

func (p *printer) queueStatus(*engine.QueueStatus) {}

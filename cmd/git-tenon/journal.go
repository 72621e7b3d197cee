package main

import (
	"github.com/spf13/pflag"

	"git-tenon/engine"
)

func journalCommands() []command { return nil }

func journalInitFlags(*pflag.FlagSet, *engine.JournalOptions) {}

func (p *printer) journalStatus(*engine.JournalStatus) {}

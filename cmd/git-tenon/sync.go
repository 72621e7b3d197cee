package main

func syncCommands() []command { return nil }

func recoveryCommands() []command { return nil }

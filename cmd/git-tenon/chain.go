package main

func chainCommands() []command { return nil }

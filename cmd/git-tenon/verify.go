package main

func verifyCommands() []command { return nil }

func receiveCommands() []command { return nil }

package main

func agentCommands() []command { return nil }

func agentHookCommands() []command { return nil }

package main

func testCommands() []command { return nil }

func routeCommands() []command { return nil }

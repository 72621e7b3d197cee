package main

func dashboardCommands() []command { return nil }

package main

import "slices"

// section is a group of commands as help shows it.
type section struct {
	title    string
	commands []command
}

// sections lists every command, the everyday ones first.
func sections() []section {
	return []section{
		{"Everyday", []command{
			initCommand(), statusCommand(), checkCommand(), advanceCommand(), transitionCommand(), listCommand(), diffCommand(), logCommand(),
		}},
		{"Reviews, documents and fields", slices.Concat(reviewCommands(), documentCommands(), fieldCommands())},
		{"Tests, commands and skills", slices.Concat(testCommands(), chainCommands(), skillCommands())},
		{"Teams", slices.Concat(syncCommands(), verifyCommands(), dashboardCommands())},
		{"A Change's life", slices.Concat(taskCommands(), recoveryCommands())},
		{"Journals", journalCommands()},
		{"Unattended runs", afkCommands()},
		{"Workflows", slices.Concat(workflowCommands(), tracksCommands(), routeCommands())},
		{"Set-up", slices.Concat(installCommands(), agentCommands(), []command{
			doctorCommand(), completionCommand(), manualCommand(), helpCommand(), versionCommand(),
		})},
		{"Called by git and by agent hosts", slices.Concat(hookCommands(), receiveCommands(), agentHookCommands())},
	}
}

func allCommands() []command {
	var all []command
	for _, section := range sections() {
		all = append(all, section.commands...)
	}
	return all
}

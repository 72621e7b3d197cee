package main

import "git-tenon/engine"

func skillCommands() []command { return nil }

func (p *printer) skills([]engine.SkillState) {}

package project

import "git-tenon/engine/yamlfile"

// Automation starts a Chain when something happens.
type Automation struct{}

func checkAutomations(*yamlfile.Doc, []Automation) {}

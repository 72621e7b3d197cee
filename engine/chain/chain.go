// Package chain owns Chains, which are ordered lists of skills, commands and other
// Chains, and the skills that they name: finding, checking, running and exporting them.
// It may import command, disk, fault, text, yamledit and yamlfile.
package chain

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"git-tenon/engine/command"
)

// Kind is what a step runs.
type Kind string

// The kinds. A Chain's file calls another Chain a workflow.
const (
	KindSkill   Kind = "skill"
	KindCommand Kind = "command"
	KindChain   Kind = "workflow"
)

// Output says what becomes of a step's output.
type Output string

// The output modes.
const (
	Inherit     Output = "inherit"     // as the enclosing step; at the top, shown live
	Deliverable Output = "deliverable" // the run's product, word for word
	Check       Output = "check"       // shown when the step fails
	Internal    Output = "internal"    // never shown
)

// Chain is a Chain with all that it refers to. Only a [Library] makes one.
type Chain struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
	Steps       []Step `yaml:"steps" required:"true"`
	// File is where it was found, for a person to read.
	File string

	digest string
	depth  int // levels of Chains below it
	size   int // steps in one run, counted up to just past the limit
}

// Step is one entry of a Chain.
type Step struct {
	Name       string `yaml:"name"`
	Kind       Kind   `yaml:"kind" required:"true" enum:"skill,command,workflow"`
	Ref        string `yaml:"ref" required:"true"`
	Required   *bool  `yaml:"required"`
	PassOutput bool   `yaml:"pass_output"`
	Output     Output `yaml:"output" enum:"inherit,deliverable,check,internal"`
	TimeoutS   int    `yaml:"timeout_s" min:"1" max:"604800"`

	source string
	skill  *Skill
	chain  *Chain // shared between the steps that name it
}

func (s *Step) required() bool { return s.Required == nil || *s.Required }

// command is what a skill or command step starts. A skill's text steers an agent that
// can do whatever its user can, so it is part of what a person trusts.
func (s *Step) command(agent string) command.Command {
	if s.skill == nil {
		return command.Command{Script: s.Ref, Source: s.source}
	}
	instructions := fmt.Sprintf("the skill %s (sha256 %s)", s.skill.File, s.skill.digest)
	return command.Command{Script: agent, Instructions: instructions, Source: s.source}
}

// Commands lists, once each and in order, the commands that a run would start. With no
// agent, skill steps start none.
func (c *Chain) Commands(agent string) []command.Command {
	var commands []command.Command
	listed := map[string]bool{}
	c.eachLeaf(map[*Chain]bool{}, func(step *Step) {
		if cmd := step.command(agent); cmd.Script != "" && !listed[cmd.ID()] {
			listed[cmd.ID()] = true
			commands = append(commands, cmd)
		}
	})
	return commands
}

// UsesSkills reports whether any step, at any level, is a skill.
func (c *Chain) UsesSkills() bool {
	found := false
	c.eachLeaf(map[*Chain]bool{}, func(step *Step) { found = found || step.skill != nil })
	return found
}

// Delivers reports whether any step, at any level, is a deliverable.
func (c *Chain) Delivers() bool {
	return slices.ContainsFunc(c.Steps, func(step Step) bool {
		return step.Output == Deliverable || step.chain != nil && step.chain.Delivers()
	})
}

func (c *Chain) eachLeaf(seen map[*Chain]bool, visit func(*Step)) {
	seen[c] = true
	for i := range c.Steps {
		if step := &c.Steps[i]; step.chain == nil {
			visit(step)
		} else if !seen[step.chain] {
			step.chain.eachLeaf(seen, visit)
		}
	}
}

// Digest changes with anything that could change a run's verdict: the steps at every
// level, their skills' text and, where there are skills, the agent. Labels leave it alone.
func (c *Chain) Digest(agent string) string {
	if !c.UsesSkills() {
		return c.digest
	}
	return digest(c.digest + agent)
}

// summarise derives what depends on the levels below, which are already summarised.
func (c *Chain) summarise() {
	var steps []byte
	for _, step := range c.Steps {
		content := step.Ref
		c.size++
		switch {
		case step.skill != nil:
			content = step.skill.digest
		case step.chain != nil:
			content = step.chain.digest
			c.depth = max(c.depth, step.chain.depth+1)
			c.size = min(c.size+step.chain.size, MaxSteps+1)
		}
		steps = fmt.Appendf(steps, "%s %q %t %t %d\n", step.Kind, content, step.required(), step.PassOutput, step.TimeoutS)
	}
	c.digest = digest(string(steps))
}

// mode is the step's output mode within a step of the enclosing mode.
func (s *Step) mode(enclosing Output) Output {
	if mode := cmp.Or(s.Output, Inherit); mode != Inherit {
		return mode
	}
	return enclosing
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:])
}

package engine

import (
	"fmt"
	"os"
	"path/filepath"

	"git-tenon/engine/command"
	"git-tenon/engine/project"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
)

// automate runs the automations for leaving a step, unless left is "", and for
// entering the one that c is now in.
func (e *Engine) automate(c *store.Change, left string) ([]string, error) {
	s, err := e.examine(c)
	if err != nil {
		return nil, err
	}
	var occasions []project.Occasion
	if left != "" {
		occasions = append(occasions, project.Occasion{Trigger: project.Leave, Change: c.Name, Step: left})
	}
	if c.IsActive() {
		occasions = append(occasions, project.Occasion{Trigger: project.Enter, Change: c.Name, Step: c.Step})
	}
	return chainSite{e, s}.automate(occasions...)
}

// AfterEdit runs the automations for files that an agent has edited, given from the
// repository's root, and returns a line on each that failed.
// Without a config file it costs one stat.
func (e *Engine) AfterEdit(paths []string) ([]string, error) {
	if _, err := os.Lstat(filepath.Join(e.repo.WorkTree, project.File)); os.IsNotExist(err) || e.repo.WorkTree == "" || len(paths) == 0 {
		return nil, nil
	}
	s, err := e.examineIfAny("")
	if err != nil {
		return nil, err
	}
	site := chainSite{e, s}
	on := site.occasion(project.AfterEdit)
	on.Edited = paths
	return site.automate(on)
}

func (at chainSite) automate(occasions ...project.Occasion) ([]string, error) {
	files, err := at.files()
	if err != nil {
		return nil, err
	}
	config, err := project.Load(files)
	if err != nil {
		return nil, err
	}
	var told notices
	for _, on := range occasions {
		for _, name := range config.Chains(on) {
			result, err := at.run(name, RunOptions{}, on)
			if err == nil {
				err = result.Err()
			}
			if step := result.Stopper(); step != nil && step.Output != "" {
				fmt.Fprintln(at.e.opts.Messages, text.Block(command.LastLines(step.Output)))
			}
			switch {
			case err != nil:
				told.add(nil, err)
			case on.Trigger == project.AfterEdit: // an agent pays for every word, on every edit
				continue
			default:
				told = append(told, "Chain "+name+" passed")
			}
			told[len(told)-1] = fmt.Sprintf("automation on %s: %s", on.Trigger, told[len(told)-1])
			if err != nil && Explain(err).Code == codeInterrupted {
				return told, nil
			}
		}
	}
	return told, nil
}

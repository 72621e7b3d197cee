package engine

import (
	"crypto/sha256"
	"fmt"
	"io"
	"strings"
	"time"

	"git-tenon/engine/command"
	"git-tenon/engine/fault"
	"git-tenon/engine/jira"
	"git-tenon/engine/journal"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
)

// Resumed is what someone who picks up a Change needs.
type Resumed struct {
	Change string `json:"change"`
	Step   string `json:"step"`
	journal.Briefing

	c *store.Change
}

// Resume sums a Change up, and restores its folder in this working tree.
func (e *Engine) Resume(name string) (*Resumed, error) {
	c, err := e.find(name)
	if err != nil {
		return nil, err
	}
	var folder journal.Refreshed
	restored := make(chan error, 1)
	go func() {
		var err error
		if c.IsActive() {
			folder, err = e.refreshFolder(c, true)
		}
		restored <- err
	}()
	j := journal.Of(e.repo, c)
	go j.Stories() //nolint:errcheck // read ahead; Brief gets the same answer
	status, err := e.Status(c.Key)
	trouble := <-restored
	if e.tellOfFolder(folder, trouble); err != nil {
		return nil, err
	}
	var unmet []string
	for _, blocker := range status.Blockers {
		unmet = append(unmet, text.FirstLine(blocker.Message))
	}
	next := status.Next
	if c.IsActive() && status.Branch != e.repo.Branch {
		next = append([]string{"git switch " + text.Shell(status.Branch)}, next...)
	}
	var open []*journal.Entry
	if status.Journal != nil {
		open = status.Journal.Blockers
	}
	briefing, err := j.Brief(unmet, next, open, folder.Unsaved)
	return &Resumed{Change: c.Name, Step: c.Step, Briefing: briefing, c: c}, err
}

// HandOver starts the user's agent on a resumed Change, with the step's role and
// prompt, and afterwards saves what the agent wrote in the folder.
func (e *Engine) HandOver(resumed *Resumed, timeout time.Duration, output io.Writer) error {
	s, err := e.examineActive(resumed.c.Key)
	if err != nil {
		return err
	}
	if s.branch != e.repo.Branch {
		return fault.New("wrong-branch", "%s is on branch %s, which is not checked out here", s.Name, s.branch).WithHint("git switch %s", text.Shell(s.branch))
	}
	agent, err := e.agentCommand()
	if err != nil {
		return err
	} else if agent == "" {
		return fault.New("no-agent", "no agent command is set").WithHint("name one that reads a prompt on stdin: git config --global tenon.agent '<command>'")
	}
	gate, err := s.commandGate()
	if err != nil {
		return err
	}
	ctx, stop := e.interruptible()
	defer stop()
	// The prompt comes with the Plan, perhaps from somebody else, so it is part of what is trusted.
	orders := s.orders()
	permit, err := gate.Admit(ctx, command.Command{
		Script: agent, Source: "git config tenon.agent",
		Instructions: fmt.Sprintf("the prompt of step %s of %s (sha256 %x)", s.Step, s.Workflow, sha256.Sum256([]byte(orders))),
	})
	if err != nil {
		return err
	}
	prompt := orders + "\nThis is where the work stands:\n\n" + resumed.Text
	result, err := permit.Run(ctx, command.Options{
		Root: e.repo.WorkTree, Env: s.commandEnv(), Timeout: timeout, Stdin: strings.NewReader(prompt), Output: output,
		Unset: []string{jira.EnvToken}, // the agent reads what others wrote, and what it writes is published
	})
	if s.Journal.IsOpen() {
		var told notices
		_, err := e.SaveJournal(s.Key)
		told.add(nil, err)
		e.tell(told...)
	}
	if err == nil && !result.Passed() {
		return fault.New("agent-failed", "the agent %s", result.Ending()).WithHint("see where the work stands: %s", s.Command("resume"))
	}
	return err
}

func (s *subject) orders() string {
	step := s.CurrentStep()
	orders := "Carry on with the step " + step.Label + " of a git tenon Change.\n"
	if step.Role != "" {
		orders += "Your role: " + step.Role + ".\n"
	}
	return orders + "\n" + strings.TrimSpace(step.Prompt) + "\n"
}

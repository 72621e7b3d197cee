package afk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"git-tenon/engine"
	"git-tenon/engine/brief"
	"git-tenon/engine/fault"
	"git-tenon/engine/jira"
	"git-tenon/engine/runlog"
	"git-tenon/engine/text"
)

// issues are the tracker's issues as the last poll found them, for the prompts.
type issues struct {
	mu    sync.Mutex
	byKey map[string]jira.Issue
}

func (s *issues) replace(found []jira.Issue) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.byKey = map[string]jira.Issue{}
	for _, issue := range found {
		s.byKey[issue.Key] = issue
	}
}

// describe puts what the tracker says of an issue in place of what the Change says.
func (s *issues) describe(key string, vars *brief.Issue) {
	s.mu.Lock()
	defer s.mu.Unlock()
	issue, known := s.byKey[key]
	if !known {
		return
	}
	*vars = brief.Issue{
		ID: issue.ID, Identifier: issue.Key, Title: issue.Title, Description: issue.Description, Priority: issue.Priority,
		State: issue.Status, Assignee: issue.Assignee, BranchName: vars.BranchName, URL: issue.URL, Labels: issue.Labels,
		CreatedAt: issue.Created, UpdatedAt: issue.Updated,
	}
	for _, link := range issue.BlockedBy {
		vars.BlockedBy = append(vars.BlockedBy, brief.Link{ID: link.ID, Identifier: link.Key, State: link.Status})
	}
	for _, comment := range issue.Comments {
		vars.Comments = append(vars.Comments, brief.Comment{Author: comment.Author, Body: comment.Body, CreatedAt: comment.Created})
	}
}

// followTracker starts a Change for each new active issue, and cancels those of issues that are over.
func (r *runner) followTracker(ctx context.Context, tracker brief.Tracker) error {
	if !tracker.Polled() {
		return nil
	}
	e, err := r.open(ctx, engine.Options{})
	if err != nil {
		return err
	}
	defer e.Close()
	client, err := openTracker(e, tracker)
	if err != nil {
		return err
	}
	followed, err := r.cancelEnded(ctx, e, client, tracker)
	if err != nil {
		return err
	}
	active, err := client.InStatus(ctx, tracker.Project(), tracker.ActiveStates)
	if err != nil {
		return err
	}
	r.issues.replace(slices.Concat(followed, active))
	started, err := e.FirstNames()
	if err != nil {
		return err
	}
	var failures []error
	for _, issue := range active {
		if ctx.Err() == nil && !started[nameFor(issue)] && !isOver(issue, tracker) {
			if err := r.startFor(e, issue, tracker); err != nil {
				why := *engine.Explain(err)
				why.Message = "no Change was started for " + issue.Key + ": " + why.Message
				failures = append(failures, &why)
			}
		}
	}
	return errors.Join(failures...)
}

func openTracker(e *engine.Engine, tracker brief.Tracker) (*jira.Client, error) {
	if tracker.Project() == "" || len(tracker.ActiveStates) == 0 {
		return nil, fault.New("invalid-file", "the Brief's tracker names no project or no active states").
			WithHint("set tracker.project_slug and tracker.active_states")
	}
	client, err := e.Jira()
	if err != nil {
		return nil, err
	}
	address, err := tracker.Address(os.Getenv)
	if err != nil {
		return nil, err
	}
	return client, client.CheckSite(address)
}

func isOver(issue jira.Issue, tracker brief.Tracker) bool {
	if len(tracker.TerminalStates) == 0 {
		return issue.Done
	}
	return slices.ContainsFunc(tracker.TerminalStates, func(state string) bool { return strings.EqualFold(state, issue.Status) })
}

// cancelEnded returns the issues of the queued Changes.
func (r *runner) cancelEnded(ctx context.Context, e *engine.Engine, client *jira.Client, tracker brief.Tracker) ([]jira.Issue, error) {
	queue, err := e.QueueList()
	if err != nil {
		return nil, err
	}
	var keys []string
	changes := map[string]engine.QueueStatus{}
	for _, status := range queue {
		if status.Queued && jira.IsKey(status.Issue) {
			keys, changes[status.Issue] = append(keys, status.Issue), status
		}
	}
	found, err := client.Issues(ctx, keys)
	if err != nil {
		return nil, err
	}
	for _, issue := range found {
		status, ours := changes[issue.Key]
		if !ours || !isOver(issue, tracker) {
			continue
		}
		reason := fmt.Sprintf("%s is %s", issue.Key, text.Cut(issue.Status, 100))
		if _, err := e.Dequeue(status.ID, reason); err != nil {
			return nil, err
		}
		r.Report(Event{Change: status.Change, Step: status.Step, State: runlog.Idle, Message: reason})
	}
	return found, nil
}

// nameFor names the Change and its branch after the key alone, so no title reaches a path or a ref.
func nameFor(issue jira.Issue) string { return strings.ToLower(issue.Key) }

func (r *runner) startFor(e *engine.Engine, issue jira.Issue, tracker brief.Tracker) (err error) {
	opts := engine.StartOptions{
		Name: nameFor(issue), Branch: nameFor(issue), Title: text.Cut(issue.Title, 1000), Workflow: tracker.Workflow, Track: tracker.Track,
	}
	if r.remote != nil {
		if opts.Base, err = r.remote.base(e); err != nil {
			return err
		}
	}
	c, err := e.StartForIssue(issue.Key, opts, r.remote != nil)
	if c == nil {
		return err
	}
	if r.remote != nil {
		if ours, err := r.remote.announce(e, c); !ours {
			return err
		}
	}
	r.Report(Event{Change: c.Name, Step: c.Step, State: runlog.Queued, Message: "started for " + issue.Key + ": " + text.Cut(issue.Title, 80)})
	return nil
}

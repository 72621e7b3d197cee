package jira

import (
	"context"
	"net/url"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

type transitionRequest struct {
	Transition struct {
		ID string `json:"id"`
	} `json:"transition"`
}

// Transition moves an issue to the named status, ignoring case. An issue that
// is there already is left alone, so it is safe to repeat after any failure.
func (c *Client) Transition(ctx context.Context, key, status string) error {
	current, err := c.status(ctx, key)
	if err != nil || strings.EqualFold(current, status) {
		return err
	}
	address := c.endpoint("issue", key, "transitions")
	var reply struct {
		Transitions []struct {
			ID string
			To wireStatus
		}
	}
	if err := c.get(ctx, address, nil, &reply); err != nil {
		return err
	}
	var reachable []string
	for _, transition := range reply.Transitions {
		if strings.EqualFold(transition.To.Name, status) {
			var request transitionRequest
			request.Transition.ID = transition.ID
			return c.post(ctx, address, request, nil)
		}
		reachable = append(reachable, c.quote(transition.To.Name))
	}
	missing := fault.New(CodeNoTransition, "%s cannot move from %s to %s", key, c.quote(current), text.Line(status))
	if len(reachable) == 0 {
		return missing.WithHint("Jira offers your account no transition for this issue")
	}
	return missing.WithHint("%s", text.Choices(status, reachable))
}

func (c *Client) status(ctx context.Context, key string) (string, error) {
	if err := checkKey(key); err != nil {
		return "", err
	}
	var issue wireIssue
	err := c.get(ctx, c.endpoint("issue", key), url.Values{"fields": {"status"}}, &issue)
	return issue.Fields.Status.Name, err
}

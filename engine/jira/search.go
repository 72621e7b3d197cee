package jira

import (
	"context"
	"slices"
	"strings"

	"git-tenon/engine/fault"
)

const (
	pageSize  = 100
	maxPages  = 1000
	maxIssues = 10000
)

// Quote writes s as one JQL string.
func Quote(s string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(s) + `"`
}

func quoteAll(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = Quote(value)
	}
	return "(" + strings.Join(quoted, ", ") + ")"
}

// Stories returns the issues of an epic, given its key, or else those that a JQL query finds.
func (c *Client) Stories(ctx context.Context, epicOrJQL string) ([]Issue, error) {
	query := strings.TrimSpace(epicOrJQL)
	if !IsKey(query) {
		return c.Search(ctx, query)
	}
	// Cloud finds no children for a mistyped epic rather than saying so.
	if _, err := c.status(ctx, query); err != nil {
		return nil, err
	}
	field := `"Epic Link"`
	if c.cloud {
		field = "parent"
	}
	return c.Search(ctx, field+" = "+Quote(query)+" ORDER BY key ASC")
}

// InStatus returns a project's issues that have one of the statuses, oldest first.
func (c *Client) InStatus(ctx context.Context, project string, statuses []string) ([]Issue, error) {
	if len(statuses) == 0 {
		return nil, nil
	}
	return c.Search(ctx, "project = "+Quote(project)+" AND status IN "+quoteAll(statuses)+" ORDER BY created ASC")
}

// Search returns every issue that a JQL query finds, once each, or an error: never a part.
func (c *Client) Search(ctx context.Context, jql string) ([]Issue, error) {
	if strings.TrimSpace(jql) == "" {
		return nil, fault.New(CodeRejected, "the Jira query is empty").WithHint("give an epic's key or a JQL query")
	}
	search := c.searchByOffset
	if c.cloud {
		search = c.searchByToken
	}
	issues, err := search(ctx, searchRequest{JQL: jql, Fields: issueFields(), MaxResults: pageSize})
	if err != nil {
		return nil, err
	}
	// An issue that is edited meanwhile can move to a later page.
	seen := map[string]bool{}
	return slices.DeleteFunc(issues, func(issue Issue) bool {
		repeated := seen[issue.Key]
		seen[issue.Key] = true
		return repeated
	}), nil
}

// Issues fetches issues by key. Those that are gone or hidden are left out.
func (c *Client) Issues(ctx context.Context, keys []string) ([]Issue, error) {
	for _, key := range keys {
		if err := checkKey(key); err != nil {
			return nil, err
		}
	}
	var issues []Issue
	for batch := range slices.Chunk(keys, pageSize) {
		found, err := c.fetch(ctx, batch)
		if err != nil {
			return nil, err
		}
		issues = append(issues, found...)
	}
	return issues, nil
}

func (c *Client) fetch(ctx context.Context, keys []string) ([]Issue, error) {
	if !c.cloud {
		// With validation, one deleted issue would fail the whole query.
		return c.searchByOffset(ctx, searchRequest{
			JQL: "key IN " + quoteAll(keys), Fields: issueFields(), MaxResults: pageSize, Validate: new(false),
		})
	}
	request := struct {
		Keys   []string `json:"issueIdsOrKeys"`
		Fields []string `json:"fields"`
	}{keys, issueFields()}
	var reply struct {
		Issues      []wireIssue
		IssueErrors []struct{ ErrorMessage string }
	}
	if err := c.post(ctx, c.endpoint("issue", "bulkfetch"), request, &reply); err != nil {
		return nil, err
	}
	// These issues could not be loaded just now, which must not be read as "gone".
	if len(reply.IssueErrors) > 0 {
		return nil, fault.New(CodeServer, "Jira could not load an issue: %s", c.quote(reply.IssueErrors[0].ErrorMessage)).
			WithHint("try again later")
	}
	return c.appendIssues(nil, reply.Issues)
}

type searchRequest struct {
	JQL        string   `json:"jql"`
	Fields     []string `json:"fields"`
	MaxResults int      `json:"maxResults"`
	PageToken  string   `json:"nextPageToken,omitzero"`
	StartAt    int      `json:"startAt,omitzero"`
	Validate   *bool    `json:"validateQuery,omitzero"`
}

func (c *Client) searchByToken(ctx context.Context, request searchRequest) (issues []Issue, err error) {
	for range maxPages {
		var page struct {
			Issues        []wireIssue
			NextPageToken string
			IsLast        *bool
		}
		if err := c.post(ctx, c.endpoint("search", "jql"), request, &page); err != nil {
			return nil, err
		}
		if issues, err = c.appendIssues(issues, page.Issues); err != nil {
			return nil, err
		}
		switch {
		case len(issues) > maxIssues:
			return nil, tooMany()
		case page.IsLast != nil && *page.IsLast, page.IsLast == nil && page.NextPageToken == "" && page.Issues != nil:
			return issues, nil
		case page.NextPageToken == "" || page.NextPageToken == request.PageToken:
			return nil, c.badReply("is not the last page, yet names no next one")
		}
		request.PageToken = page.NextPageToken
	}
	return nil, tooMany()
}

func (c *Client) searchByOffset(ctx context.Context, request searchRequest) (issues []Issue, err error) {
	err = c.eachOffset(func(start int) (int, *int, error) {
		var page struct {
			Issues []wireIssue
			Total  *int
		}
		request.StartAt = start
		if err := c.post(ctx, c.endpoint("search"), request, &page); err != nil {
			return 0, nil, err
		}
		if issues, err = c.appendIssues(issues, page.Issues); len(issues) > maxIssues {
			err = tooMany()
		}
		return len(page.Issues), page.Total, err
	})
	return issues, err
}

// eachOffset reads a list that is paged by offset. The site may send fewer
// items than were asked for. An empty page short of the total is asked for
// again, as skipping it would lose items silently.
func (c *Client) eachOffset(read func(start int) (count int, total *int, err error)) error {
	start, empty := 0, 0
	for range maxPages {
		count, total, err := read(start)
		start += count
		switch {
		case err != nil:
			return err
		case total == nil:
			return c.badReply("is a page without a total")
		case start >= *total:
			return nil
		case count > 0:
			empty = 0
		case empty == 2:
			return c.badReply("counts more results than it sends")
		default:
			empty++
		}
	}
	return tooMany()
}

func tooMany() error {
	return fault.New(CodeTooMany, "Jira has more than %d issues or %d pages for this request", maxIssues, maxPages).
		WithHint("narrow the query")
}

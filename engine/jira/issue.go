package jira

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// Issue is a Jira issue in plain text. Its Key has passed [IsKey]; every other
// string is somebody's free text.
type Issue struct {
	ID, Key, URL       string
	Title, Description string
	Type, Priority     string
	Status             string
	// Done reports whether Status is in Jira's "done" category.
	Done      bool
	Assignee  string
	Labels    []string
	BlockedBy []Link
	// Comments holds those that Jira sends with the issue, which may not be all.
	Comments         []Comment
	Created, Updated time.Time
}

// Link is another issue, as far as a link describes it.
type Link struct{ ID, Key, Status string }

// Comment is a comment on an issue.
type Comment struct {
	ID, Author, Body string
	Created          time.Time
}

var keyPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]{0,99}-[0-9]{1,18}$`)
})

// IsKey reports whether s has the form of an issue key, such as SHOP-12.
func IsKey(s string) bool { return keyPattern().MatchString(s) }

func checkKey(key string) error {
	if IsKey(key) {
		return nil
	}
	return fault.New(CodeBadKey, "%q is not a Jira issue key", text.Cut(key, 80)).WithHint("a key looks like SHOP-12")
}

func issueFields() []string {
	return []string{
		"summary", "description", "issuetype", "priority", "status", "assignee",
		"labels", "issuelinks", "comment", "created", "updated",
	}
}

type wireIssue struct {
	ID, Key string
	Fields  struct {
		Summary             string
		Description         richText
		IssueType, Priority struct{ Name string }
		Status              wireStatus
		Assignee            struct{ DisplayName string }
		Labels              []string
		IssueLinks          []struct {
			Type        struct{ Name string }
			InwardIssue *wireIssue
		}
		Comment          struct{ Comments []wireComment }
		Created, Updated timestamp
	}
}

type wireStatus struct {
	Name           string
	StatusCategory struct{ Key string }
}

type wireComment struct {
	ID      string
	Author  struct{ DisplayName string }
	Body    richText
	Created timestamp
}

// timestamp is Jira's spelling of a time, whose zone has no colon.
type timestamp time.Time

func (t *timestamp) UnmarshalText(data []byte) error {
	parsed, err := time.Parse("2006-01-02T15:04:05Z0700", string(data))
	*t = timestamp(parsed)
	return err
}

// appendIssues converts a page of issues. Callers name files and branches
// after keys, so one of any other form fails the page.
func (c *Client) appendIssues(issues []Issue, page []wireIssue) ([]Issue, error) {
	for _, wire := range page {
		if !IsKey(wire.Key) {
			return nil, c.badReply("has an issue with the impossible key " + c.quote(wire.Key))
		}
		issues = append(issues, wire.issue(c.site.JoinPath("browse", wire.Key).String()))
	}
	return issues, nil
}

func (w wireIssue) issue(address string) Issue {
	f := w.Fields
	issue := Issue{
		ID: w.ID, Key: w.Key, URL: address,
		Title: f.Summary, Description: string(f.Description),
		Type: f.IssueType.Name, Priority: f.Priority.Name,
		Status: f.Status.Name, Done: f.Status.StatusCategory.Key == "done",
		Assignee: f.Assignee.DisplayName, Labels: f.Labels,
		Created: time.Time(f.Created), Updated: time.Time(f.Updated),
	}
	for _, link := range f.IssueLinks {
		if by := link.InwardIssue; by != nil && strings.EqualFold(link.Type.Name, "Blocks") {
			issue.BlockedBy = append(issue.BlockedBy, Link{by.ID, by.Key, by.Fields.Status.Name})
		}
	}
	for _, c := range f.Comment.Comments {
		issue.Comments = append(issue.Comments, Comment{c.ID, c.Author.DisplayName, string(c.Body), time.Time(c.Created)})
	}
	return issue
}

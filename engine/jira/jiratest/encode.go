package jiratest

import (
	"encoding/json"
	"slices"
	"strconv"
)

const created = "2024-03-01T09:30:00.000+0100"

type wireIssue struct {
	ID  string `json:"id"`
	Key string `json:"key"`
	// Fields has only what the request asked for.
	Fields map[string]json.RawMessage `json:"fields"`
}

type named struct {
	Name string `json:"name"`
}

type status struct {
	named
	Category struct {
		Key string `json:"key"`
	} `json:"statusCategory"`
}

type link struct {
	Type   named     `json:"type"`
	Inward wireIssue `json:"inwardIssue"`
}

type comment struct {
	ID      string          `json:"id"`
	Body    json.RawMessage `json:"body"`
	Created string          `json:"created"`
}

type comments struct {
	StartAt    int       `json:"startAt"`
	MaxResults int       `json:"maxResults"`
	Total      int       `json:"total"`
	Comments   []comment `json:"comments"`
}

// adf is a node of Atlassian Document Format.
type adf struct {
	Type    string `json:"type"`
	Version int    `json:"version,omitzero"`
	Text    string `json:"text,omitzero"`
	Content []adf  `json:"content,omitzero"`
}

func (n adf) valid() bool {
	return (n.Type == "text") == (n.Text != "") && !slices.ContainsFunc(n.Content, func(child adf) bool { return !child.valid() })
}

func (s *Server) encodeAll(issues []*Issue, fields []string) []wireIssue {
	encoded := []wireIssue{}
	for _, issue := range issues {
		encoded = append(encoded, s.encode(issue, fields))
	}
	return encoded
}

func (s *Server) encode(issue *Issue, fields []string) wireIssue {
	wire := wireIssue{strconv.Itoa(10000 + slices.Index(s.issues, issue)), issue.Key, map[string]json.RawMessage{}}
	for _, field := range fields {
		wire.Fields[field], _ = json.Marshal(s.value(issue, field)) // these types always encode
	}
	return wire
}

func (s *Server) value(issue *Issue, field string) any {
	switch field {
	case "summary":
		return issue.Title
	case "description":
		return s.richText(issue.Description)
	case "status":
		return encodeStatus(issue.Status)
	case "issuetype":
		return named{"Story"}
	case "priority":
		return named{"Medium"}
	case "labels":
		return issue.Labels
	case "created", "updated":
		return created
	case "comment":
		return commentPage(issue, 0)
	case "issuelinks":
		links := []link{}
		for _, key := range issue.BlockedBy {
			links = append(links, link{named{"Blocks"}, s.encode(s.find(key), []string{"status"})})
		}
		return links
	}
	return nil
}

func (s *Server) richText(text string) any {
	switch {
	case text == "":
		return nil
	case s.flavour == DataCenter:
		return text
	}
	return adf{Type: "doc", Version: 1, Content: []adf{{Type: "paragraph", Content: []adf{{Type: "text", Text: text}}}}}
}

func encodeStatus(name string) status {
	encoded := status{named: named{name}}
	switch name {
	case "To Do":
		encoded.Category.Key = "new"
	case "Done":
		encoded.Category.Key = "done"
	default:
		encoded.Category.Key = "indeterminate"
	}
	return encoded
}

func commentPage(issue *Issue, start int) comments {
	page := comments{start, pageSize, len(issue.Comments), []comment{}}
	for i := range window(issue.Comments, start) {
		page.Comments = append(page.Comments, encodeComment(issue, start+i))
	}
	return page
}

func encodeComment(issue *Issue, i int) comment {
	return comment{strconv.Itoa(i + 1), issue.Comments[i], created}
}

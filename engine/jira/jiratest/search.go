package jiratest

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type query struct {
	JQL        string
	Fields     []string
	MaxResults int
}

type issuePage struct {
	Issues        []wireIssue `json:"issues"`
	IsLast        *bool       `json:"isLast,omitzero"`
	NextPageToken string      `json:"nextPageToken,omitzero"`
	Total         *int        `json:"total,omitzero"`
}

func (s *Server) searchByToken(w http.ResponseWriter, r *http.Request) {
	var request struct {
		query
		NextPageToken string
	}
	if !read(w, r, &request) {
		return
	}
	found, err := s.match(request.JQL)
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	start, _ := strconv.Atoi(strings.TrimPrefix(request.NextPageToken, "from-")) // absent means 0
	page := issuePage{Issues: s.encodeAll(window(found, start), request.Fields), IsLast: new(start+pageSize >= len(found))}
	if !*page.IsLast {
		page.NextPageToken = fmt.Sprint("from-", start+pageSize)
	}
	reply(w, http.StatusOK, page)
}

func (s *Server) searchByOffset(w http.ResponseWriter, r *http.Request) {
	var request struct {
		query
		StartAt       int
		ValidateQuery bool
	}
	if !read(w, r, &request) {
		return
	}
	found, err := s.match(request.JQL)
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	reply(w, http.StatusOK, issuePage{Issues: s.encodeAll(window(found, request.StartAt), request.Fields), Total: new(len(found))})
}

func (s *Server) bulkFetch(w http.ResponseWriter, r *http.Request) {
	var request struct{ IssueIDsOrKeys, Fields []string }
	if !read(w, r, &request) {
		return
	}
	found := slices.DeleteFunc(slices.Clone(s.issues), func(issue *Issue) bool {
		return !slices.Contains(request.IssueIDsOrKeys, issue.Key)
	})
	reply(w, http.StatusOK, issuePage{Issues: s.encodeAll(found, request.Fields)})
}

func window[T any](all []T, start int) []T {
	return all[min(start, len(all)):min(start+pageSize, len(all))]
}

// match understands `field = value` and `field IN (values)` joined by AND, and ignores ORDER BY.
func (s *Server) match(jql string) ([]*Issue, error) {
	const value = `(?:"(?:[^"\\]|\\.)*"|[\w-]+)`
	clause := regexp.MustCompile(`^(?i)\s*(` + value + `)\s*(?:=\s*(` + value + `)|IN\s*\(((?:` + value + `,?\s*)+)\))\s*(?:AND\b|ORDER BY .*$|$)`)
	values := regexp.MustCompile(value)
	found := slices.Clone(s.issues)
	for jql != "" {
		parts := clause.FindStringSubmatch(jql)
		if parts == nil || s.field(&Issue{}, parts[1]) == nil {
			return nil, fmt.Errorf("error in the JQL query at %s", jql)
		}
		jql = jql[len(parts[0]):]
		wanted := values.FindAllString(parts[2]+parts[3], -1)
		found = slices.DeleteFunc(found, func(issue *Issue) bool {
			return !slices.ContainsFunc(s.field(issue, parts[1]), func(has string) bool {
				return slices.Contains(wanted, has) || slices.Contains(wanted, strconv.Quote(has))
			})
		})
	}
	return found, nil
}

// field returns an issue's values for a JQL field, or nil for an unknown field.
func (s *Server) field(issue *Issue, name string) []string {
	switch name = strings.ToLower(name); {
	case name == "key":
		return []string{issue.Key}
	case name == "status":
		return []string{issue.Status}
	case name == "labels":
		return append([]string{}, issue.Labels...)
	case name == "project":
		return strings.Split(issue.Key, "-")[:1]
	case name == "parent" && s.flavour == Cloud, name == `"epic link"` && s.flavour == DataCenter:
		return []string{issue.Epic}
	}
	return nil
}

// Package jiratest is a stand-in for Jira Cloud and Data Center on loopback,
// with faults on demand. It is for tests, and imports nothing of ours, so that
// it shares no mistake with the client.
package jiratest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// Flavour is a kind of Jira; its value is the version of its REST API.
type Flavour string

// The two flavours.
const (
	Cloud      Flavour = "3"
	DataCenter Flavour = "2"
)

// The credentials that a [Server] accepts.
const (
	Email = "user@example.com"
	Token = "stand-in-token"
)

// pageSize is far below what clients ask for, as a site's own cap may be.
const pageSize = 3

// Issue is an issue on the site.
type Issue struct {
	Key, Title, Description, Status, Epic string
	Labels, BlockedBy                     []string
	// Comments are the bodies as they were posted: JSON documents or JSON strings.
	Comments []json.RawMessage
	// Moves counts the transitions made.
	Moves int
}

// Fault spoils requests whose "METHOD /path" starts with Method and ends with Path.
type Fault struct {
	Method, Path string
	// Skip lets that many matching requests through first. Times is how many
	// are spoiled: one if 0, all if negative.
	Skip, Times int
	// Apply carries the request out before spoiling the reply.
	Apply bool
	// Status, Header and Body are the reply. Status 0 drops the connection.
	Status int
	Header http.Header
	Body   string
}

// Server is a running site.
type Server struct {
	URL string

	flavour  Flavour
	http     *httptest.Server
	routes   *http.ServeMux
	mu       sync.Mutex
	issues   []*Issue
	faults   []*Fault
	requests []string
}

// New starts a site with these issues.
func New(flavour Flavour, issues ...Issue) *Server {
	s := &Server{flavour: flavour}
	s.routes = s.newRoutes()
	for _, issue := range issues {
		s.Put(issue)
	}
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.http.URL
	return s
}

// Close stops the site.
func (s *Server) Close() { s.http.Close() }

// Env is the environment of a user who has configured this site.
func (s *Server) Env() []string {
	env := []string{"TENON_JIRA_URL=" + s.URL, "TENON_JIRA_TOKEN=" + Token}
	if s.flavour == Cloud {
		env = append(env, "TENON_JIRA_EMAIL="+Email)
	}
	return env
}

// Put adds an issue, or replaces the one with its key.
func (s *Server) Put(issue Issue) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if issue.Status == "" {
		issue.Status = statuses()[0]
	}
	if old := s.find(issue.Key); old != nil {
		*old = issue
		return
	}
	s.issues = append(s.issues, &issue)
}

// Issue returns an issue as it is now, or the zero Issue.
func (s *Server) Issue(key string) Issue {
	s.mu.Lock()
	defer s.mu.Unlock()
	if issue := s.find(key); issue != nil {
		return *issue
	}
	return Issue{}
}

// Inject arms a fault.
func (s *Server) Inject(fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if fault.Times == 0 {
		fault.Times = 1
	}
	s.faults = append(s.faults, &fault)
}

// Requests lists each request so far as "METHOD /path".
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) find(key string) *Issue {
	for _, issue := range s.issues {
		if strings.EqualFold(issue.Key, key) {
			return issue
		}
	}
	return nil
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	line := r.Method + " " + r.URL.Path
	s.requests = append(s.requests, line)
	if !s.authorized(r) {
		refuse(w, http.StatusUnauthorized, "Not authenticated.")
		return
	}
	fault := s.due(line)
	if fault == nil {
		s.routes.ServeHTTP(w, r)
		return
	}
	if fault.Apply {
		s.routes.ServeHTTP(httptest.NewRecorder(), r)
	}
	if fault.Status == 0 {
		panic(http.ErrAbortHandler)
	}
	for name, values := range fault.Header {
		w.Header()[name] = values
	}
	w.WriteHeader(fault.Status)
	_, _ = w.Write([]byte(fault.Body)) // a client that has gone is no failure of the site
}

func (s *Server) authorized(r *http.Request) bool {
	if s.flavour == DataCenter {
		return r.Header.Get("Authorization") == "Bearer "+Token
	}
	email, token, _ := r.BasicAuth()
	return email == Email && token == Token
}

func (s *Server) due(line string) *Fault {
	for _, fault := range s.faults {
		switch {
		case fault.Times == 0 || !strings.HasPrefix(line, fault.Method) || !strings.HasSuffix(line, fault.Path):
		case fault.Skip > 0:
			fault.Skip--
		default:
			fault.Times--
			return fault
		}
	}
	return nil
}

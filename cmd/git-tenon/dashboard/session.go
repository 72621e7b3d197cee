package dashboard

import (
	"fmt"
	"net/http"
	"time"

	"git-tenon/engine"
)

const (
	pulseInterval = 150 * time.Millisecond
	longestWait   = 25 * time.Second
)

type session struct {
	Project string `json:"project"`
	// Agent says that the dashboard was started inside a coding agent.
	Agent bool   `json:"agent"`
	Pulse string `json:"pulse"`
}

func (s *Server) session(query) (session, error) {
	return session{Project: s.project, Agent: engine.RequirePerson("approve") != nil, Pulse: s.news()}, nil
}

// awaitPulse answers once the repository is no longer as the page last saw it.
// Nothing is watched while no page is asking.
func (s *Server) awaitPulse(w http.ResponseWriter, r *http.Request) {
	seen := r.URL.Query().Get("seen")
	for began := time.Now(); s.news() == seen && time.Since(began) < longestWait && r.Context().Err() == nil; {
		time.Sleep(pulseInterval)
	}
	get(s.session)(w, r)
}

// news changes with the repository, and with whatever a Chain's run has to show.
func (s *Server) news() string { return fmt.Sprint(s.pulse(), "-", s.runs.version.Load()) }
